// What the private store costs, measured in this process on the real disk.
import { join } from "node:path";
import { createAgentStore } from "../../server/store/agent-store.ts";
import { createAgentAsks } from "../../server/store/asks.ts";
import { createFileStore } from "../../server/store/files.ts";
import { FACTS, waitingAsk } from "../../server/store/testing.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { median, withHost } from "./subjects.ts";

function fail(error: unknown) {
  throw error;
}

/** Gives a function that opens the next ask of one session. */
function session(home: string) {
  const asks = createAgentAsks(createAgentStore(createFileStore(join(home, "ask-web")), fail));
  const earlier = [];
  const record = (ask: string) => earlier.unshift({ ask, promptSince: true, revised: false });
  const history = { earlier, agentMessage: () => "", record };
  return (question: string, fileText?: string) => {
    const questionnaire = { ...repairArguments({ questions: [{ question }] }), file: fileText && "plan.md", fileText };
    return waitingAsk(asks, { questionnaire, history, facts: { ...FACTS, sessionFile: home } });
  };
}

function timed(work: () => void): number {
  const started = performance.now();
  work();
  return performance.now() - started;
}

/** Merging and saving one key, in microseconds. */
export function saveKey(planChars: number) {
  return withHost(async ({ home }) => {
    const ask = session(home)("Why?", "x".repeat(planChars) || undefined);
    const type = (count: number) =>
      ask.edit([{ change: { field: "text", of: 0, value: "k".repeat(count) }, revision: `me/${count}`, seen: "" }]);
    return { time: 1000 * median(Array.from({ length: 200 }, (_, key) => timed(() => type(key + 1)))) };
  });
}

/** Opening an ask after so many in its session, in microseconds. */
export function openAfter(stored: number) {
  return withHost(async ({ home }) => {
    const open = session(home);
    const answer = (ask) => ask.end({ type: "send", seen: {}, local: [] }, "me");
    for (let count = 0; count < stored; count++) answer(open(`Question ${count}?`));
    const times = Array.from({ length: 5 }, () => {
      let ask;
      const time = timed(() => {
        ask = open("One more?");
      });
      answer(ask);
      return time;
    });
    return { time: 1000 * median(times) };
  });
}
