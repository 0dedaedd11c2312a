import type { VNode } from "preact";
import { askedSteps } from "../../shared/ask/asked.ts";
import { customText } from "../../shared/ask/draft.ts";
import { titleOf } from "../../shared/ask/question.ts";
import { kindOf } from "../../shared/kinds/index.ts";
import { recapLine, recapWarning } from "../../shared/steps/recap.ts";
import { countRecommended } from "../../shared/steps/recommended.ts";
import { current } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { Key } from "../controls/key.tsx";
import { dirOf, Words } from "../controls/words.tsx";
import { takeFocus } from "../input/focus.ts";
import { Label, Title } from "../markdown/rich-text.tsx";

export function Recap({ ask }: { ask: PageAsk }): VNode {
  const { steps, dispatch } = ask;
  const warning = recapWarning(steps);
  const recommended = countRecommended(steps);
  function accept(): void {
    dispatch({ type: "acceptRecommended" });
    takeFocus(document.getElementById("heading"));
  }
  return (
    <div class="question">
      <h1 id="heading" tabIndex={-1}>
        Review your answers
      </h1>
      <div class="left-open" aria-live="polite">
        {warning && <p>{warning}</p>}
        {recommended > 0 && <button onClick={accept}>Accept recommendations ({recommended})</button>}
      </div>
      <ol class="recap card">
        {askedSteps(steps).map((step, at) => {
          const { question, draft } = current(steps, step);
          const { state, text: line } = recapLine(steps, step);
          // A place in a ranking stays on the line of its label.
          const text = kindOf(question).ordered ? line.replace(/((?:^|, )\d+\.) /g, "$1\u00a0") : line;
          return (
            <li key={step} id={`row-${step}`} tabIndex={-1} aria-current={step === steps.cursor || undefined}>
              <Key name={at + 1} />
              <div>
                <p class="aside" dir={dirOf(titleOf(question))}>
                  <Title text={titleOf(question)} />
                </p>
                {customText(question, draft) ? (
                  <Words as="p" class={`given ${state}`} text={text} />
                ) : (
                  <p class={`given ${state}`} dir={dirOf(text)}>
                    <Label text={text} />
                  </p>
                )}
                {draft.note.trim() && (
                  <p class="given aside">
                    Note: <Words text={draft.note} />
                  </p>
                )}
              </div>
              <button
                class="quiet link"
                aria-label={`Change ${titleOf(question)}`}
                onClick={() => dispatch({ type: "change", step })}
              >
                Change
              </button>
            </li>
          );
        })}
      </ol>
      <p class="aside guide keyboard">Enter sends. A number and Enter change that answer.</p>
    </div>
  );
}
