// Asks that outlive their calls. Pi and an MCP client hold several each. Their calls time out, repeat and are edited,
// the user types, sends and takes back, and an agent is killed at any point between a send and its delivery.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createAsking } from "../../extension/core/asking.ts";
import { createPages } from "../../extension/core/page/pages.ts";
import { asksDeliveredAt } from "../../extension/pi/delivery/entries.ts";
import { startFakePi, textIn } from "../../extension/pi/delivery/testing.ts";
import { sortOut } from "../../extension/pi/resume/left-over.ts";
import { SEED, scaled } from "../../scripts/property-runs.ts";
import { createAgentStore } from "../../server/store/agent-store.ts";
import { createAgentAsks } from "../../server/store/asks.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { formatResult } from "../../shared/result/result.ts";
import { AGENT, createDisk, createServer, openTab, random, stubStorage, wordsIn } from "./world.ts";

const DROP = { question: "Drop the table?", type: "confirm" };
const WHY = { question: "Why?" };
/** The first three are edits of one another. The others are about something else. */
const CALLS = [
  { questions: [DROP, WHY], context: "In staging." },
  { questions: [DROP, WHY], context: "In production." },
  { questions: [WHY, DROP] },
  { questions: [{ question: "Which name?" }] },
  { questions: [{ question: "Who else must know?" }] },
].map((args) => repairArguments(args));
const SETTINGS = { inbox: true, page: true, review: "never", timeouts: true };
const PI = AGENT;
const MCP = "client";
const CALL_MS = 20_000;

const settle = () => vi.advanceTimersByTimeAsync(0);
/** Lets promises settle, but no timer run. */
async function microtasks() {
  for (let hop = 0; hop < 12; hop++) await null;
}

/** What outlives a process of an agent: its calls, and what its model has been given. */
function createSession(id: string, line?: "old" | "current") {
  return { id, line, calls: [], entries: [], prompts: 0, last: undefined, process: undefined };
}

/** The id of the ask of each result in a session's conversation. */
const deliveredIn = ({ entries }) => entries.flatMap(asksDeliveredAt);

const statesOf = (session, disk) =>
  [...new Set(session.calls.map(({ ask }) => ask))].map((id) => disk.access().read(id).state);

function startProcess(session, disk, server, count) {
  const process = { alive: true, call: undefined };
  const isAlive = () => process.alive;
  const asks = createAgentAsks(createAgentStore(disk.access(isAlive), expect.unreachable));
  const pages = createPages(asks);
  pages.identify(session.id);
  const show = (ask) => void (!ask.signal.aborted && pages.show(ask, ""));
  const asking = createAsking(asks, {
    showWaiting: async (ask) => show(ask),
    showOnPage: show,
    unreadable: expect.unreachable,
  });
  // A killed process saves nothing more, although its timers still run here.
  const entries = new Proxy(session.entries, { set: (...change) => !isAlive() || Reflect.set(...change) });
  const pi = session.line && startFakePi(session.line, entries);
  const delivered = (id) => asks.find(id).advance({ stage: "delivered" });
  const courier = pi?.courier({ delivered, undelivered: asking.undelivered });
  /** The MCP client's late answers, which it takes at any time, as Codex's queue does. */
  const late = [];
  const give = (ask, { content }) =>
    entries.push({ type: "message", message: { role: "toolResult", content, details: { ask } } });

  function hostFor(questionnaire) {
    const earlier = session.calls.map(({ ask, prompts }, age) => {
      const promptSince = prompts < session.prompts;
      return { ask, promptSince, revised: age === 0 && !promptSince };
    });
    const record = (ask) => session.calls.unshift({ ask, questionnaire, prompts: session.prompts });
    return {
      name: session.id,
      session: { id: session.id, cwd: "/", file: true },
      delivery: {
        confirms: Boolean(pi),
        endsAt: performance.now() + CALL_MS,
        late: { waitsFor: "a resume", deliver: courier?.deliver ?? ((answer) => late.push(answer)) },
      },
      history: () => ({ earlier, agentMessage: () => "", record }),
    };
  }

  /** Gives the id of the ask and its result, if the user has ended it. */
  async function call(questionnaire, waits: boolean) {
    const before = session.calls[0];
    const known = new Set(disk.access().list());
    const host = hostFor(questionnaire);
    process.call = new AbortController();
    const outcome = await (waits
      ? asking.call(questionnaire, host, SETTINGS, process.call.signal)
      : asking.post(questionnaire, host, SETTINGS));
    process.call = undefined;
    if (!isAlive() || !outcome?.ask) return;
    if (known.has(outcome.ask)) {
      count("repeats");
      // Only a repeat may get an ask that was there before, and with it an approval.
      expect(before).toEqual({ ask: outcome.ask, questionnaire, prompts: session.prompts });
    }
    if (outcome.status !== "answered" && outcome.status !== "cancelled") return;
    return { ask: outcome.ask, result: formatResult(questionnaire.questions, outcome) };
  }

  /** The model calls the tool: in Pi in its next message, and in the MCP client at once. */
  function ask(questionnaire, waits: boolean) {
    if (!pi) return call(questionnaire, true).then((ended) => ended && give(ended.ask, ended.result));
    let isCalled = false;
    let returned;
    let failure;
    pi.willCall((id, signal) => {
      if (!isCalled) {
        signal.addEventListener("abort", () => process.call?.abort());
        call(questionnaire, waits).then(
          (ended) => {
            returned = ended ? courier.track(ended.ask, id, ended.result) : { content: [] };
          },
          (error) => {
            failure = error;
          },
        );
      }
      isCalled = true;
      if (failure) throw failure;
      return returned;
    });
  }

  // What Pi does at a resume. An MCP server takes over no sent answer.
  const left = sortOut(pi ? statesOf(session, disk) : [], entries, true);
  left.delivered.forEach(delivered);
  for (const id of left.unfinished) asking.adopt(id, hostFor(), SETTINGS);
  server.attach(pages, session.id);

  return Object.assign(process, {
    pi,
    call: undefined,
    ask,
    takeLate() {
      const answer = late.shift();
      const result = answer?.take();
      if (result) give(answer.ask, result);
    },
    kill() {
      process.alive = false;
      for (const ask of asks.held()) disk.owned.delete(ask.id);
      server.detach(session.id);
    },
  });
}

