// A real tab's Earlier, over the real archive and store.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { signal } from "@preact/signals";
import { afterAll, expect, test, vi } from "vitest";
import { storeEarlierAsks } from "../../e2e/support/earlier.ts";
import { createTab } from "../../web/asks/tab.ts";
import { createFileStore } from "../store/files.ts";
import { createArchive } from "./archive.ts";

const STORED = 70;
const home = mkdtempSync(join(tmpdir(), "ask-archive-"));
const store = createFileStore(join(home, "ask-web"));
storeEarlierAsks(home, STORED);
afterAll(() => rmSync(home, { recursive: true }));

function openTab(link = { agent: "session-0", all: true }) {
  const read = vi.fn(store.read);
  const archive = createArchive({ ...store, read });
  const page = { id: "page", ...link };
  function request({ request: id, search, before }) {
    void archive.search(page, search, before).then((next) => page.send({ type: "earlier", request: id, before: next }));
    return true;
  }
  const { earlier } = createTab({
    connect(receive) {
      page.send = receive;
      return { page: page.id, state: signal("online"), request };
    },
  });
  archive.greet(page);
  async function allRows() {
    while (earlier.hasMore.value) {
      if (!earlier.isFetching.value) earlier.showMore();
      await vi.waitUntil(() => !earlier.isFetching.value, { timeout: 20_000, interval: 5 });
    }
    return earlier.rows.value;
  }
  return { earlier, read, allRows };
}

test("a tab opens by reading only the latest asks, and then reaches every one, in order", async () => {
  const { read, allRows } = openTab();
  expect(read).toHaveBeenCalledTimes(20);
  expect((await allRows()).map(({ id }) => id)).toEqual(store.list());
});

test("a search finds every word, in any case and with or without accents, and the last search wins", async () => {
  const { earlier, allRows } = openTab();
  earlier.setSearch({ text: "database" });
  earlier.setSearch({ text: "ＫÍNGFISHER-0 checkout" });
  expect(await allRows()).toMatchObject([{ title: "What should release 0 be called?" }]);
});

test("a row has the verdict and the round", async () => {
  const { earlier, allRows } = openTab();
  earlier.setSearch({ text: "move invoices", session: "session-0" });
  const rows = (await allRows()).map(({ verdict, round }) => [verdict, round]);
  expect(rows.slice(-2)).toEqual([
    ["Revise", 2],
    ["Revise · 1 comment", 1],
  ]);
});

test("a link to one agent finds no other agent's asks, whichever it names", async () => {
  const { earlier, allRows } = openTab({ agent: "session-0", all: false });
  earlier.setSearch({ text: "", session: "session-1" });
  expect(await allRows()).toEqual([]);
  earlier.setSearch({ text: "" });
  expect(new Set((await allRows()).map(({ agent }) => agent))).toEqual(new Set(["session-0"]));
});
