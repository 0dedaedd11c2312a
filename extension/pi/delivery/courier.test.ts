// The courier against a fake Pi, with the real store and the real life of an ask.
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { scaled } from "../../../scripts/property-runs.ts";
import { createAgentAsks, createAsks } from "../../../server/store/asks.ts";
import { NO_HISTORY } from "../../../server/store/history.ts";
import { repairArguments } from "../../../shared/repair/index.ts";
import { formatResult } from "../../../shared/result/result.ts";
import { createController } from "../../../shared/steps/controller.ts";
import { createAsking } from "../../core/asking.ts";
import { sortOut } from "../resume/left-over.ts";
import { WAITS_FOR } from "./activity.ts";
import { ASK_ENTRY } from "./entries.ts";
import { startFakePi, textIn } from "./testing.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const SETTINGS = { review: "never", timeouts: true };
const SURFACES = { showWaiting: async () => {}, showOnPage() {}, unreadable: expect.unreachable };
const timesIn = (text: string, answer: string) => text.split(answer).length - 1;

/** One session, whose store and entries outlive each of its processes. */
function startSession(line) {
  const entries = [];
  const disk = new Map();
  let current;
  let asked = 0;

  function startProcess(options) {
    const owned = new Set();
    let isAlive = true;
    const store = {
      read: (id) => disk.get(id),
      write: (ask) => isAlive && disk.set(ask.state.id, ask),
      isOwned: (id) => isAlive && owned.has(id),
      claim: ({ state }) => void owned.add(state.id),
      release: (id) => owned.delete(id),
      removeOutdatedCopy() {},
    };
    const asks = createAgentAsks(store);
    const asking = createAsking(asks, SURFACES);
    const pi = startFakePi(line, entries, options);
    const delivered = (id) => asks.find(id).advance({ stage: "delivered" });
    const courier = pi.courier({ delivered, undelivered: asking.undelivered });
    const host = {
      name: "Pi",
      session: { id: "session", cwd: "/", file: true },
      delivery: { confirms: true, late: { waitsFor: WAITS_FOR.resume, deliver: courier.deliver } },
      history: () => ({
        ...NO_HISTORY,
        record: (ask) => entries.push({ type: "custom", customType: ASK_ENTRY, data: { ask } }),
      }),
    };
    const left = sortOut(
      [...disk.values()].map(({ state }) => state),
      entries,
      options?.hasUI ?? true,
    );
    for (const id of left.delivered) delivered(id);
    for (const id of left.unfinished) asking.adopt(id, host, SETTINGS);
    function kill() {
      isAlive = false;
      vi.clearAllTimers();
    }
    const elsewhere = createAsks({ ...store, write: (ask) => disk.set(ask.state.id, ask) });
    return {
      pi,
      asking,
      courier,
      host,
      kill,
      find: (id) => (isAlive ? asks : elsewhere).find(id),
      isAlive: () => isAlive,
    };
  }
  current = startProcess();

  const nextQuestion = () => repairArguments({ question: `Question ${++asked}?` });
  const settle = (ms = 0) => vi.advanceTimersByTimeAsync(ms);
  async function step() {
    if (current.isAlive()) current.pi.step();
    await settle();
  }

  return {
    entries,
    step,
    settle,
    get pi() {
      return current.pi;
    },
    ids: () => [...disk.keys()],
    stateOf: (id) => disk.get(id).state,
    progressOf: (id) => disk.get(id).state.ended?.progress,
    isAlive: () => current.isAlive(),
    kill: () => current.kill(),
    resume(options) {
      current.kill();
      current = startProcess(options);
    },
    async askLater() {
      await current.asking.post(nextQuestion(), current.host, SETTINGS);
      return [...disk.keys()].at(-1);
    },
    /** The model's next message has a call that waits. */
    willAsk() {
      const { pi, asking, host, courier } = current;
      const questionnaire = nextQuestion();
      let isCalled = false;
      let result;
      pi.willCall((callId, signal) => {
        if (isCalled) return result;
        isCalled = true;
        asking.call(questionnaire, host, SETTINGS, signal).then((outcome = { status: "aborted", drafts: [] }) => {
          const formatted = formatResult(questionnaire.questions, outcome);
          result = outcome.status === "answered" ? courier.track(outcome.ask, callId, formatted) : formatted;
        });
        return undefined;
      });
    },
    willWork: () => current.pi.willCall(() => ({ content: [] })),
    send(id, text) {
      const ask = current.find(id);
      const controller = createController(ask.state, crypto.randomUUID(), {
        edit: ask.edit,
        end: (request) => ask.end(request, "user"),
        changed() {},
      });
      controller.dispatch({ type: "edit", field: "text", text, at: 0 });
      controller.dispatch({ type: "next" });
    },
    takeBack: (id) => current.find(id).takeBack(),
    dismiss: (id) => current.find(id).dismiss("user"),
    /** Runs until Pi has nothing more to do. */
    async finish() {
      do {
        while (current.pi.isBusy()) await step();
        await settle(5000);
      } while (current.pi.isBusy());
    },
  };
}

