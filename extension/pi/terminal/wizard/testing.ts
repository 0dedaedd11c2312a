// For tests: a wizard on a real ask, with no Pi around it. They must use fake timers.
import { stripVTControlCharacters } from "node:util";
import { type ExtensionContext, initTheme, type Theme } from "@mariozechner/pi-coding-agent";
import type { TUI } from "@mariozechner/pi-tui";
import { vi } from "vitest";
import type { AskLife } from "../../../../server/store/life.ts";
import { asksInMemory, createAsk, WAITING_CALL } from "../../../../server/store/testing.ts";
import type { Texts } from "../../../../server/store/texts.ts";
import type { Ask } from "../../../../shared/ask/ask.ts";
import type { Questionnaire } from "../../../../shared/ask/question.ts";
import { repairArguments } from "../../../../shared/repair/index.ts";
import type { Documents } from "../../../../shared/review/review.ts";
import { connectTerminal } from "../controller.ts";
import { loadMarkdown } from "../kit/text-layout.ts";
import { createWizard, type Wizard } from "./wizard.ts";

initTheme("dark");
await loadMarkdown();
export const theme = {
  fg: (_, text) => `\x1b[35m${text}\x1b[39m`,
  bg: (_, text) => `\x1b[44m${text}\x1b[49m`,
  bold: (text) => `\x1b[1m${text}\x1b[22m`,
} as Theme;

export interface Opened {
  ask: Ask;
  tui: TUI;
  wizard: Wizard;
  press(keys: Iterable<string>, gap?: number): void;
  /** Without its colours. */
  screen(width?: number): string;
}

/** What the core adds to the model's arguments, such as a file's text. */
export type Added = Partial<Questionnaire> & Documents & { texts?: Texts; agentMessage?: string };

export function askWith(args: unknown, { texts, agentMessage = "", ...more }: Added = {}): AskLife {
  const questionnaire = { ...repairArguments(args), ...more };
  const { stored } = createAsk(questionnaire, { hasRecap: questionnaire.questions.length > 1 });
  const { changes, repository } = more;
  const documents = { ...stored.documents(), changes, repository, agentMessage };
  const ask = asksInMemory().hold({ ...stored, texts, documents: () => documents }, false);
  ask.callStarted(WAITING_CALL);
  return ask;
}

export function open(args: unknown, rows = 30, ready = true, more: Added = {}): Opened {
  const ask = askWith(args, more);
  ask.setLink({
    url: "http://127.0.0.1:54321/#AbCdEfGhIjKlMn",
    forward: "ssh -L 54321:127.0.0.1:54321 me@build-host",
    overSsh: true,
    othersWaiting: () => 0,
    open: async () => false,
  });
  const tui = { terminal: { rows, columns: 80 }, requestRender() {} } as TUI;
  const wizard = createWizard(ask, connectTerminal(ask), { ctx: undefined as unknown as ExtensionContext, tui, theme });
  wizard.show({ typedAt: 0, closed: ask.signal, fold() {}, touch() {}, passOn() {} });
  wizard.focused = true;
  wizard.render(80);
  if (ready) vi.advanceTimersByTime(401);
  return {
    ask,
    tui,
    wizard,
    press(keys, gap = 200) {
      for (const key of keys) {
        wizard.handleInput(key);
        vi.advanceTimersByTime(gap);
      }
    },
    screen: (width = 80) => stripVTControlCharacters(wizard.render(width).join("\n")),
  };
}
