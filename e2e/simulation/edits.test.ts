// Several surfaces edit one ask. The agent is killed and resumed, the server restarts, tabs reload and close, and the
// model edits its ask.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createPages } from "../../extension/core/page/pages.ts";
import { connectTerminal } from "../../extension/pi/terminal/controller.ts";
import { runDialogs } from "../../extension/pi/terminal/dialogs/surface.ts";
import { SEED, scaled } from "../../scripts/property-runs.ts";
import { createAgentStore } from "../../server/store/agent-store.ts";
import { createAgentAsks } from "../../server/store/asks.ts";
import { describeStored } from "../../server/store/serve.ts";
import { FACTS, waitingAsk } from "../../server/store/testing.ts";
import { customText, sealDrafts } from "../../shared/ask/draft.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { formatResult } from "../../shared/result/result.ts";
import { createController } from "../../shared/steps/controller.ts";
import { AGENT, createDisk, createServer, openTab, random, stubStorage, wordsIn } from "./world.ts";

const DROP = { question: "Drop it?", type: "confirm" };
const WHY = { question: "Why?" };
const WHICH = { question: "Which store?", options: ["Disk", "Cloud"] };
const PLAN = "Copy the rows.\n\nDrop the table.";
const VERSIONS = [
  { questions: [DROP, WHY, WHICH], context: PLAN },
  { questions: [WHY, DROP, { ...WHICH, options: ["Tape", "Disk"] }], context: PLAN },
  { questions: [{ ...WHICH, question: "Which store is best?" }, DROP], context: `Take a backup.\n\n${PLAN}` },
  { questions: [{ question: "Who else must know?" }, WHY], context: "Nothing\nis dropped." },
].map((args) => repairArguments(args));

/** Compares the line on screen with the drafts themselves, and with the words that the earlier ask held. */
function checkRestored({ state, questions }, before, seed) {
  const summary = state.restored?.summary ?? "";
  const said = (pattern) => Number(pattern.exec(summary)?.[1] ?? 0);
  const filled = state.drafts.filter(
    ({ state, selected, text, note }) => state !== "open" || selected.length || text || note,
  );
  const counts = [filled.length, Object.keys(state.comments).length];
  expect([said(/(\d+) answers?/) + said(/(\d+) notes?/), said(/(\d+) comments?/)], `seed ${seed}`).toEqual(counts);
  const now = wordsIn([state.drafts, state.comments, state.reply, state.unsent]);
  expect(
    before.filter((word) => !now.includes(word)),
    `seed ${seed}: not restored`,
  ).toEqual([]);
  const confirm = questions.findIndex(({ type }) => type === "confirm");
  expect(state.drafts[confirm]?.selected ?? [], `seed ${seed}: an approval`).not.toContain(0);
}

