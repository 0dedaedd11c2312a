// An agent with a fake host, for unit tests of the runtime. The store is real, and no socket is opened.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { createRuntime } from "../../extension/core/runtime.ts";
import { createAsks } from "../../server/store/asks.ts";
import { createFileStore } from "../../server/store/files.ts";
import { storedHistory } from "../../server/store/history.ts";
import { createController } from "../../shared/steps/controller.ts";

export const NEXT = { type: "next" };
export const write = (text) => ({ type: "edit", field: "text", text, at: 0 });
export const YES = { type: "pick", row: 0 };
export const NO = { type: "pick", row: 1 };
export const reply = (text) => [{ type: "reply" }, { type: "editReply", text }, NEXT];

/** Does what a user does on any surface. Returns the reason if the ask refused to end, as a promise if git must run first. */
export function act(ask, ...actions) {
  let refusal;
  const controller = createController(ask.state, crypto.randomUUID(), {
    edit: ask.edit,
    end(request) {
      refusal = ask.end(request, "user");
    },
    changed() {},
  });
  for (const action of actions) controller.dispatch(action);
  return refusal instanceof Promise ? refusal.then((late) => late?.reason) : refusal?.reason;
}

/** `cwd` is the agent's working folder, if that is not the folder of the settings and the store. */
export function world(cwd?: string) {
  for (const name of Object.keys(process.env)) if (/^(HERDR_|HC_|PI_ASK_WEB_)/.test(name)) vi.stubEnv(name, undefined);
  const folder = mkdtempSync(join(tmpdir(), "ask-life-"));
  writeFileSync(join(folder, "ask-web.json"), '{"page": false}');
  const writePlan = (text) => writeFileSync(join(folder, "plan.md"), text);
  writePlan("# Plan\n\nCopy the rows.");
  const disk = createFileStore(join(folder, "ask-web"));
  // The sweep that follows a first ask can still be writing its mark.
  onTestFinished(() => vi.waitFor(() => rmSync(folder, { recursive: true, force: true })));

  /** One process of the session. `late: null` makes a host that has no way to deliver a late answer. */
  function startAgent({ confirms = true, late = {} } = {}) {
    const runtime = createRuntime(folder);
    onTestFinished(runtime.shutdown);
    const presented = [];
    const answers = [];
    const hostWith = ({ promptAt = 0, ...delivery } = {}) => ({
      name: "Fake",
      session: { id: "session", cwd: cwd ?? folder, file: true },
      asksIn: "client",
      delivery: {
        confirms,
        late: late && { waitsFor: "a resume", deliver: (answer) => answers.push(answer), ...late },
        ...delivery,
      },
      canAsk: () => true,
      history: () => storedHistory(folder, "session", { promptAt }),
      saidSince: () => "I went with the default.",
      warn: expect.unreachable,
      present: async (ask, { callEnded }) => void presented.push({ ask, callEnded }),
    });
    const host = hostWith();
    async function call(questionnaire, options, signal) {
      const outcome = runtime.ask(questionnaire, hostWith(options), signal);
      return { outcome, ...(await vi.waitUntil(() => presented.shift(), { timeout: 20_000, interval: 2 })) };
    }
    /** A call whose time has run out. */
    async function timeOut(questionnaire) {
      const made = await call(questionnaire, { endsAt: performance.now() });
      expect(await made.outcome).toMatchObject({ status: "timed_out" });
      return made.ask;
    }
    return { runtime, host, hostWith, answers, call, timeOut };
  }

  const stateOf = ({ id }) => disk.read(id).state;
  const filesOf = ({ id }) => {
    const own = join(folder, "ask-web", "asks", id);
    return readdirSync(own).flatMap((name) => (name.endsWith(".json") ? readFileSync(join(own, name), "utf8") : []));
  };
  return {
    folder,
    startAgent,
    writePlan,
    disk,
    stateOf,
    filesOf,
    stageOf: (ask) => stateOf(ask).ended?.progress?.stage,
    /** The ask as the server, or any other process, would find it. */
    elsewhere: ({ id }) => createAsks(disk).find(id),
  };
}