describe.each(["old", "current"])("on the %s Pi", (line) => {
  test("an answer can be taken back until the agent's next step, and only its last version arrives", async () => {
    const session = startSession(line);
    const id = await session.askLater();
    session.willWork();
    session.pi.prompt();
    await session.step();
    session.send(id, "first");
    expect(session.progressOf(id)).toEqual({ stage: "sent", waitsFor: WAITS_FOR.step });
    await session.step();
    session.takeBack(id);
    session.send(id, "second");
    await session.finish();
    expect(session.pi.requests.map((text) => [timesIn(text, "first"), timesIn(text, "second")])).toEqual([
      [0, 0],
      [0, 1],
    ]);
  });

  test("a dismissal starts no turn, and goes with the next prompt", async () => {
    const session = startSession(line);
    const id = await session.askLater();
    session.dismiss(id);
    await session.finish();
    expect([session.pi.requests, session.progressOf(id).waitsFor]).toEqual([[], WAITS_FOR.prompt]);
    session.pi.prompt();
    await session.finish();
    expect(session.pi.requests).toEqual([expect.stringContaining("Cancelled by the user")]);
  });

  test("an answer waits while its question is on another branch", async () => {
    const session = startSession(line);
    const id = await session.askLater();
    session.entries[0].offBranch = true;
    session.send(id, "crux");
    session.pi.prompt();
    await session.finish();
    expect([timesIn(textIn(session.entries), "crux"), session.progressOf(id).waitsFor]).toEqual([0, WAITS_FOR.branch]);
    session.entries[0].offBranch = false;
    session.pi.emit("session_tree");
    await session.finish();
    expect(session.pi.requests.map((text) => timesIn(text, "crux"))).toEqual([0, 1]);
  });

  test("every sent answer arrives exactly once or is taken back, and is never called delivered too early", async () => {
    const seen = new Set();
    const weights = { step: 30, wait: 3, askLater: 3, willAsk: 2, willWork: 4, prompt: 4, send: 7, takeBack: 2 };
    const rare = { esc: 1, abort: 2, compact: 1, kill: 1, resume: 2, resumeInPrint: 1 };
    const actions = Object.entries({ ...weights, ...rare }).flatMap(([name, weight]) => Array(weight).fill(name));
    const script = fc.array(fc.tuple(fc.noBias(fc.constantFrom(...actions)), fc.nat(5)), {
      minLength: 20,
      maxLength: 120,
      size: "max",
    });

    async function play(moves) {
      const session = startSession(line);
      /** By ask, the answer that stands. */
      const sent = new Map();
      const takenBack = [];
      const pick = (choice, fits) =>
        session
          .ids()
          .filter(fits)
          .at(-1 - (choice % 2));
      const whileAlive = {
        askLater: session.askLater,
        willAsk: session.willAsk,
        willWork: session.willWork,
        prompt: () => session.pi.prompt(),
        esc: () => session.pi.abort({ clearsQueue: true }),
        abort: () => session.pi.abort({ clearsQueue: false }),
        compact: () => session.pi.compact(),
      };
      function kill() {
        for (const [id, answer] of sent)
          seen.add(`killed while ${session.progressOf(id).stage}, saved ${timesIn(textIn(session.entries), answer)}`);
        session.kill();
      }
      const always = {
        step: session.step,
        wait: () => session.settle(4000),
        kill,
        resume: () => [kill(), session.resume()],
        resumeInPrint: () => [kill(), session.resume({ hasUI: false })],
        send(choice) {
          const id = pick(choice, (one) => !session.stateOf(one).ended);
          if (!id) return;
          sent.set(id, `<${sent.size} ${takenBack.length} ${id}>`);
          session.send(id, sent.get(id));
        },
        takeBack(choice) {
          const id = pick(choice, (one) => sent.has(one));
          if (id) session.takeBack(id);
          if (!id || session.stateOf(id).ended) return;
          takenBack.push(sent.get(id));
          sent.delete(id);
        },
      };
      function check() {
        const text = textIn(session.entries);
        for (const answer of takenBack) expect(timesIn(text, answer)).toBe(0);
        for (const [id, answer] of sent) {
          const allowed = { sent: [0], confirming: [0, 1], delivered: [1] }[session.progressOf(id).stage];
          expect(allowed).toContain(timesIn(text, answer));
        }
      }

      for (const [name, choice] of moves) {
        await (always[name] ?? (session.isAlive() ? whileAlive[name] : undefined))?.(choice);
        check();
      }
      session.resume();
      await session.finish();
      check();
      for (const id of sent.keys()) expect(session.progressOf(id).stage).toBe("delivered");
      session.kill();
    }

    await fc.assert(fc.asyncProperty(script, play), { numRuns: Math.max(100, scaled(200)) });
    expect([...seen]).toEqual(
      expect.arrayContaining([
        "killed while sent, saved 0",
        "killed while confirming, saved 0",
        "killed while confirming, saved 1",
      ]),
    );
  });
});

test.each([true, false])("the old Pi's queue cannot lose or double an answer (cleared: %s)", async (clearsQueue) => {
  const session = startSession("old");
  const id = await session.askLater();
  session.willWork();
  session.pi.prompt();
  session.send(id, "crux");
  while (session.progressOf(id).stage === "sent") await session.step();
  session.pi.abort({ clearsQueue });
  await session.finish();
  expect(session.progressOf(id)).toEqual({ stage: "sent", waitsFor: WAITS_FOR.prompt });
  session.pi.prompt();
  await session.finish();
  expect(session.pi.requests.map((text) => timesIn(text, "crux"))).toEqual([0, 1]);
});
