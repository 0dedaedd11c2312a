import type { VNode } from "preact";
import { describeAnswer, toAnswer } from "../../shared/answer.ts";
import { openQuestions } from "../../shared/draft.ts";
import { titleOf } from "../../shared/question.ts";
import type { Controller } from "../../shared/steps/controller.ts";
import { countRecommended } from "../../shared/steps/moving.ts";
import { count } from "../../shared/text.ts";
import { takeFocus } from "./focus.ts";
import { Label } from "./rich-text.tsx";

export function Review({ controller }: { controller: Controller }): VNode {
  const { steps, dispatch } = controller;
  const open = openQuestions(steps.questions, steps.drafts).length;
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
        {open > 0 && <p>{count(open, "unanswered question")} will go as skipped.</p>}
        {recommended > 0 && (
          <button type="button" onClick={accept}>
            Accept recommendations ({recommended})
          </button>
        )}
      </div>
      <ol class="review">
        {steps.questions.map((question, step) => {
          const answer = toAnswer(question, step, steps.drafts[step]);
          return (
            <li key={step}>
              <span class="key" aria-hidden="true">
                {step + 1}
              </span>
              <div>
                <p class="aside" dir="auto">
                  <Label text={titleOf(question)} />
                </p>
                <p class={`given ${answer.state}`} dir="auto">
                  {describeAnswer(answer)}
                </p>
                {answer.note && (
                  <p class="given aside">
                    Note: <bdi>{answer.note}</bdi>
                  </p>
                )}
              </div>
              <button
                type="button"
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
    </div>
  );
}
