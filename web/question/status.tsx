// What the page says above its buttons, where it is always in view and moves nothing that is being typed in.

import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { hasDrafts } from "../../shared/ask/draft.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { hostName } from "../asks/this-tab.ts";
import { UnsentList } from "../controls/unsent-list.tsx";
import { toQuestion } from "../input/focus.ts";
import { Standing } from "./standing.tsx";

function sendingHint({ agent, sending }: PageAsk): string {
  if (sending.value === "failed") return `Not sent. ${hostName(agent)} did not answer. Your answers are kept.`;
  if (sending.value !== "unknown") return "";
  return `${hostName(agent)} has not confirmed, so that may or may not have been sent. This page will say once it knows.`;
}

export function hintOf(ask: PageAsk): string {
  return (ask.attaching.value > 0 ? "Waiting for the image…" : sendingHint(ask)) || ask.steps.hint;
}

/** A new entry is announced, and takes neither the focus nor a key. */
function UnsentBanner({ ask: { steps, dispatch } }: { ask: PageAsk }): VNode {
  const entries = Object.values(steps.unsent);
  const last = entries.at(-1);
  // Beside restored answers the list starts folded, or it would cover the answer that waits to be confirmed.
  const [open] = useState(!(steps.restored && last));
  // The list stays while it has the focus, even if it is empty. Otherwise the next Enter would send the answers.
  const [holdsFocus, setHoldsFocus] = useState(false);
  const summary = useRef<HTMLElement>(null);
  /** The entry's buttons are about to go, so the keyboard's focus moves to the list's heading. */
  function remove(type: "useUnsent" | "discardUnsent", id: string): void {
    if (document.activeElement?.matches(":focus-visible")) summary.current?.focus();
    dispatch({ type, id });
  }
  return (
    <>
      <span class="spoken" aria-live="polite">
        {last && `Kept in Unsent: ${last.reason}`}
      </span>
      {(last || holdsFocus) && (
        <details class="banner calm unsent" open={open}>
          {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary takes the focus natively */}
          <summary ref={summary} onFocus={() => setHoldsFocus(true)} onBlur={() => setHoldsFocus(false)}>
            Unsent ({entries.length})
          </summary>
          <UnsentList
            unsent={steps.unsent}
            onUse={(id) => remove("useUnsent", id)}
            onDiscard={(id) => remove("discardUnsent", id)}
          />
        </details>
      )}
    </>
  );
}

export function Status({ ask, waiting }: { ask: PageAsk; waiting: boolean }): VNode {
  const { steps, dispatch } = ask;
  function startOver(): void {
    dispatch({ type: "startOver" });
    // The button that had the focus is about to go.
    toQuestion(ask.steps);
  }
  return (
    <>
      <div class="banners">
        <Standing ask={ask} />
        {steps.restored && (
          <div class="banner calm">
            <p>{steps.restored}</p>
            {hasDrafts(steps.questions, steps) && <button onClick={startOver}>Clear them</button>}
          </div>
        )}
        <UnsentBanner ask={ask} />
      </div>
      <p class="hint" role="status">
        {waiting ? "Waiting while you type. Click, or press ↑, ↓ or Tab, to answer." : steps.prompt ? "" : hintOf(ask)}
      </p>
    </>
  );
}
