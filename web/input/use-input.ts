import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Action } from "../../shared/steps/actions.ts";
import { createGuard, type Guard, type GuardedKey, releaseHeld } from "../../shared/steps/guard.ts";
import { isTextSelected } from "../../shared/steps/replacing.ts";
import { attachFiles } from "../asks/attach.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { guardLastSpot } from "./clicks.ts";
import { followSteps, isInDocument, isInList, keepFocusInDocument, showSelection, toQuestion } from "./focus.ts";
import { buttonFor, isText, meaningInDocument, meaningOf, TEXT_BOX } from "./keyboard.ts";
import { noteSentByEnter } from "./late-typing.ts";
import { useScrollPosition } from "./use-scroll-position.ts";

const LINE_PX = 40;
const TYPING = ["keydown", "keyup", "beforeinput", "paste"];

function guardedKey({ key }: KeyboardEvent): GuardedKey {
  if (key === "ArrowUp" || key === "ArrowDown" || key === "Tab") return "wake";
  if (key === "Enter" || [...key].length === 1) return { text: key === "Enter" ? "\n" : key };
  return key === "Backspace" ? "backspace" : "other";
}

/**
 * Connects the document's keys, pastes and drops to the ask, and keeps the focus in step with it.
 * `typedAt` is when the user last typed before it appeared; without it, they asked for it and it is not guarded.
 */
export function useInput(ask: PageAsk, typedAt: number | undefined, showKeys: () => void): Guard["state"] {
  const keyed = useRef(0);
  const guarding = useSignal<Guard["state"]>("settling");

  useLayoutEffect(() => {
    const listening = new AbortController();
    const on = <Name extends keyof DocumentEventMap>(
      name: Name,
      listener: (event: DocumentEventMap[Name]) => void,
    ): void => {
      const ifMeant: typeof listener = (event) => !(TYPING.includes(name) && isInList()) && listener(event);
      document.addEventListener(name, ifMeant, { signal: listening.signal });
    };
    const covered = (): boolean =>
      !ask.steps.prompt && [...document.body.children].some((child) => child.matches("dialog[open]"));
    const guard = createGuard(typedAt ?? 0, (held) => {
      if (held) ask.dispatch(releaseHeld(held, false));
      guarding.value = guard.state;
    });
    if (typedAt === undefined) guard.open();
    else guardLastSpot();
    ask.releaseGuard = guard.open;
    guard.drawn();
    guarding.value = guard.state;

    function act(action: Action, event: Event): void {
      event.preventDefault();
      keyed.current++;
      ask.dispatch(action);
    }

    function takeFiles(event: Event, data: DataTransfer | null): void {
      if (!data?.files.length) return;
      event.preventDefault();
      if (event.type === "paste" && isInDocument())
        ask.dispatch({ type: "tell", hint: "An image goes with an answer. Go to the question, and paste it there." });
      else attachFiles(ask, [...data.files]);
    }

    on("keydown", (event) => {
      const isChord = (event.ctrlKey || event.metaKey) && !isText(event);
      if (/^(Shift|Control|Alt|Meta)$/.test(event.key) || (isChord && guard.state !== "open")) return;
      if (!guard.admit(guardedKey(event))) return event.preventDefault();
      ask.touch();
      if (event.key === "Tab") ask.dispatch({ type: "endRun" });
      const box = event.target instanceof HTMLTextAreaElement ? event.target : undefined;
      const isCtrlJ = event.ctrlKey && event.key === "j";
      // As in the wizard, a new line goes after text that was selected for the user, and does not replace it.
      if (box?.id === "text" && isTextSelected(ask.steps) && (isCtrlJ || (event.key === "Enter" && event.shiftKey)))
        box.selectionStart = box.selectionEnd;
      if (box && isCtrlJ) {
        event.preventDefault();
        // Unlike a change of value, this keeps the caret and the undo history.
        document.execCommand("insertText", false, "\n");
        return;
      }
      const meaning = covered() ? undefined : (isInDocument() ? meaningInDocument : meaningOf)(event, ask.steps);
      if (meaning === "keys") showKeys();
      if (meaning === "lineUp" || meaning === "lineDown" || meaning === "press") {
        ask.dispatch({ type: "command", text: event.key, at: event.timeStamp });
        if (meaning === "press") buttonFor(event)?.click();
        else scrollBy(0, meaning === "lineUp" ? -LINE_PX : LINE_PX);
      }
      if (meaning === "question") {
        ask.dispatch({ type: "endRun" });
        toQuestion(ask.steps);
      }
      if (typeof meaning === "string") event.preventDefault();
      else if (meaning) {
        const wasLocked = ask.locked;
        act(meaning, event);
        if (box && ask.locked && !wasLocked) noteSentByEnter(ask.snapshot.id);
      }
    });
    // Some browsers click a radio button or checkbox when Space is released, even if its keydown was cancelled.
    on("keyup", (event) => event.key === " " && (event.target as Element).matches("input") && event.preventDefault());
    on("pointerdown", () => {
      guard.open();
      ask.dispatch({ type: "endRun" });
      ask.touch();
    });
    on("mousedown", keepFocusInDocument);
    on("beforeinput", (event) => ask.locked && event.preventDefault());
    on("wheel", ask.touch);
    on("paste", (event) => {
      const text = event.clipboardData?.getData("text/plain").replace(/\r\n?/g, "\n") ?? "";
      if (!guard.admit({ text })) return event.preventDefault();
      const inBox = (event.target as Element).matches?.(TEXT_BOX);
      // Office programs put a picture of copied text on the clipboard beside the text.
      if (!text || !event.clipboardData?.types.includes("text/html")) takeFiles(event, event.clipboardData);
      if (text && !inBox && !event.defaultPrevented && !covered())
        act({ type: "paste", text, at: event.timeStamp, inDocument: isInDocument() }, event);
    });
    on("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    on("drop", (event) => takeFiles(event, event.dataTransfer));
    return () => {
      listening.abort();
      guard.open();
    };
  }, []);

  const { step, field, prompt } = ask.steps;
  const selected = isTextSelected(ask.steps);
  const shown = useRef(-1);
  useLayoutEffect(() => {
    if (!prompt) followSteps(ask.steps, shown.current !== step, shown.current < 0);
    shown.current = step;
  }, [step, field, prompt, keyed.current]);
  useLayoutEffect(() => showSelection(ask.steps), [selected]);
  useScrollPosition(ask);
  return guarding.value;
}
