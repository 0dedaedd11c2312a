import { setTimeout as delay } from "node:timers/promises";
import { afterEach, expect, test, vi } from "vitest";
import { createAsk } from "../../server/store/testing.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { reachUser } from "./reach.ts";

const LINK = { url: "http://127.0.0.1:4100/#token", forward: "ssh -L" };
const READ = 5000;
const UNREAD = 10;

afterEach(() => vi.useRealTimers());

/**
 * `closings` says how each form is closed, and after how long. The next one stays open. `dropped`: a tab is expected
 * back. `calls` wait on the ask one after another, and the tab is closed after the first.
 */
async function reach(
  client,
  { tab = false, opened = tab, link = LINK, closings = [], dropped, notify, calls = 1 } = {},
) {
  vi.useFakeTimers({ toFake: ["performance"] });
  const ask = createAsk(repairArguments({ question: "Name?" }), { hasRecap: false });
  if (link) ask.setLink(link);
  const seen = { status: "waiting", forms: 0, progress: 0 };
  ask.subscribe(({ outcome }) => Object.assign(seen, { status: outcome.status }));
  const channels = {
    async form(message) {
      expect(message).toContain(LINK.url);
      const [closing, ms] = closings[seen.forms++] ?? (await new Promise(() => {}));
      vi.advanceTimersByTime(ms);
      return closing;
    },
    progress: (message) => Object.assign(seen, { progress: Number(message.includes(LINK.url)) }),
  };
  function isConnected() {
    // Each look at a tab that does not come uses up its time.
    if (!tab) vi.advanceTimersByTime(60_000);
    return tab;
  }
  for (let call = 1; call <= calls; call++) {
    const ended = new AbortController();
    const page = { reached: Promise.resolve(opened), isConnected, expectsTab: () => dropped };
    void reachUser(ask, { page, settings: { notify }, callEnded: ended.signal }, client, channels);
    await delay(0);
    if (call < calls) ended.abort();
    tab = false;
  }
  const result = Object.values(seen);
  ask.abort();
  return result;
}

const FORM = { form: true };
const NEEDS_FORM = { form: true, needsForm: true };

test.each([
  ["a tab needs no form", FORM, { tab: true }, ["waiting", 0, 0]],
  ["with no tab, the link is in a form", FORM, {}, ["waiting", 1, 0]],
  ["or in a progress message", { showsProgress: true }, {}, ["waiting", 0, 1]],
  ["or nobody is there", {}, {}, ["unavailable", 0, 0]],
  ["a browser that never comes is followed by the form", FORM, { opened: true }, ["waiting", 1, 0]],
  ["or by giving up", {}, { opened: true }, ["unavailable", 0, 0]],
  ["without a page there is no link to show", FORM, { link: null }, ["unavailable", 0, 0]],
  ["an accepted form comes back", FORM, { closings: [["accept", READ]] }, ["waiting", 2, 0]],
  ["a declined form aborts", FORM, { closings: [["decline", READ]] }, ["aborted", 1, 0]],
  ["a stray key does not", FORM, { closings: [["decline", UNREAD]] }, ["waiting", 2, 0]],
  [
    "a client that declines all forms has no user",
    FORM,
    { closings: Array(9).fill(["decline", UNREAD]) },
    ["unavailable", 3, 0],
  ],
  ["nor has one that accepts them all", FORM, { closings: Array(9).fill(["accept", UNREAD]) }, ["unavailable", 3, 0]],
  ["a user who will be notified is waited for", {}, { notify: "https://ntfy.example/topic" }, ["waiting", 0, 0]],
  ["a tab that dropped is waited for", {}, { dropped: true }, ["waiting", 0, 0]],
  [
    "also by a client that declines all forms",
    FORM,
    { dropped: true, closings: Array(9).fill(["decline", UNREAD]) },
    ["waiting", 3, 0],
  ],
  ["53 calls on one ask share one form", FORM, { calls: 53 }, ["waiting", 1, 0]],
  ["a repeat goes on waiting for a user who has seen the ask", {}, { tab: true, calls: 2 }, ["waiting", 0, 0]],
  ["a form that holds the call is shown beside a tab", NEEDS_FORM, { tab: true }, ["waiting", 1, 0]],
  ["it comes back after Decline", NEEDS_FORM, { tab: true, closings: [["decline", READ]] }, ["waiting", 2, 0]],
  ["and Esc in it aborts", NEEDS_FORM, { tab: true, closings: [["cancel", READ]] }, ["aborted", 1, 0]],
])("%s", async (_, client, world, expected) => {
  expect(await reach(client, world)).toEqual(expected);
});
