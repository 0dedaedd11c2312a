import { useLayoutEffect, useRef } from "preact/hooks";
import type { Action } from "../../shared/steps/reduce.ts";
import { onReview } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { attach } from "./attach.ts";
import { followSteps } from "./focus.ts";
import { meaningOf } from "./keyboard.ts";

export function attachFiles(ask: PageAsk, files: File[]): void {
  void attach(ask, ask.controller.steps.step, files);
}

/** Connects the document's keys, pastes and drops to the ask, and keeps the focus in step with it. */
export function useInput(ask: PageAsk, showKeys: () => void): void {
  const { controller, gate } = ask;
  const keyed = useRef(0);

  useLayoutEffect(() => {
    const listening = new AbortController();
    const on = <Name extends keyof DocumentEventMap>(
      name: Name,
      listener: (event: DocumentEventMap[Name]) => void,
    ): void => document.addEventListener(name, listener, { signal: listening.signal });
    const covered = (): boolean => !controller.steps.prompt && document.querySelector("dialog[open]") !== null;

    function act(action: Action, event: Event): void {
      event.preventDefault();
      keyed.current++;
      if (!ask.ending) controller.dispatch(action);
    }

    function takeFiles(event: Event, data: DataTransfer | null): void {
      if (!data?.files.length) return;
      event.preventDefault();
      if (onReview(controller.steps) || controller.steps.prompt)
        controller.tell("Open a question to attach an image to it.");
      else attachFiles(ask, [...data.files]);
    }

    on("keydown", (event) => {
      if (!gate.admit()) {
        if (!event.ctrlKey && !event.metaKey) event.preventDefault();
        return;
      }
      ask.touch();
      if (event.ctrlKey && event.key === "j" && event.target instanceof HTMLTextAreaElement) {
        event.preventDefault();
        // Unlike a change of value, this keeps the caret and the undo history.
        document.execCommand("insertText", false, "\n");
        return;
      }
      const meaning = covered() ? undefined : meaningOf(event, controller.steps);
      if (meaning === "keys") showKeys();
      if (typeof meaning === "string") event.preventDefault();
      else if (meaning) act(meaning, event);
    });
    on("pointerdown", () => {
      gate.open();
      ask.touch();
    });
    on("wheel", ask.touch);
    on("paste", (event) => {
      const text = event.clipboardData?.getData("text/plain").replace(/\r\n?/g, "\n");
      const inBox = (event.target as Element).matches?.("textarea, #filter");
      // Office programs put a picture of copied text on the clipboard beside the text.
      if (!text || !event.clipboardData?.types.includes("text/html")) takeFiles(event, event.clipboardData);
      if (text && !inBox && !event.defaultPrevented && !covered() && !controller.steps.prompt)
        act({ type: "paste", text }, event);
    });
    on("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    on("drop", (event) => takeFiles(event, event.dataTransfer));
    return () => listening.abort();
  }, []);

  const { step, field, prompt } = controller.steps;
  const shown = useRef(-1);
  useLayoutEffect(() => {
    if (!prompt) followSteps(controller.steps, shown.current !== step);
    shown.current = step;
  }, [step, field, prompt, keyed.current]);
}
