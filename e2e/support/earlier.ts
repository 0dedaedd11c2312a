// Fills the store with a day's work: six agents' questions and reviews, made by the store's own code.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/setup.mjs";
import { createAgentStore } from "../../server/store/agent-store.ts";
import { createAgentAsks } from "../../server/store/asks.ts";
import { createFileStore } from "../../server/store/files.ts";
import { FACTS, WAITING_CALL, waitingAsk } from "../../server/store/testing.ts";
import { withVerdict } from "../../shared/ask/approval.ts";
import { repairArguments } from "../../shared/repair/index.ts";

const WORKING_DAY_MS = 9 * 3600_000;

const AGENTS = [
  { host: "Pi", project: "shop", branch: "checkout-v2", session: "Move checkout to the new payment provider" },
  { host: "Claude Code", project: "shop", branch: "fix/cart-total", session: "Fix the rounding of cart totals" },
  { host: "Codex", project: "billing-service", branch: "main", session: "Send invoices as PDF" },
  { host: "Pi", project: "blog", branch: "main", session: "ブログの検索を速くする" },
  {
    host: "Claude Code",
    project: "infrastructure-as-code-monorepo",
    branch: "dependabot/terraform-6",
    session: "Upgrade",
  },
  { host: "Pi", project: "mobile", branch: "offline", session: "Make the app work offline, and sync when it is back" },
];

const example = (name: string) => readFileSync(join(ROOT, "examples", name), "utf8");
const pick = (of: number, ...selected: number[]) => ({
  field: "choice",
  of,
  value: { state: "answered", selected, other: false },
});
const write = (of: number, value: string) => [{ field: "text", of, value }, pick(of)];

function review(file: string, fileText: string, verdict: number, comment?: string) {
  const quote = fileText.split("\n")[0].replace("# ", "");
  const place = file.endsWith(".md") ? { line: 1, quote } : { path: "src/invoices.ts", quote: "" };
  const comments = comment ? [{ field: "comment", of: "c1", value: { source: "file", ...place, text: comment } }] : [];
  const questions = [{ question: "Go ahead?", options: ["Approve", "Revise"] }];
  return { questions, file, fileText, changes: [pick(0, verdict), ...comments] };
}

/** What one agent asks in turn, and what the user does. `number` makes each ask's text its own. */
const script = (number: number) => [
  {
    questions: [{ question: `What should release ${number} be called?` }],
    changes: write(0, `Name it after the river that runs by the office, kingfisher-${number}`),
  },
  review(`plan-${number >> 6}.md`, example("plan.md"), 1, "Why a queue, and not a table?"),
  { questions: [{ question: "Drop the `users_old` table?", type: "confirm" }], changes: [pick(0, number % 2)] },
  review(`plan-${number >> 6}.md`, example("plan-revised.md"), 1),
  {
    questions: [
      { question: "Which database?", options: [{ label: "SQLite", description: "One file, no server" }, "Postgres"] },
      { question: "Which features?", type: "multiselect", options: ["Auth", "Search", "Export"] },
      { question: "Anything else?" },
    ],
    changes: [pick(0, 1), pick(1, 0, 1), ...write(2, "Keep the old API for a month.")],
  },
  review("invoices.diff", example("invoices.diff"), 0),
  {
    questions: [{ question: "Which region should it run in?" }],
    changes: [{ field: "text", of: 0, value: "Frankfurt, unless" }],
    end: { type: "reply", message: "What does each cost?" },
  },
  { questions: [{ question: "Restart the workers now?", type: "confirm" }], changes: [], end: { type: "cancel" } },
];

function fail(error: unknown) {
  throw error;
}

/** The asks are spread over the last nine hours, oldest first. The oldest is the shop's "release 0". */
export function storeEarlierAsks(home: string, count: number) {
  const asks = createAgentAsks(createAgentStore(createFileStore(join(home, "ask-web")), fail));
  const histories = AGENTS.map(() => {
    const earlier = [];
    const record = (ask: string) => earlier.unshift({ ask, promptSince: true, revised: false }) > 8 && earlier.pop();
    return { earlier, agentMessage: () => "I have read the code, and need a decision.", record };
  });
  const { now } = Date;
  const start = now() - WORKING_DAY_MS;
  try {
    for (let number = 0; number < count; number++) {
      Date.now = () => start + Math.floor((number * WORKING_DAY_MS) / count);
      const agent = number % AGENTS.length;
      const turns = script(number);
      const turn = turns[(Math.floor(number / AGENTS.length) + agent) % turns.length];
      const { questions, file, fileText, changes, end = { type: "send", local: [] } } = turn;
      const ask = waitingAsk(asks, {
        questionnaire: withVerdict({ ...repairArguments({ questions }), file, fileText }),
        history: histories[agent],
        facts: { ...FACTS, agent: `session-${agent}`, info: AGENTS[agent], sessionFile: true, path: file },
      });
      ask.callStarted({ ...WAITING_CALL, returnsAs: "confirming" });
      const { revisions } = ask.state;
      const seen = ({ field, of }) => revisions[`${field} ${of}`] ?? "";
      ask.edit(changes.map((change) => ({ change, revision: "tab/1", seen: seen(change) })));
      const refusal = ask.end({ ...end, seen: ask.state.revisions }, "tab");
      if (refusal) throw new Error(refusal.reason);
      ask.advance({ stage: "delivered" });
    }
  } finally {
    Date.now = now;
  }
}
