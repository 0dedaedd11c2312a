// A list: questions with the same options, a row each. Every row shows all that it says, so that none is answered
// unread and none moves under the pointer.

import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { isChosen } from "../../shared/ask/draft.ts";
import type { Span } from "../../shared/ask/lists.ts";
import { bodyOf, type Option, titleOf } from "../../shared/ask/question.ts";
import { plainTitle } from "../../shared/markdown/title.ts";
import type { Action, Filling } from "../../shared/steps/actions.ts";
import { remainingRows } from "../../shared/steps/list.ts";
import { questionNotice, screenName } from "../../shared/steps/progress.ts";
import { recommendedRows } from "../../shared/steps/recommended.ts";
import { digitRows, hasDigits } from "../../shared/steps/rows.ts";
import { stepsOf } from "../../shared/steps/screens.ts";
import { current } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { dirOf, Words } from "../controls/words.tsx";
import { takeFocus } from "../input/focus.ts";
import { Label, RichText, Title } from "../markdown/rich-text.tsx";
import { Extras } from "./extras.tsx";
import { FieldBox } from "./field-box.tsx";

const PASSED = { open: "", answered: "", skipped: "Skipped", delegated: "Left to the agent" };
const OTHER: Option = { label: "Other" };

function Descriptions({ options }: { options: Option[] }): VNode | null {
  const described = options.filter(({ description }) => description);
  return described.length === 0 ? null : (
    <dl class="meanings">
      {described.map(({ label, description }, at) => (
        <div key={at}>
          <dt dir={dirOf(label)}>
            <Label text={label} />
          </dt>
          <dd>
            <RichText text={description} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

interface ItemProps {
  ask: PageAsk;
  step: number;
  /** Whether the header and the descriptions differ between rows. If not, they are shown once above the list. */
  ownHeader: boolean;
  ownDescriptions: boolean;
}

function Item({ ask, step, ownHeader, ownDescriptions }: ItemProps): VNode {
  // A key redraws only the rows that it changes.
  const question = useComputed(() => current(ask.steps, step).question).value;
  const draft = useComputed(() => current(ask.steps, step).draft).value;
  const here = useComputed(() => ask.steps.step === step).value;
  const field = useComputed(() => (ask.steps.step === step ? ask.steps.field : null)).value;
  const title = titleOf(question);
  const name = plainTitle(title);
  function act(action?: Action): void {
    ask.dispatch({ type: "go", step });
    if (action) ask.dispatch(action);
  }
  const editing = here && (field === "note" || draft.images.length > 0);
  const unconfirmed = draft.state === "open" && draft.selected.length > 0 && "Not confirmed";
  const images = !editing && draft.images.length > 0 && `Images: ${draft.images.length}`;
  const written = [PASSED[draft.state], unconfirmed, draft.other && field !== "text" && draft.text, images];
  return (
    <li class="item" aria-current={here || undefined}>
      <div class="says">
        {/* biome-ignore lint/a11y/useKeyWithClickEvents: ↑ and ↓ do the same */}
        <h2 id={here ? "heading" : undefined} tabIndex={-1} dir={dirOf(title)} onClick={() => act()}>
          {ownHeader && question.header && (
            <span class="aside">
              <Words text={question.header} /> ·{" "}
            </span>
          )}
          <Title text={title} />
        </h2>
        <RichText text={bodyOf(question)} />
        <RichText text={question.context} />
        {ownDescriptions && <Descriptions options={question.options} />}
      </div>
      <div class="gives">
        <div class="cells" role="radiogroup" aria-label={name}>
          {[...question.options, OTHER].map((option, row) => (
            <label key={row} class="cell" title={option.recommended ? "Recommended" : undefined}>
              <input
                id={here ? `row-${row}` : undefined}
                type="radio"
                name={`item-${step}`}
                checked={isChosen(question, draft, row)}
                tabIndex={-1}
                onClick={(event) => (ask.locked ? event.preventDefault() : act({ type: "pick", row }))}
              />
              <bdi dir={dirOf(option.label)}>
                <Label text={option.label} />
              </bdi>
              {option.recommended && <span class="star" role="img" aria-label="Recommended" />}
            </label>
          ))}
        </div>
        <button
          class="quiet"
          tabIndex={here ? 0 : -1}
          aria-label={`Note on ${name}`}
          onClick={() => act({ type: "focus", field: "note" })}
        >
          Note
        </button>
      </div>
      {written.map((text, at) => text && <Words key={at} as="p" class="given aside" text={text} />)}
      {!editing && draft.note.trim() && (
        <p class="given aside">
          Note: <Words text={draft.note} />
        </p>
      )}
      {field === "text" && (
        <FieldBox
          ask={ask}
          field="text"
          label="Your own answer"
          placeholder={question.placeholder ?? "Your own answer"}
        />
      )}
      {editing && <Extras ask={ask} />}
    </li>
  );
}

function Remaining({ ask }: { ask: PageAsk }): VNode {
  const { steps } = ask;
  const rows = remainingRows(steps);
  const fillings = current(steps).question.options.map(({ label }, row): [string, Filling] => [label, row]);
  if (rows.some((step) => recommendedRows(steps, step).length > 0)) fillings.push(["As recommended", "recommended"]);
  fillings.push(["Skip", "skipped"]);
  function fill(filling: Filling): void {
    ask.dispatch({ type: "fill", with: filling });
    takeFocus(document.getElementById("heading"), true);
  }
  return (
    <div class="remaining">
      <p class="aside" aria-live="polite">
        {rows.length > 0 ? `Set the remaining ${rows.length} to` : "No row remains."}
      </p>
      {rows.length > 0 &&
        fillings.map(([label, filling]) => (
          <button key={filling} aria-label={`Remaining rows: ${label}`} onClick={() => fill(filling)}>
            <span dir={dirOf(label)}>
              <Label text={label} />
            </span>
          </button>
        ))}
    </div>
  );
}

export function List({ ask, list }: { ask: PageAsk; list: Span }): VNode {
  const { steps } = ask;
  const { question } = current(steps, list.first);
  const rows = steps.questions.slice(list.first, list.last + 1);
  const ownHeader = rows.some(({ header }) => header !== question.header);
  const ownDescriptions = rows.some(({ options }) =>
    options.some(({ description }, row) => description !== question.options[row]?.description),
  );
  const name = screenName(steps, list, plainTitle);
  const recommends = rows.some(({ options }) => options.some(({ recommended }) => recommended));
  return (
    <div class="question list">
      <h1 dir={dirOf(name)}>
        <Label text={name} />
      </h1>
      <p class="aside">
        {questionNotice(steps) || `Choose one for each of these ${rows.length}.`}
        {recommends && " A star marks what is recommended."}
      </p>
      {!ownDescriptions && <Descriptions options={question.options} />}
      {hasDigits(question) && (
        <p class="aside guide keyboard">
          {digitRows(question).map((row) => (
            <span key={row} class="legend">
              <kbd class="key">{row + 1}</kbd>{" "}
              <bdi dir={dirOf(question.options[row]?.label ?? "")}>
                <Label text={question.options[row]?.label ?? ""} />
              </bdi>{" "}
            </span>
          ))}
        </p>
      )}
      <ol class="items">
        {stepsOf(list).map((step) => (
          <Item key={step} ask={ask} step={step} ownHeader={ownHeader} ownDescriptions={ownDescriptions} />
        ))}
      </ol>
      <Remaining ask={ask} />
      <p class="aside guide keyboard">
        ↑ ↓ change row. ← → and Space choose. Alt+C or F2 writes a note. Alt+L repeats the last answer for the rest.
      </p>
    </div>
  );
}
