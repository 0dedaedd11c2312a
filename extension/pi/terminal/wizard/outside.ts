// What the wizard hands to other programs: a text box to the editor, and the link to a browser or the clipboard.
import { copyToClipboard, type ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { TUI } from "@mariozechner/pi-tui";
import type { Ask } from "../../../../shared/ask/ask.ts";
import { isOnGoAhead, typingField } from "../../../../shared/steps/choosing.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import { listAt, onRecap } from "../../../../shared/steps/state.ts";
import { describeError } from "../../../../shared/text/excerpt.ts";
import { cleanText } from "../../../../shared/text/text.ts";
import { warn } from "../../warn.ts";
import { createEditorFile, type EditorFile } from "../editor-file.ts";
import { editExternally } from "../external-editor.ts";
import type { Writing } from "../kit/text-box.ts";

/** Opens the box that typing would open, if there is one. */
export function openBoxForEditor(controller: Controller): void {
  const { steps } = controller;
  if (steps.prompt || onRecap(steps)) return;
  // What is written in the editor must not ride on an approval either, so the box opens as it does for typing.
  if (isOnGoAhead(steps) && !listAt(steps)) controller.dispatch({ type: "paste", text: "", at: performance.now() });
  else controller.dispatch({ type: "focus", field: typingField(steps) });
}

/** Edits the open box. Text that cannot go back into it goes to Unsent. Never rejects. */
export async function editOutside(
  ask: Ask,
  controller: Controller,
  ctx: ExtensionContext,
  tui: TUI,
  writing: () => Writing | undefined,
): Promise<void> {
  const tell = (hint: string): void => controller.dispatch({ type: "tell", hint });
  const keep = (reason: string, text: string): void => controller.dispatch({ type: "keep", unsent: { reason, text } });
  const { box, origin } = writing() ?? {};
  if (!box) return;
  const before = box.text();
  let file: EditorFile | undefined;
  try {
    file = createEditorFile(ask, before, origin);
    const failure = await editExternally(tui, ctx.cwd, file.path);
    const text = cleanText(file.read());
    const changed = text !== before;
    if (changed && ask.signal.aborted) {
      // Without a page, or once the ask is cleared, the file is the only place where the user could find it.
      const kept = ask.link && ask.keep({ reason: "Saved in your editor after the ask had ended", text });
      const where = kept ? "Unsent, under Earlier on the page (Alt+O)." : file.path;
      warn(ctx, `The questions ended while you edited. Your text was not sent, and is kept in ${where}`);
      if (!kept) return;
    } else if (failure) {
      if (changed) keep("Saved in your editor, which then failed", text);
      tell(`${failure}, so the text is unchanged.`);
    } else if (changed) {
      const now = writing();
      if (now?.box !== box) keep("Written in your editor", text);
      else {
        const replaced = box.text();
        now.save(text);
        if (replaced !== before && replaced) keep("Written on the page while you edited", replaced);
      }
      ask.touch(controller.steps.step);
    }
  } catch (error) {
    tell(`The editor failed, so the text is unchanged: ${describeError(error)}`);
  }
  file?.discard();
}

/** Resolves to what the user should be told, if anything. Over SSH, Pi copies through the terminal. */
export async function openOrCopy({ link }: Ask): Promise<string> {
  if (!link) return "No page is up.";
  if (await link.open()) return "";
  const done = await copyToClipboard(link.url).then(
    () => "No browser here, so the link is copied.",
    () => "No browser here, and no clipboard. Use the link.",
  );
  return `${done} Over SSH: ${link.forward}`;
}
