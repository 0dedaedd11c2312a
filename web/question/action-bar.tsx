import type { ComponentChildren, VNode } from "preact";
import { positionOf } from "../../shared/ask/asked.ts";
import { isOnRow } from "../../shared/steps/list.ts";
import { isDelegable, sendsNext } from "../../shared/steps/moving.ts";
import { screenAt } from "../../shared/steps/screens.ts";
import { isSearching } from "../../shared/steps/search.ts";
import { onReview } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { Key } from "../controls/key.tsx";
import { useFloatingBar } from "./use-floating-bar.ts";

export function ActionBar({
  ask,
  showKeys,
  children,
}: {
  ask: PageAsk;
  showKeys: () => void;
  children: ComponentChildren;
}): VNode {
  const { steps, dispatch } = ask;
  const bar = useFloatingBar();
  const press = (type: "next" | "skip" | "delegate") => () => dispatch({ type });
  const label =
    onReview(steps) && steps.cursor !== null
      ? `Change ${positionOf(steps, steps.cursor)}`
      : isSearching(steps)
        ? "Choose"
        : isOnRow(steps)
          ? "Done"
          : sendsNext(steps)
            ? "Send"
            : "Next";
  return (
    <footer ref={bar} class="actions">
      {children}
      <div class="ways-out">
        <button class="quiet" onClick={() => dispatch({ type: "cancel" })}>
          Cancel
        </button>
        <button class="quiet" onClick={() => dispatch({ type: "reply" })}>
          Reply instead
        </button>
        <button class="quiet keys" onClick={showKeys}>
          Keys <Key name="?" />
        </button>
      </div>
      <div class="ways-on">
        {screenAt(steps).first > 0 && (
          <button class="back" onClick={() => dispatch({ type: "turn", by: -1 })}>
            Back
          </button>
        )}
        {!onReview(steps) && <button onClick={press("skip")}>Skip</button>}
        {!onReview(steps) && isDelegable(steps) && <button onClick={press("delegate")}>You decide</button>}
        <button class="primary" aria-busy={ask.locked || ask.attaching.value > 0} onClick={press("next")}>
          {label} <Key name="Enter" />
        </button>
      </div>
    </footer>
  );
}