async function simulate(seed: number, tally) {
  const rng = random(seed);
  const count = (name) => Object.assign(tally, { [name]: (tally[name] ?? 0) + 1 });
  const storage = stubStorage();
  const disk = createDisk();
  const server = createServer(disk);
  const asked = [];
  const sent = [];
  const pressed = {};
  const typed = [];
  const erased = new Set();
  let version = VERSIONS[0];
  let agent;
  let current;

  function startAgent() {
    const process = { alive: true };
    const store = createAgentStore(
      disk.access(() => process.alive),
      (error) => expect.unreachable(error),
    );
    const asks = createAgentAsks(store);
    agent = Object.assign(process, { asks, pages: createPages(asks) });
    agent.pages.identify(AGENT);
  }

  function ask(interrupted) {
    const last = asked[0] && disk.access().read(asked[0]).state;
    const keeps = last && (interrupted || last.ended.replied || last.ended.status === "aborted");
    const before = keeps ? wordsIn([last.drafts, last.comments, last.reply, last.unsent]) : [];
    const earlier = asked.map((id, age) => ({ ask: id, promptSince: false, revised: age === 0 }));
    const history = { interrupted, earlier, agentMessage: () => "", record: (id) => asked.unshift(id) };
    const facts = { ...FACTS, sessionFile: import.meta.filename };
    const ask = waitingAsk(agent.asks, { questionnaire: version, history, facts });
    if (interrupted) expect(ask.id, `seed ${seed}`).toBe(interrupted);
    checkRestored(ask, before, seed);
    if (before.length > 0) count(interrupted ? "resumed" : "carried");

    // The wizard hears each edit at once. The dialog hears none while it is open.
    const wizard = createController(ask.state, `wizard${rng.below(2 ** 30)}`, {
      edit(edits) {
        ask.edit(edits);
        wizard.saved(edits.map(({ revision }) => revision));
      },
      end: (request) => ask.end(request, "wizard"),
      changed() {},
    });
    const dialogs = connectTerminal(ask);
    const own = { ask, wizard };
    const open = (fields) =>
      new Promise((resolve) => Object.assign(own, { dialog: { ...fields, resolve, shown: dialogs.steps } }));
    const prompts = {
      choose: (_, rows) => open({ rows }),
      write: (_, text) => open({ text }),
      masks: true,
      pageSize: () => 99,
    };
    void runDialogs({ ask, controller: dialogs, closed: ask.signal }, prompts);
    ask.subscribe(({ type, updates, outcome, author }) => {
      if (type === "updates") wizard.receive(updates);
      if (type !== "ended") return;
      sent.push(formatResult(ask.questions, outcome).content[0].text);
      if (outcome.status !== "answered") return;
      count(author.replace(/\d+/, ""));
      const answers = (drafts) =>
        drafts.map((draft, step) => ({ ...draft, text: customText(ask.questions[step], draft) }));
      expect(answers(outcome.drafts), `seed ${seed}: not as seen`).toEqual(answers(sealDrafts(pressed[author].drafts)));
    });
    agent.pages.show(ask, "");
    current = own;
  }

  const waits = () => agent.alive && !current.ask.signal.aborted;
  const word = (held) => `${held}w${typed.push(`w${typed.length + 1};`)};`;

  function use(surface, name) {
    if (!surface || surface.locked) return;
    const { questions } = surface.steps;
    const roll = rng.below(20);
    const step = roll < 3 ? questions.length : rng.below(questions.length);
    if (surface.steps.prompt) surface.dispatch({ type: "escape" });
    surface.dispatch({ type: "go", step });
    const draft = surface.steps.drafts[step];
    const field = questions[step]?.type === "confirm" || rng.below(2) ? "note" : "text";
    const [entry] = Object.keys(surface.steps.unsent);
    if (roll < 3) pressed[name] = surface.steps;
    else if (roll < 6) surface.dispatch({ type: "pick", row: rng.below(2) });
    else if (roll < 8) {
      const [id = `c${typed.length}`] = Object.keys(surface.steps.comments);
      const comment = {
        source: "context",
        line: 3,
        quote: "Drop the table.",
        text: word(surface.steps.comments[id]?.text ?? ""),
      };
      return surface.dispatch({ type: "comment", id, comment });
    } else if (roll === 8) {
      for (const gone of wordsIn(draft[field])) erased.add(gone);
      return surface.dispatch({ type: "edit", field, text: "", at: 0 });
    } else if (roll === 9 && entry) return surface.dispatch({ type: "useUnsent", id: entry });
    else if (roll === 10) {
      surface.dispatch({ type: "reply" });
      surface.dispatch({ type: "editReply", text: word(surface.steps.reply) });
    } else if (roll === 11 && rng.below(4) === 0) return surface.dispatch({ type: "confirmCancel" });
    else surface.dispatch({ type: "edit", field, text: word(draft[field]), at: 0 });
    if (roll < 3 || rng.below(2)) surface.dispatch({ type: "next" });
  }

  function answerDialog() {
    const { dialog } = current;
    current.dialog = undefined;
    pressed.terminal = dialog.shown;
    const rows = dialog.rows?.filter(([label]) => /^(Yes|No|Disk|Add a note|Note|\d\.|Send|Type)/.test(label));
    dialog.resolve(rows ? rng.one(rows)[1] : word(dialog.text));
  }

  /** The agent resumes if it was killed, asks again if its ask has ended, and connects if it is not connected. */
  function moveAgentOn() {
    if (!agent.alive) {
      startAgent();
      ask(asked[0]);
    } else if (!waits()) {
      version = rng.one(VERSIONS);
      ask();
    } else if (!server.hasAgent()) server.attach(agent.pages);
  }

  startAgent();
  ask();
  server.attach(agent.pages);
  let opened = 0;
  const tabs = [openTab(`tab${opened++}`, server), openTab(`tab${opened++}`, server)];

  for (let turn = 0; turn < 60; turn++) {
    const at = rng.below(2);
    const page = tabs[at];
    const roll = rng.below(40);
    if (roll < 9) use(page.tab.shown.value, page.id);
    else if (roll < 15) page.up();
    else if (roll < 21) page.down();
    else if (roll < 22) page.late(rng);
    else if (roll < 24) page.toggle(rng);
    else if (roll < 26 && waits()) use(current.wizard, "wizard");
    else if (roll < 29 && waits() && current.dialog) answerDialog();
    else if (roll < 32) page.drain();
    else if (roll < 35) moveAgentOn();
    else if (roll === 35) vi.advanceTimersByTime(rng.one([100, 3000, 6000]));
    else if (roll === 36) {
      page.close();
      tabs[at] = openTab(`tab${opened++}`, server);
    } else if (roll === 37 && waits()) {
      agent.alive = false;
      disk.owned.clear();
      server.detach();
    } else if (roll === 38) {
      server.restart();
      for (const { cut } of tabs) cut();
    } else if (roll === 39 && waits() && rng.below(2)) current.ask.abort();
    for (let hop = 0; hop < 4; hop++) await null;
  }

  // Everything comes back and settles. A late send may end one more ask.
  for (let round = 0; round < 3; round++) {
    if (!agent.alive) moveAgentOn();
    if (!server.hasAgent()) server.attach(agent.pages);
    if (round === 2) tabs[0].cut();
    for (const { drain } of tabs) drain();
    await null;
  }
  // A tab may keep its screen empty for a few seconds: while it opens, or for the ask that replaces one.
  vi.advanceTimersByTime(6000);
  if (waits()) {
    for (const { tab } of tabs) {
      expect(tab.shown.value?.snapshot.id, `seed ${seed}: on screen`).toBe(current.ask.id);
      const { drafts, comments, unsent } = tab.shown.value.steps;
      const { state } = current.ask;
      expect({ drafts, comments, unsent }, `seed ${seed}: page and ask differ`).toEqual({
        drafts: state.drafts,
        comments: state.comments,
        unsent: state.unsent,
      });
    }
  }
  const stored = asked.map((id) => describeStored(agent.asks.find(id)));
  const kept = wordsIn([sent, stored.map(({ ended, ask }) => (ended ? [ended.drafts, ended.unsent] : ask))]);
  expect(
    typed.filter((text) => !erased.has(text) && !kept.includes(text)),
    `seed ${seed}: lost`,
  ).toEqual([]);
  expect(Object.keys(storage), `seed ${seed}: the outbox`).toEqual([]);
  if (/elsewhere first/.test(JSON.stringify(stored))) count("conflicts");
  if (/after the ask had ended/.test(JSON.stringify(stored))) count("late");
  vi.clearAllTimers();
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("whatever fails, a send is as its sender saw it, no text is lost, and what is said to be restored is", async () => {
  const tally = {};
  for (let run = 0; run < scaled(5000); run++) await simulate((SEED + run) * 7919, tally);
  for (const name of ["tab", "wizard", "terminal", "conflicts", "late", "resumed", "carried"])
    expect(tally[name], name).toBeGreaterThanOrEqual(scaled(20));
}, 600_000);
