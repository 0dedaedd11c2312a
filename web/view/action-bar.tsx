import type { VNode } from "preact";
import { sendsNext } from "../../shared/steps/moving.ts";
import { current, onReview } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";

export function ActionBar({ ask, showKeys }: { ask: PageAsk; showKeys: () => void }): VNode {
  const { steps, dispatch } = ask.controller;
  const sends = sendsNext(steps);
  /** The second half of a double click on Next lands on Send, before the user has seen the review. */
  const press = (type: "next" | "skip" | "delegate") => (event: MouseEvent) => {
    if (!ask.ending && !(sends && event.detail > 1)) dispatch({ type });
  };
  return (
    <footer class="actions">
      <p class="hint" role="status">
        {steps.prompt ? "" : steps.hint}
      </p>
      <div class="ways-out">
        <button type="button" class="quiet" onClick={() => dispatch({ type: "cancel" })}>
          Cancel
        </button>
        <button type="button" class="quiet" onClick={() => dispatch({ type: "reply" })}>
          Reply instead
        </button>
        <button type="button" class="quiet keys" onClick={showKeys}>
          Keys{" "}
          <span class="key" aria-hidden="true">
            ?
          </span>
        </button>
      </div>
      <div class="ways-on">
        {steps.step > 0 && (
          <button type="button" class="back" onClick={() => dispatch({ type: "go", step: steps.step - 1 })}>
            Back
          </button>
        )}
        {!onReview(steps) && (
          <button type="button" onClick={press("skip")}>
            Skip
          </button>
        )}
        {!onReview(steps) && current(steps).question.type !== "confirm" && (
          <button type="button" onClick={press("delegate")}>
            You decide
          </button>
        )}
        <button type="button" class="primary" aria-busy={ask.ending} onClick={press("next")}>
          {sends ? "Send" : "Next"}{" "}
          <span class="key" aria-hidden="true">
            Enter
          </span>
        </button>
      </div>
    </footer>
  );
}
