// Real controllers, pages and an agent, over in-memory channels that delay, drop and deliver late.

import { signal } from "@preact/signals";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createPages } from "../../extension/core/page/pages.ts";
import { connectTerminal } from "../../extension/pi/terminal/controller.ts";
import { runDialogs } from "../../extension/pi/terminal/dialogs/surface.ts";
import { SEED, scaled } from "../../scripts/property-runs.ts";
import { createAsk } from "../../shared/ask/ask.ts";
import { customText, sealDrafts } from "../../shared/ask/draft.ts";
import { keyOf } from "../../shared/ask/edits.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { createController } from "../../shared/steps/controller.ts";
import { ownKeys } from "../../shared/steps/own-keys.ts";
import { createTab } from "./tab.ts";

const QUESTIONS = repairArguments({
  questions: [{ question: "Drop it?", type: "confirm" }, { question: "Why?" }],
});
const PLACE = { project: "p", branch: "", session: "" };

function random(seed: number) {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  return { below: (limit) => Math.floor(next() * limit), one: (items) => items[Math.floor(next() * items.length)] };
}

/** A tab whose connection can be cut. What it wrote to a cut one may still reach the agent, as from a stalled tunnel. */
function connectTab(name, pages) {
  const state = signal("connecting");
  const lines = [];
  let line;
  let receive;
  const tab = createTab({
    connect(listener) {
      receive = listener;
      const send = (_, message) => state.value === "online" && line.up.push(structuredClone(message)) > 0;
      return { page: name, state, send, retry() {} };
    },
  });
  function connect() {
    const down = [];
    line = { up: [], down, page: { id: name, send: (message) => down.push(structuredClone(message)) } };
    lines.push(line);
    state.value = "online";
    pages.joined(line.page);
  }
  const up = (from) => from.up.length > 0 && expect(pages.received(from.page, from.up.shift())).toBe(true);
  const down = () => state.value === "online" && line.down.length > 0 && receive({ ...line.down.shift(), agent: "a" });
  connect();
  while (line.down.length > 0) down();
  return {
    tab,
    ask: tab.shown.value,
    up: () => up(line),
    down,
    late: (rng) => up(rng.one(lines)),
    toggle(rng) {
      if (state.value !== "online") return connect();
      state.value = "offline";
      if (rng.below(2)) line.up.length = 0;
    },
    drain() {
      if (state.value !== "online") connect();
      while (line.up.length + line.down.length > 0) {
        up(line);
        down();
      }
    },
  };
}

async function simulate(seed: number, tally) {
  const rng = random(seed);
  const ask = createAsk(QUESTIONS, { review: true });
  const pages = createPages();
  pages.show(ask, { info: PLACE, cwd: "", noImages: undefined, focus() {} });
  const tabs = [connectTab("one", pages), connectTab("two", pages)];

  // The wizard hears each edit at once. The dialog hears none while it is open.
  const wizard = createController(ask.state, "wizard", {
    edit(edits) {
      ask.edit(edits, "wizard");
      wizard.saved(edits.map(({ revision }) => revision));
    },
    end: (ending) => ask.end(ending, "wizard"),
    changed() {},
    ownKeys,
  });
  const dialogs = connectTerminal(ask);
  let dialog;
  const open = (fields) =>
    new Promise((resolve) => {
      dialog = { ...fields, resolve, shown: dialogs.steps };
    });
  void runDialogs(ask, dialogs, {
    choose: (_, rows) => open({ rows }),
    write: (_, text) => open({ text }),
    pageSize: () => 99,
  });

  // Each text is the one before it on that screen plus a new word, so a text shows all that its author had seen.
  const typed = [];
  const word = (held) => `${held}w${typed.push(`w${typed.length + 1};`)};`;
  const accepted = new Map();
  const results = [];
  const pressed = {};
  ask.subscribe((event) => {
    if (event.type === "ended") results.push({ ...event, shown: pressed[event.source] });
    if (event.type !== "updates") return;
    if (event.source !== "wizard") wizard.receive(event.updates);
    for (const { change } of event.updates) {
      if (typeof change.value !== "string") continue;
      expect(change.value.startsWith(accepted.get(keyOf(change)) ?? ""), `seed ${seed}: overwritten`).toBe(true);
      accepted.set(keyOf(change), change.value);
    }
  });

  function use(surface, name) {
    if (surface.locked) return;
    const step = rng.below(3);
    surface.dispatch({ type: "go", step });
    if (step === 2) pressed[name] = surface.steps;
    const field = step === 0 || rng.below(2) ? "note" : "text";
    if (step === 0 && rng.below(2)) surface.dispatch({ type: "pick", row: rng.below(2) });
    else if (step < 2) surface.dispatch({ type: "edit", field, text: word(surface.steps.drafts[step][field]), at: 0 });
    if (step < 2 || rng.below(name === "wizard" ? 8 : 2) === 0) surface.dispatch({ type: "next" });
  }

  function answerDialog() {
    pressed.terminal = dialog.shown;
    const rows = dialog.rows?.filter(([label]) => /^(Yes|No|Add a note|Note|\d\.|Send|Type)/.test(label));
    dialog.resolve(rows ? rng.one(rows)[1] : word(dialog.text));
  }

  for (let turn = 0; turn < 70 && !ask.signal.aborted; turn++) {
    const page = rng.one(tabs);
    const roll = rng.below(20);
    if (roll < 4) use(page.ask, page.tab.connection.page);
    else if (roll < 9) page.up();
    else if (roll < 14) page.down();
    else if (roll === 14) page.late(rng);
    else if (roll === 15) page.toggle(rng);
    else if (roll === 16) use(wizard, "wizard");
    else if (roll === 17) answerDialog();
    else if (roll === 18) page.drain();
    else vi.advanceTimersByTime(rng.one([100, 3000, 6000]));
    for (let hop = 0; hop < 4; hop++) await null;
  }
  ask.abort();
  dialogs.release();
  for (const page of tabs) page.drain();

  expect(results, `seed ${seed}`).toHaveLength(1);
  const [{ outcome, source, shown }] = results;
  tally[source ?? "nobody"] = (tally[source ?? "nobody"] ?? 0) + 1;
  const answers = (drafts) => drafts.map((draft, step) => ({ ...draft, text: customText(ask.questions[step], draft) }));
  if (source) expect(answers(outcome.drafts), `seed ${seed}`).toEqual(answers(sealDrafts(shown.drafts)));
  for (const { tab } of tabs) expect(tab.ending.value.status, `seed ${seed}`).toBe(outcome.status);
  const offered = [wizard.steps.offers, dialogs.steps.offers, tabs.map(({ tab }) => tab.ending.value.unsent)];
  const kept = JSON.stringify([ask.state.drafts, offered]);
  expect(
    typed.filter((text) => !kept.includes(text)),
    `seed ${seed}: lost`,
  ).toEqual([]);
  if (dialogs.steps.offers.length > 0 || tabs.some(({ ask: { steps } }) => steps.offers.length > 0)) tally.conflicts++;
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("a terminal, two pages and a dialog end with one result, as its sender saw it, and lose no text", async () => {
  const tally = { conflicts: 0 };
  for (let run = 0; run < scaled(5000); run++) await simulate((SEED + run) * 7919, tally);
  for (const name of ["one", "two", "wizard", "terminal", "nobody", "conflicts"])
    expect(tally[name], name).toBeGreaterThan(scaled(20));
});
