// The text box that the steps have open.

import type { Theme } from "@mariozechner/pi-coding-agent";
import type { AutocompleteProvider, TUI } from "@mariozechner/pi-tui";
import { fieldText, isMasked } from "../../../../shared/steps/choosing.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import { isTextSelected } from "../../../../shared/steps/replacing.ts";
import type { Field, Steps } from "../../../../shared/steps/state.ts";
import type { Written } from "../../../../shared/steps/written.ts";
import { createSecretBox } from "../kit/secret-box.ts";
import { createTextBox, type TextBox, type Writing } from "../kit/text-box.ts";

/** Without a field, the box is the reply's. */
function originOf(steps: Steps, field: Field | null | undefined): Written | undefined {
  if (!field) return { field: "reply", of: 0, value: steps.reply };
  return field === "filter" ? undefined : { field, of: steps.step, value: fieldText(steps, field) };
}

/**
 * Returns a function that gives the open text box. Each field gets a fresh box, so that Undo cannot bring in the text
 * of another field.
 */
export function createWriting(
  controller: Controller,
  tui: TUI,
  theme: Theme,
  files: AutocompleteProvider,
): () => Writing | undefined {
  let open: { name: string; box: TextBox } | undefined;

  return () => {
    const { steps } = controller;
    const field = steps.prompt ? undefined : steps.field;
    if (!field && steps.prompt?.type !== "reply") {
      open = undefined;
      return undefined;
    }
    const name = `${steps.step} ${field}`;
    const completion = field === "filter" ? undefined : files;
    if (open?.name !== name)
      open = { name, box: isMasked(steps) ? createSecretBox(theme) : createTextBox(tui, theme, completion) };
    open.box.setText(field ? fieldText(steps, field) : steps.reply);
    open.box.selected = isTextSelected(steps);
    return {
      box: open.box,
      origin: originOf(steps, field),
      save: (text) =>
        controller.dispatch(field ? { type: "edit", field, text, at: performance.now() } : { type: "editReply", text }),
    };
  };
}