async function simulate(seed: number, tally) {
  const rng = random(seed);
  const count = (name) => Object.assign(tally, { [name]: (tally[name] ?? 0) + 1 });
  stubStorage();
  const disk = createDisk();
  const server = createServer(disk);
  const sessions = [createSession(PI, rng.one(["old", "current"])), createSession(MCP)];
  for (const session of sessions) session.process = startProcess(session, disk, server, count);
  const { tab, up, down, drain } = openTab("tab", server);
  /** By word, the agent whose ask the user was looking at. */
  const typed = new Map();
  let typingIn;

  function type() {
    const ask = tab.shown.value;
    if (!ask || ask.locked) return;
    const isMidSentence = tab.screen.typedAt > 0 && performance.now() - tab.screen.typedAt < 2000;
    if (isMidSentence && typingIn) expect(ask.snapshot.id, `seed ${seed}: the screen changed`).toBe(typingIn);
    if (ask.ending.value) count("typed across an ending");
    typingIn = ask.snapshot.id;
    const step = ask.steps.questions.findIndex((question) => question.type === "text");
    const word = `w${typed.size};`;
    typed.set(word, ask.agent);
    ask.dispatch({ type: "go", step });
    ask.dispatch({ type: "edit", field: "text", text: ask.steps.drafts[step].text + word, at: 0 });
    tab.screen.typedAt = performance.now();
  }

  function send() {
    const ask = tab.shown.value;
    if (!ask || ask.locked) return;
    typingIn = undefined;
    for (const [step, question] of ask.steps.questions.entries()) {
      ask.dispatch({ type: "go", step });
      if (question.type === "confirm") ask.dispatch({ type: "pick", row: 0 });
      ask.dispatch({ type: question.type === "text" && !ask.steps.drafts[step].text ? "skip" : "next" });
    }
  }

  /** The user turns to another ask, or takes an answer back. */
  function browse() {
    typingIn = undefined;
    const sent = tab.endings.all.value.find(({ progress }) => progress?.stage === "sent");
    if (sent && rng.below(2)) {
      count("taken back");
      tab.screen.typedAt = 0;
      tab.takeBack(sent);
      drain();
    } else if (tab.asks.value.length > 0) tab.choose(rng.one(tab.asks.value));
  }

  /** Pi goes on by a few events or saves. */
  async function step(pi, steps: number) {
    for (let done = 0; done < steps && pi.isBusy(); done++) {
      pi.step();
      await microtasks();
    }
  }

  /** The agent's next move: it resumes, gets a prompt, calls the tool, works on, or is stopped. */
  async function moveOn(session) {
    const { process } = session;
    if (!process.alive) {
      session.process = startProcess(session, disk, server, count);
      return;
    }
    if (process.call) return;
    const { pi } = process;
    const roll = rng.below(8);
    if (roll > 2) {
      session.last = (roll < 5 && session.last) || rng.one(CALLS);
      process.ask(session.last, rng.below(2) === 0);
    }
    if (pi ? !pi.isBusy() : roll === 0) {
      session.prompts++;
      pi?.prompt();
    }
    if (!pi) return roll < 3 && process.takeLate();
    if (roll === 2) pi.abort({ clearsQueue: rng.below(2) === 0 });
    await step(pi, 1 + rng.below(14));
  }

  function checkScreen() {
    for (const { id, agent, progress } of tab.endings.all.value) {
      if (progress?.stage !== "delivered") continue;
      const saved = deliveredIn(sessions.find((session) => session.id === agent));
      expect(saved, `seed ${seed}: Delivered too early`).toContain(id);
    }
  }

  for (let turn = 0; turn < 50; turn++) {
    const session = rng.one(sessions);
    const roll = rng.below(32);
    if (roll < 7) type();
    else if (roll < 11) send();
    else if (roll < 13) browse();
    else if (roll < 15) up();
    else if (roll < 17) down();
    else if (roll < 22) drain();
    else if (roll < 28) await moveOn(session);
    else if (roll < 30) await vi.advanceTimersByTimeAsync(rng.one([200, 2500, CALL_MS]));
    else if (roll === 30) session.process.call?.abort();
    else if (session.process.alive) {
      const stages = session.calls.map(({ ask }) => disk.access().read(ask).state.ended?.progress?.stage);
      if (stages.includes("sent") || stages.includes("confirming")) count("killed before a delivery");
      session.process.kill();
    }
    // An agent can also be killed between a send and the work that follows it in the next tick.
    if (rng.below(4) > 0) await settle();
    else await microtasks();
    if (tab.waiting.value.filter(({ agent }) => agent === PI).length > 1) count("several asks");
    checkScreen();
  }

  // Everything comes back, every call runs out, and Pi reads what waits for it.
  for (const session of sessions) if (!session.process.alive) await moveOn(session);
  drain();
  const { pi } = sessions[0].process;
  for (let runs = 0; runs < 2; runs++) {
    pi.prompt();
    do {
      await step(pi, 30);
      await vi.advanceTimersByTimeAsync(CALL_MS);
    } while (pi.isBusy());
  }
  drain();
  checkScreen();

  for (const session of sessions) {
    const text = textIn(session.entries);
    const states = statesOf(session, disk);
    for (const { id, ended } of states) {
      const times = deliveredIn(session).filter((ask) => ask === id).length;
      const wasSent = ended?.status === "answered";
      if (session.id === PI && wasSent) expect([times, ended.progress.stage], `seed ${seed}`).toEqual([1, "delivered"]);
      else expect(times, `seed ${seed}: delivered too often`).toBeLessThanOrEqual(Number(wasSent));
    }
    if (text.includes("Late answer")) count(`late in ${session.id}`);
    const own = [...typed].flatMap(([word, agent]) => (agent === session.id ? word : []));
    const kept = wordsIn([text, states.map(({ drafts, unsent }) => [drafts, unsent])]);
    expect(new Set(kept), `seed ${seed}: a word is lost, or in another agent's ask`).toEqual(new Set(own));
  }
  vi.clearAllTimers();
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("a sent answer reaches Pi exactly once and another host at most once, and no key is lost or misplaced", async () => {
  const tally = {};
  for (let run = 0; run < scaled(5000); run++) await simulate((SEED + run) * 7919, tally);
  const situations = ["repeats", "several asks", "taken back", "killed before a delivery", "typed across an ending"];
  for (const name of [...situations, `late in ${PI}`, `late in ${MCP}`])
    expect(tally[name], name).toBeGreaterThanOrEqual(scaled(20));
}, 600_000);
