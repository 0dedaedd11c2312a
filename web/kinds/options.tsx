// The list of options, for the kinds that have one.

import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { isChosen } from "../../shared/ask/draft.ts";
import { isLongList, type Option } from "../../shared/ask/question.ts";
import { choicesOf, otherRow } from "../../shared/kinds/index.ts";
import { isOnGoAhead, isOnOther, typingField } from "../../shared/steps/choosing.ts";
import { digitRows, hasDigits, visibleRows } from "../../shared/steps/rows.ts";
import { current, type Steps } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { Key } from "../controls/key.tsx";
import { dirOf } from "../controls/words.tsx";
import { Label, RichText } from "../markdown/rich-text.tsx";
import { FieldBox } from "./field-box.tsx";
import { Filter } from "./filter.tsx";
import { NEW_LINE } from "./view.ts";

interface Props {
  ask: PageAsk;
  control: "radio" | "checkbox";
}

interface RowProps extends Props {
  step: number;
  row: number;
  option: Option;
  /** The key that chooses it, or 0. */
  digit: number;
  /** The list is one Tab stop, however long. */
  tabStop: boolean;
}

const OTHER: Option = { label: "Other" };
const TYPING = { text: "is your own answer", note: "is a note", filter: "filters the list" };

export function optionKeys(steps: Steps, digits: string): string {
  if (steps.field) return steps.field === "filter" ? "Enter chooses the only match." : NEW_LINE;
  const field = typingField(steps);
  if (isOnGoAhead(steps) && field !== "filter") return "Typing takes this choice back. Alt+C or F2 adds a note to it.";
  const typing = TYPING[field];
  return hasDigits(current(steps).question) && !isOnOther(steps)
    ? `${digits} Anything else that you type ${typing}.`
    : `What you type ${typing}.`;
}

export function Name({ option }: { option: Option }): VNode {
  return (
    <>
      <Label text={option.label} />
      {option.recommended && " "}
      {option.recommended && <span class="badge">Recommended</span>}
    </>
  );
}

/** An option's name and description, under the ids that its row's input points to. */
export function OptionText({ option, row }: { option: Option; row: number }): VNode {
  return (
    <span class="words">
      <span id={`name-${row}`} class="name">
        <bdi dir={dirOf(option.label)}>
          <Name option={option} />
        </bdi>
      </span>
      <RichText id={`about-${row}`} text={option.description} />
    </span>
  );
}

function Row({ ask, control, step, row, option, digit, tabStop }: RowProps): VNode {
  const chosen = useComputed(() => {
    const { question, draft } = current(ask.steps, step);
    return isChosen(question, draft, row);
  }).value;
  return (
    <label class={chosen ? "option chosen" : "option"}>
      <input
        id={`row-${row}`}
        type={control}
        name="choice"
        checked={chosen}
        tabIndex={tabStop ? 0 : -1}
        aria-labelledby={`name-${row}`}
        aria-describedby={option.description && `about-${row}`}
        onClick={(event) => (ask.locked ? event.preventDefault() : ask.dispatch({ type: "pick", row }))}
        onFocus={() => ask.dispatch({ type: "highlight", row })}
      />
      <OptionText option={option} row={row} />
      {digit > 0 && <Key name={digit} />}
    </label>
  );
}

export function Options({ ask, control }: Props): VNode {
  const { steps } = ask;
  const { question, draft } = current(steps);
  const choices = useMemo(() => choicesOf(question), [question]);
  const rows = visibleRows(question, draft, steps.filter);
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void (steps.filter && list.current?.scrollTo(0, 0)), [steps.filter]);
  const digits = digitRows(question);
  const tabStop = rows.find((row) => row === steps.cursor) ?? rows[0];
  const writing = otherRow(question) !== undefined && (draft.other || draft.text !== "" || steps.field === "text");
  return (
    <div class="choices">
      {isLongList(question) && <Filter ask={ask} />}
      <div ref={list} class={isLongList(question) ? "options long card" : "options card"}>
        {rows.map((row) => (
          <Row
            key={row}
            ask={ask}
            control={control}
            step={steps.step}
            row={row}
            option={choices[row] ?? OTHER}
            digit={digits.includes(row) ? row + 1 : 0}
            tabStop={row === tabStop}
          />
        ))}
        {writing && (
          <div class={draft.other ? "other chosen" : "other"}>
            <FieldBox
              ask={ask}
              field="text"
              label="Your own answer"
              placeholder={question.placeholder ?? "Your own answer"}
              tabIndex={draft.other ? 0 : -1}
            />
          </div>
        )}
      </div>
    </div>
  );
}
