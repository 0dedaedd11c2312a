// Shows one ask in the terminal: in the wizard where that can run, and otherwise in stock dialogs.
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Ask } from "../../../shared/ask/ask.ts";
import { markdownTexts } from "../../../shared/markdown/texts.ts";
import { reviewsOf } from "../../../shared/review/review.ts";
import { describeError } from "../../../shared/text/excerpt.ts";
import { loadInTurns, nextTurn, onDemand } from "../../core/load.ts";
import type { Settings } from "../../core/settings.ts";
import { isTui } from "../lines.ts";
import { warn } from "../warn.ts";
import { loadMarkdown, loadRounds } from "./kit/text-layout.ts";
import type { Showing } from "./showing.ts";

// A session needs one of the two, unless its wizard fails.
const loadWizard = onDemand(() => import("./wizard/surface.ts"));
const loadDialogs = onDemand(() => import("./dialogs/surface.ts"));

const usesWizard = (ctx: ExtensionContext, settings: Settings): boolean => settings.terminal === "wizard" && isTui(ctx);

/** Loads ahead the code that every ask needs. */
export function loadTerminal(ctx: ExtensionContext, settings: Settings): Promise<unknown> {
  return usesWizard(ctx, settings) ? loadWizard() : loadDialogs();
}

/** The same, with the parser that the wizard's reader needs. */
export function loadReader(ctx: ExtensionContext, settings: Settings): Promise<void> {
  return loadInTurns([() => loadTerminal(ctx, settings), () => usesWizard(ctx, settings) && loadMarkdown()]);
}

const prepared = new WeakSet<Ask>();

/** Loads all the code that this ask needs. `askInTerminal` then shows it before the next key is read. */
export async function prepareAsk(ask: Ask, ctx: ExtensionContext, settings: Settings): Promise<void> {
  // Storing, comparing and drawing thousands of files each take a while, so Pi gets a turn between them.
  const takesTurns = ask.questionnaire.repository !== undefined && !prepared.has(ask);
  if (takesTurns) await nextTurn();
  await loadTerminal(ctx, settings);
  if (!usesWizard(ctx, settings)) return;
  const texts = [...markdownTexts(ask.questionnaire), ask.afterReply ? ask.agentMessage : ""];
  const reviews = reviewsOf(ask.questionnaire);
  // The reader needs the parser whatever its text.
  await loadMarkdown(reviews.length > 0 ? undefined : texts);
  if (takesTurns) await nextTurn();
  await loadRounds(reviews);
  if (takesTurns) await nextTurn();
  prepared.add(ask);
}

/** Resolves when the showing closes. Rejects if even the stock dialogs fail. */
export async function askInTerminal(showing: Showing, settings: Settings): Promise<void> {
  const { ask, ctx, closed } = showing;
  if (usesWizard(ctx, settings)) {
    try {
      await prepareAsk(ask, ctx, settings);
      if (!closed.aborted) await (await loadWizard()).askInWizard(showing);
    } catch (error) {
      warn(ctx, `The wizard failed, so plain dialogs take over: ${describeError(error)}`);
    }
  }
  if (!closed.aborted) await (await loadDialogs()).askInDialogs(showing);
}
