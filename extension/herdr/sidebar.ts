import { connect } from "node:net";
import type { Ask } from "../../shared/ask.ts";
import { openQuestions } from "../../shared/draft.ts";
import { kindOf } from "../../shared/kinds/index.ts";
import { titleOf } from "../../shared/question.ts";
import { oneLine, shorten } from "../../shared/text.ts";
import { herdrPane, type Pane } from "./environment.ts";

interface Tokens {
  ask: string | null;
  ask_count: string | null;
}

export interface Sidebar {
  /** Shows the ask's progress until it ends. */
  follow(ask: Ask): void;
  /** Resolves once the latest report is written, or has failed. */
  flushed(): Promise<void>;
}

/** One constant, since a pane accepts only 32 sources in its life. */
const SOURCE = "pi-ask-web";
/** Short, so that a killed Pi leaves nothing behind. */
const TTL_MS = 15_000;
const REFRESH_MS = 5000;
const REPLY_MS = 1000;

function tokensOf(ask: Ask): Tokens {
  // The ask never hears that a secret was typed, only that the user has moved past it.
  const passed = ask.questions.map((asked, step) => kindOf(asked).local && step < (ask.step ?? 0));
  const [first, ...further] = openQuestions(ask.questions, ask.state.drafts).filter((step) => !passed[step]);
  const question = first === undefined ? undefined : ask.questions[first];
  return {
    ask: shorten(`❓ ${question ? oneLine(titleOf(question)) : "Review and send"}`, 80),
    ask_count: further.length > 0 ? `+${further.length}` : null,
  };
}

/** One request a connection. Whatever Herdr answers, or fails to, there is nothing to do about it. */
function request(pane: Pane, seq: number, tokens: Tokens): Promise<void> {
  const params = { pane_id: pane.id, source: SOURCE, tokens, ttl_ms: TTL_MS, seq };
  return new Promise((resolve) => {
    const socket = connect(pane.socket).unref();
    const close = (): void => void socket.destroy();
    const timer = setTimeout(close, REPLY_MS).unref();
    socket.on("error", close).on("data", close);
    socket.on("close", () => {
      clearTimeout(timer);
      resolve();
    });
    socket.write(`${JSON.stringify({ id: `${SOURCE}:${seq}`, method: "pane.report_metadata", params })}\n`, () =>
      resolve(),
    );
  });
}

export function createSidebar(pane: Pane | undefined = herdrPane()): Sidebar {
  let seq = 0;
  let latest: Promise<void> = Promise.resolve();

  /** Reports may overtake each other: Herdr keeps the one with the highest `seq`, across Pi restarts too. */
  function report(to: Pane, tokens: Tokens): void {
    seq = Math.max(seq + 1, Date.now() * 1000);
    latest = request(to, seq, tokens).catch(() => {});
  }

  return {
    follow(ask) {
      if (!pane) return;
      let shown = tokensOf(ask);
      report(pane, shown);
      const refresh = setInterval(() => report(pane, shown), REFRESH_MS).unref();
      ask.subscribe((event) => {
        if (event.type === "ended") {
          clearInterval(refresh);
          report(pane, { ask: null, ask_count: null });
        } else if (event.type === "updates" || event.type === "step") {
          const before = shown;
          shown = tokensOf(ask);
          if (shown.ask !== before.ask || shown.ask_count !== before.ask_count) report(pane, shown);
        }
      });
    },
    flushed: () => latest,
  };
}
