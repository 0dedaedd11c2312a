import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { chordOf, isComposing, isText, TEXT_BOX } from "../input/keyboard.ts";
import { selectedIn } from "./pointed.ts";
import type { Picking } from "./use-picking.ts";

function writes(event: KeyboardEvent): boolean {
  const pastes = (event.ctrlKey || event.metaKey) && event.key === "v";
  return (isText(event) && event.key !== " ") || pastes || isComposing(event) || event.key === "Dead";
}

/** The keys that start a comment. If `leads` is true, this document also takes Alt+M from outside any document. */
export function useCommentKeys(
  body: RefObject<HTMLElement | null>,
  picking: Picking,
  leads: boolean,
  isReadOnly: boolean,
): void {
  useLayoutEffect(() => {
    if (isReadOnly) return undefined;
    const listening = new AbortController();
    const { signal } = listening;
    const holds = (target: EventTarget | null): boolean =>
      body.current?.parentElement?.contains(target as Node) ?? false;

    function onKeyDown(event: KeyboardEvent): void {
      const target = event.target as Element;
      if (target.closest("dialog")) return;
      const points = !target.matches(TEXT_BOX) && Boolean(selectedIn(body.current) ?? picking.picked.peek());
      const isHere = points || holds(target);
      const chord = chordOf(event);
      const isShortcut =
        chord === "Alt+m"
          ? isHere || (leads && !target.closest(".document"))
          : isHere && (chord === "Alt+c" || chord === "F2");
      const confirms = points && event.key === "Enter" && !event.repeat && !target.matches("button, summary, a");
      if (!isShortcut && !confirms && !(points && writes(event))) return;
      // A key that writes is not prevented. The browser types it after this handler, when the new box has the focus.
      if (isShortcut || confirms) event.preventDefault();
      event.stopImmediatePropagation();
      // On a thread, the shortcut writes in that thread.
      const answer = points ? null : target.closest(".thread")?.querySelector<HTMLElement>(".answer-thread");
      if (answer) answer.click();
      else picking.comment();
    }

    /** Drops the selection when the focus leaves the document. Otherwise keys meant for the answer would start a comment. */
    function onFocus({ target }: FocusEvent): void {
      if (holds(target)) return;
      picking.stop();
      if (selectedIn(body.current)) getSelection()?.removeAllRanges();
    }

    addEventListener("keydown", onKeyDown, { signal, capture: true });
    addEventListener("focusin", onFocus, { signal });
    return () => listening.abort();
  }, []);
}
