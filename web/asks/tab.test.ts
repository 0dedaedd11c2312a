// A tab, with the real agent and archive, about asks that the store knows less of than the tab does.
import { signal } from "@preact/signals";
import { expect, onTestFinished, test, vi } from "vitest";
import { createPages } from "../../extension/core/page/pages.ts";
import { createArchive } from "../../server/process/archive.ts";
import { NO_HISTORY } from "../../server/store/history.ts";
import { asksInMemory, createAsk, FACTS, waitingAsk } from "../../server/store/testing.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { createTab } from "./tab.ts";

const EMPTY_STORE = { read: () => undefined };

/** `serve` gets each message from the tab, and the page to reply to. */
function openTab(serve = () => {}) {
  const page = { id: "page", agent: "a", all: true };
  const tab = createTab({
    connect(receive) {
      page.send = (message) => receive({ agent: "a", ...message });
      return { page: page.id, state: signal("online"), send: (_, message) => serve(page, message) ?? true };
    },
  });
  return { tab, hear: page.send };
}

test.each([
  ["agent", (page, message) => createPages(asksInMemory()).received(page, message)],
  ["server", (page, message) => createArchive(EMPTY_STORE).receive(page, "a", message, [page])],
])("Clear removes an ask that the %s no longer has", (_, serve) => {
  const { tab, hear } = openTab(serve);
  hear({ type: "ended", ended: { id: "ask", title: "Name?", status: "cancelled", key: "key" } });
  tab.endings.clear(tab.endings.all.value[0]);
  expect(tab.endings.all.value).toEqual([]);
});

test("an ask that came from the store learns at the resume that its model takes no images", () => {
  const { tab, hear } = openTab();
  const { state } = createAsk(repairArguments({ question: "Name?" }), { hasRecap: false });
  const ask = { ...state, id: "ask", key: "key", remaining: null, age: 0 };
  hear({ type: "stored", ask });
  hear({ type: "ask", ask: { ...ask, noImages: "No images." } });
  expect(tab.asks.value[0].snapshot.noImages).toBe("No images.");
});

test("an agent's asks are all listed, and the ask that replaces the one on screen takes its place", () => {
  const { tab, hear } = openTab();
  const asks = asksInMemory();
  const pages = createPages(asks);
  const earlier = [];
  function show(...questions) {
    const history = { ...NO_HISTORY, earlier, record: (ask) => earlier.unshift({ ask }) };
    const ask = waitingAsk(asks, { questionnaire: repairArguments({ questions }), history });
    ask.goOn({ why: "pending" });
    pages.show(ask, "");
  }
  const titles = () => tab.waiting.value.map(({ snapshot }) => snapshot.title);
  hear({ type: "welcome", own: "a", agents: ["a"] });
  pages.identify(FACTS.agent);
  pages.joined({ id: "page", send: hear });
  show("Name?");
  show("Port?");
  expect([titles(), tab.shown.value.snapshot.title]).toEqual([["Name?", "Port?"], "Name?"]);

  show("Name?", "Owner?");
  expect([titles(), tab.shown.value.snapshot.questions.length]).toEqual([["Port?", "Name?"], 2]);
});

test("a sentence that is typed across an edit of its ask is whole in the new ask, and in no Unsent", () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const asks = asksInMemory();
  const pages = createPages(asks);
  const { tab, hear } = openTab((page, message) => pages.received(page, message));
  hear({ type: "welcome", own: "a", agents: ["a"] });
  pages.identify(FACTS.agent);
  pages.joined({ id: "page", send: hear });
  const first = waitingAsk(asks, { questionnaire: repairArguments({ questions: ["Who?"] }) });
  first.goOn({ why: "timed_out" });
  pages.show(first, "");
  function type(text) {
    vi.advanceTimersByTime(100);
    tab.screen.typedAt = performance.now();
    tab.shown.value.dispatch({ type: "edit", field: "text", text, at: 0 });
  }

  type("Anna, b");
  const history = { ...NO_HISTORY, earlier: [{ ask: first.id }] };
  const edited = waitingAsk(asks, { questionnaire: repairArguments({ questions: ["When?", "Who?"] }), history });
  pages.show(edited, "");
  type("Anna, but not before March");
  vi.advanceTimersByTime(2000);
  expect([tab.shown.value.snapshot.id, edited.state.drafts[1].text]).toEqual([edited.id, "Anna, but not before March"]);
  expect(asks.find(first.id).stored.state.unsent).toEqual({});
});

function openAsk(id: string, more = {}) {
  const { state } = createAsk(repairArguments({ question: "Name?" }), { hasRecap: false });
  return { ...state, id, key: "key", remaining: null, age: 20_000, ...more };
}

test("a dismissed ask stays listed until that has arrived, since a dead tunnel looks like a live one", () => {
  const { tab, hear } = openTab();
  hear({ type: "stored", ask: openAsk("ask") });
  tab.dismiss(tab.asks.value[0]);
  expect(tab.asks.value).toHaveLength(1);
  hear({ type: "missing", ask: "ask" });
  expect([tab.asks.value, tab.endings.all.value]).toMatchObject([[], [{ byYou: true }]]);
});

test("an idle agent is not counted, a prompt is, neither takes the screen, and both go with their agent", () => {
  const { tab, hear } = openTab();
  hear({ type: "welcome", own: "a", agents: ["a"] });
  hear({ type: "ask", ask: openAsk("idle", { wait: { kind: "idle" } }) });
  hear({ type: "ask", ask: openAsk("prompt", { wait: { kind: "permission", terminalOnly: true } }) });
  expect([tab.needed.value.map(({ snapshot }) => snapshot.id), tab.shown.value]).toEqual([["prompt"], undefined]);
  hear({ type: "gone" });
  expect([tab.asks.value, tab.earlier.rows.value, tab.news.value]).toEqual([[], [], undefined]);
});

test("a new ask does not push an earlier one aside, and the ask that was on screen returns after it", () => {
  const { tab, hear } = openTab();
  hear({ type: "welcome", own: "a", agents: ["a"] });
  hear({ type: "ask", ask: openAsk("first") });
  tab.openEarlier({ agent: "a", id: "earlier" });
  hear({ type: "ask", ask: openAsk("older", { age: 60_000 }) });
  expect(tab.shown.value).toBeUndefined();
  tab.closeEarlier();
  expect(tab.shown.value?.snapshot.id).toBe("first");
});
