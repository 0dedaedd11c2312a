import type { ComponentChildren, RefObject, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { positionOf } from "../../shared/ask/asked.ts";
import { isOnRow } from "../../shared/steps/list.ts";
import { isDelegable, sendsNext } from "../../shared/steps/moving.ts";
import { sendLabel } from "../../shared/steps/recap.ts";
import { screenAt } from "../../shared/steps/screens.ts";
import { isSearching } from "../../shared/steps/search.ts";
import { onRecap, type Steps } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { Key } from "../controls/key.tsx";
import { Words } from "../controls/words.tsx";
import { isInDocument } from "../input/focus.ts";

/** What Enter and the main button do. */
function mainLabel(steps: Steps): string {
  if (onRecap(steps) && steps.cursor !== null) return `Change ${positionOf(steps, steps.cursor)}`;
  if (isSearching(steps)) return "Choose";
  if (isOnRow(steps)) return "Done";
  return sendsNext(steps) ? sendLabel(steps, "Send") : "Next";
}

/** In "Send: No", the answer after the colon runs the way of its own language. */
function MainLabel({ label }: { label: string }): VNode {
  const action = /^\w+: /.exec(label)?.[0] ?? "";
  return (
    <bdi>
      {action}
      <Words text={label.slice(action.length)} />
    </bdi>
  );
}

/** Follows the focus into and out of the documents, where Enter only leads to the question. */
function useIsInDocument(): boolean {
  const [inDocument, setInDocument] = useState(false);
  useLayoutEffect(() => {
    const listening = new AbortController();
    const update = (): void => setInDocument(isInDocument());
    for (const name of ["focusin", "selectionchange"])
      document.addEventListener(name, update, { signal: listening.signal });
    update();
    return () => listening.abort();
  }, []);
  return inDocument;
}

const CLEARANCE_PX = 48;

/** The action bar floats over the page, and its height changes with Unsent and hints. */
function useFloatingBar(): RefObject<HTMLElement | null> {
  const ref = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const bar = ref.current;
    if (!bar) return undefined;
    // Whatever scrolls into view must clear the bar.
    const growth = new ResizeObserver(() => {
      document.documentElement.style.scrollPaddingBottom = `${bar.offsetHeight + CLEARANCE_PX}px`;
    });
    growth.observe(bar);

    // A press can end a hint. If the bar shrank then, the end of a long page would move before the click is complete.
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    const keepHeight = (minHeight: string): void => void Object.assign(bar.style, { minHeight });
    addEventListener("pointerdown", () => keepHeight(`${bar.getBoundingClientRect().height}px`), options);
    for (const name of ["pointerup", "pointercancel"])
      addEventListener(name, () => setTimeout(keepHeight, 0, ""), options);
    return () => {
      growth.disconnect();
      listening.abort();
    };
  }, []);
  return ref;
}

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
  const isReading = useIsInDocument();
  const { wait } = ask.snapshot;
  // A wait has no model's question behind it, which could be skipped or left to the model.
  const canPass = !onRecap(steps) && !wait;
  if (wait?.terminalOnly) {
    return (
      <footer ref={bar} class="actions">
        {children}
      </footer>
    );
  }
  return (
    <footer ref={bar} class="actions">
      {children}
      <div class="ways-out">
        <button class="quiet" onClick={() => dispatch({ type: "cancel" })}>
          Cancel
        </button>
        {(!wait || wait.kind === "permission") && (
          <button class="quiet" onClick={() => dispatch({ type: "reply" })}>
            Reply instead
          </button>
        )}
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
        {canPass && <button onClick={press("skip")}>Skip</button>}
        {canPass && isDelegable(steps) && <button onClick={press("delegate")}>You decide</button>}
        <button
          class={isReading ? "primary without-key" : "primary"}
          aria-busy={ask.locked || ask.attaching.value > 0}
          onClick={press("next")}
        >
          <MainLabel label={mainLabel(steps)} /> <Key name="Enter" />
        </button>
      </div>
    </footer>
  );
}
