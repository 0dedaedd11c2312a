import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { type Ask, TERMINAL } from "../../../shared/ask/ask.ts";
import { markdownTexts } from "../../../shared/markdown/texts.ts";
import { reviewsOf } from "../../../shared/review/review.ts";
import type { Steps } from "../../../shared/steps/state.ts";
import { describeError } from "../../../shared/text/excerpt.ts";
import { onDemand } from "../../core/load.ts";
import { quietly } from "../../core/quietly.ts";
import type { Settings } from "../../core/settings.ts";
import { isTui } from "../lines.ts";
import type { PiSession } from "../session.ts";
import { warn } from "../warn.ts";
import { connectTerminal } from "./controller.ts";
import { loadMarkdown, loadRounds } from "./kit/text-layout.ts";

// A session needs one of the two, unless its wizard fails.
const loadWizard = onDemand(() => import("./wizard/surface.ts"));
const loadDialogs = onDemand(() => import("./dialogs/surface.ts"));

const usesWizard = (ctx: ExtensionContext, settings: Settings): boolean => settings.terminal === "wizard" && isTui(ctx);

/** Loads ahead what `askInTerminal` will need. */
export function loadTerminal(ctx: ExtensionContext, settings: Settings): Promise<unknown> {
  return usesWizard(ctx, settings) ? loadWizard() : loadDialogs();
}

/** What the user typed as the ask appeared was meant for their prompt, and returns there. */
function returnToPrompt(ctx: ExtensionContext, { unsent }: Steps): void {
  const texts = Object.values(unsent).flatMap(({ forPrompt, text }) => (forPrompt ? text : []));
  if (texts.length > 0) ctx.ui.pasteToEditor(texts.join("\n"));
}

/** The terminal surface: the wizard where it can run, else stock dialogs. Rejects if those fail too. */
export async function askInTerminal(
  ask: Ask,
  ctx: ExtensionContext,
  settings: Settings,
  typing: PiSession["typing"],
): Promise<void> {
  const controller = connectTerminal(ask);
  const folded = new AbortController();
  const closed = AbortSignal.any([ask.signal, folded.signal]);
  ask.subscribe((event) => {
    if (ask.wentOn) folded.abort();
    if (event.type !== "ended") return;
    // The keys that answered were not typing meant for something else.
    if (event.author === TERMINAL) typing.at = 0;
    // Once the dialog has closed, which puts back the prompt as it was.
    queueMicrotask(() => {
      controller.release();
      quietly(() => returnToPrompt(ctx, controller.steps));
    });
  });
  if (usesWizard(ctx, settings)) {
    try {
      const texts = [...markdownTexts(ask.questionnaire), ask.afterReply ? ask.agentMessage : ""];
      const reviews = reviewsOf(ask.questionnaire);
      // The reader needs the parser whatever its text.
      const parsed = reviews.length > 0 ? undefined : texts;
      const [{ askInWizard }] = await Promise.all([loadWizard(), loadMarkdown(parsed)]);
      await loadRounds(reviews);
      if (!closed.aborted) await askInWizard(ask, controller, ctx, typing.at, closed);
    } catch (error) {
      warn(ctx, `The wizard failed, so plain dialogs take over: ${describeError(error)}`);
    }
  }
  if (closed.aborted) return;
  const { askInDialogs } = await loadDialogs();
  if (!closed.aborted) await askInDialogs(ask, controller, ctx, typing.at, closed);
}
