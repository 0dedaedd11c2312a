import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { isChosen } from "../../shared/draft.ts";
import { choicesOf, isLongList, type Option, otherRow, visibleRows } from "../../shared/question.ts";
import type { Controller } from "../../shared/steps/controller.ts";
import { current } from "../../shared/steps/state.ts";
import { Label, RichText } from "./rich-text.tsx";
import { TextBox } from "./text-box.tsx";

interface RowProps {
  controller: Controller;
  row: number;
  option: Option;
  /** The key that chooses it, or 0. */
  digit: number;
  chosen: boolean;
}

const GROUP = 20;
const OTHER: Option = { label: "Other" };

export function Name({ option }: { option: Option }): VNode {
  return (
    <>
      <Label text={option.label} />
      {option.recommended && " "}
      {option.recommended && <span class="badge">Recommended</span>}
    </>
  );
}

function Row({ controller, row, option, digit, chosen }: RowProps): VNode {
  const multiple = current(controller.steps).question.type === "multiselect";
  return (
    <label class={chosen ? "option chosen" : "option"} dir="auto">
      <input
        id={`row-${row}`}
        type={multiple ? "checkbox" : "radio"}
        name="choice"
        checked={chosen}
        aria-labelledby={`name-${row}`}
        aria-describedby={option.description && `about-${row}`}
        onChange={() => controller.dispatch({ type: "pick", row })}
        onFocus={() => controller.dispatch({ type: "highlight", row })}
      />
      <span class="words">
        <span id={`name-${row}`} class="name">
          <Name option={option} />
        </span>
        <RichText id={`about-${row}`} text={option.description} />
      </span>
      {digit > 0 && (
        <span class="key" aria-hidden="true">
          {digit}
        </span>
      )}
    </label>
  );
}

export function Options({ controller }: { controller: Controller }): VNode {
  const { steps, dispatch } = controller;
  const { question, draft } = current(steps);
  const choices = useMemo(() => choicesOf(question), [question]);
  const rows = useMemo(() => visibleRows(question, steps.filter), [question, steps.filter]);
  const elements = rows.map((row, position) => (
    <Row
      key={row}
      controller={controller}
      row={row}
      option={choices[row] ?? OTHER}
      digit={position < 9 ? position + 1 : 0}
      chosen={isChosen(question, draft, row)}
    />
  ));
  // The browser skips the groups that are off screen. Watching each row for that would cost more than it saves.
  const groups = elements.flatMap((_, at) => (at % GROUP ? [] : [elements.slice(at, at + GROUP)]));
  const writing = rows.at(-1) === otherRow(question) && (draft.other || draft.text !== "" || steps.field === "text");

  return (
    <div class="choices">
      {isLongList(question) && (
        <div class="filter">
          <input
            id="filter"
            type="search"
            dir="auto"
            aria-label="Filter the options"
            placeholder="Type to filter"
            autocomplete="off"
            value={steps.filter}
            onInput={(event) => dispatch({ type: "edit", field: "filter", text: event.currentTarget.value })}
            onFocus={() => dispatch({ type: "focus", field: "filter" })}
          />
          <span class="aside" aria-live="polite">
            {`${rows.length - 1} of ${choices.length}`}
            {question.type === "multiselect" && ` · ${draft.selected.length} chosen`}
          </span>
        </div>
      )}
      <div class="options">
        {groups.map((group, at) => (
          <div key={at} class="group">
            {group}
          </div>
        ))}
        {writing && (
          <div class={draft.other ? "other chosen" : "other"}>
            <TextBox
              id="text"
              label="Your own answer"
              placeholder={question.placeholder ?? "Your own answer"}
              value={draft.text}
              onText={(text) => dispatch({ type: "edit", field: "text", text })}
              onFocus={() => dispatch({ type: "focus", field: "text" })}
            />
          </div>
        )}
      </div>
    </div>
  );
}
