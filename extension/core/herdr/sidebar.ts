import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Ask } from "../../../shared/ask/ask.ts";
import { openQuestions } from "../../../shared/ask/draft.ts";
import { titleOf } from "../../../shared/ask/question.ts";
import { kindOf } from "../../../shared/kinds/index.ts";
import { oneLine } from "../../../shared/text/excerpt.ts";
import { shorten } from "../../../shared/text/text.ts";
import type { Reporter } from "./reporter.ts";

interface Tokens {
  ask: string;
  ask_count: string | null;
}

/** Herdr forgets a report after this time. It is short, so that a killed agent leaves nothing in the sidebar. */
const TTL_MS = 15_000;
const REFRESH_MS = 5000;
const MAX_LENGTH = 80;

function configPath({ HERDR_CONFIG_PATH, XDG_CONFIG_HOME, APPDATA }: NodeJS.ProcessEnv): string {
  const folder = XDG_CONFIG_HOME || (process.platform === "win32" && APPDATA) || join(homedir(), ".config");
  return HERDR_CONFIG_PATH ?? join(folder, "herdr", "config.toml");
}

/** Whether the user's Herdr config shows the `ask` token. False if the config cannot be read. */
async function showsAskToken(): Promise<boolean> {
  try {
    const text = await readFile(configPath(process.env), "utf8");
    if (!text.includes("$ask")) return false;
    // The file is parsed, since a row that is commented out does not count.
    const { parse } = await import("smol-toml");
    return JSON.stringify(parse(text).ui ?? {}).includes('"$ask"');
  } catch {
    return false;
  }
}

function tokensOf(ask: Ask): Tokens {
  // The ask never hears that a secret was typed, only that the user has moved past it.
  const passed = ask.questions.map((asked, step) => kindOf(asked).local && step < (ask.step ?? 0));
  const [first, ...further] = openQuestions(ask.questions, ask.state.drafts).filter((step) => !passed[step]);
  const question = first === undefined ? undefined : ask.questions[first];
  return {
    ask: shorten(`❓ ${question ? oneLine(titleOf(question)) : "Review and send"}`, MAX_LENGTH),
    ask_count: further.length > 0 ? `+${further.length}` : null,
  };
}

/** Shows the ask's progress until `callEnded`: as tokens, and in the agent's name unless the user's rows show those. */
export function showInSidebar(ask: Ask, reporter: Reporter, agent: string, callEnded: AbortSignal): void {
  const configured = showsAskToken();
  let shown = tokensOf(ask);

  function report(tokens: Record<keyof Tokens, string | null>): void {
    const name = tokens.ask
      ? { display_agent: shorten(`${agent} ${tokens.ask}`, MAX_LENGTH) }
      : { clear_display_agent: true };
    const params = configured.then((hasRow) => ({ tokens, ttl_ms: TTL_MS, ...(!hasRow && name) }));
    void reporter.report("pane.report_metadata", params);
  }

  report(shown);
  const refresh = setInterval(() => report(shown), REFRESH_MS).unref();
  const unsubscribe = ask.subscribe((event) => {
    // The call can go on to the next round's ask, which then reports in place of this one.
    if (event.type === "ended") clearInterval(refresh);
    if (event.type !== "updates" && event.type !== "step") return;
    const before = shown;
    shown = tokensOf(ask);
    if (shown.ask !== before.ask || shown.ask_count !== before.ask_count) report(shown);
  });
  callEnded.addEventListener("abort", () => {
    unsubscribe();
    clearInterval(refresh);
    report({ ask: null, ask_count: null });
  });
}
