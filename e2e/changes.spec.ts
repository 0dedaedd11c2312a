// A review of the repository, from the model's call to its result.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "../scripts/scripted-model.ts";
import { openLink } from "./support/agents.ts";
import { LINK, LINK_MS, until } from "./support/host.ts";
import { startMcp } from "./support/mcp.ts";
import { createRepository } from "./support/repository.ts";
import { startRpc } from "./support/rpc.ts";
import { choice, joinSocket } from "./support/socket.ts";
import { expect, one, test } from "./support/test.ts";

const VERDICT = { question: "Commit this?", options: ["Approve", "Revise"] };
const APPROVE = choice({ selected: [0] });
const pathsOf = ({ repository }) => repository.files.map(({ path }) => path);

async function textIn(tab, ask: string, id: string, agent = tab.agent) {
  tab.sendTo(agent, { type: "texts", ask, request: "request", ids: [id] });
  return (await tab.next("texts")).texts[0];
}

test("an approval covers the repository: new files show, and a line staged during the review holds it", async ({
  host,
}) => {
  const pi = startRpc(host);
  pi.ask(one(VERDICT, { changes: "uncommitted" }));
  expect(await pi.result()).toMatch(/^changes "uncommitted" cannot be shown: .* is not in a git repository/);
  await pi.idle();

  const { git, write, setRetries } = createRepository(host);
  write("new.ts", "export const LIMIT = 3;\n");
  pi.ask(one(VERDICT, { changes: "uncommitted" }));
  const tab = await joinSocket(await pi.link());
  const { ask: first } = await tab.next("ask");
  expect(pathsOf(first)).toEqual(["net.ts", "new.ts"]);
  expect(await textIn(tab, first.id, first.repository.files[1].next.id)).toEqual({ text: "export const LIMIT = 3;\n" });

  setRetries(1000);
  git("add", "net.ts");
  setRetries(3);
  await tab.answer(first.id, APPROVE);
  const { ask: second } = await tab.next("ask");
  expect(pathsOf(second)).toEqual(["net.ts", "net.ts", "new.ts"]);
  expect((await textIn(tab, second.id, second.repository.files[1].next.id)).text).toContain("retry(1000)");

  await tab.answer(second.id, APPROVE);
  const head = git("rev-parse", "--short=7", "HEAD");
  expect(await pi.result(1)).toBe(`1 -> Approve\nReviewed: 2 files, uncommitted changes on ${head}`);
  expect(host.blocked().at(-1)).toBe(false);
});

test("a late approval is checked at Pi's next step, and returns to the user if Pi has changed more", async ({
  host,
}) => {
  const { write } = createRepository(host);
  const waitFor = (name: string) => ({
    name: "bash",
    args: { command: `until [ -e ../${name} ]; do sleep 0.02; done` },
  });
  const review = { name: "ask_user", args: one(VERDICT, { changes: "uncommitted", wait: false }) };
  host.turns.push({ calls: [review] }, { calls: [waitFor("first")] }, { calls: [waitFor("second")] });
  const pi = startRpc(host);
  pi.prompt();
  const tab = await joinSocket(await openLink(host));
  async function approveWhileBusy(requests: number) {
    const ask = await tab.nextAsk();
    await until(() => host.requests.length === requests, "Pi's next request");
    await tab.answer(ask.id, APPROVE);
    await until(async () => (await tab.next("ended")).ended.id === ask.id, "the send");
    return ask;
  }

  await approveWhileBusy(2);
  write("unseen.ts", "wipe();\n");
  write("../first", "");
  expect(pathsOf(await approveWhileBusy(3))).toEqual(["net.ts", "unseen.ts"]);
  expect(JSON.stringify(host.requests[2].messages)).not.toContain("Late answer");
  write("../second", "");
  await pi.idle();
  expect(textOf(host.requests[3].messages.at(-1))).toMatch(/^Late answer .*\n.*: Approve\nReviewed: 2 files/);
});

test("an MCP client's link reads only its own review's files, also after a kill, and Clear deletes them", async ({
  host,
  line,
}) => {
  test.skip(line === "old", "It needs no Pi.");
  const { write } = createRepository(host);
  async function reviewIn(name: string) {
    const mcp = await startMcp(host, { name, forms: true });
    mcp.ask(one(VERDICT, { changes: "uncommitted" })).catch(() => {});
    const [link] = (await until(() => mcp.forms[0], "a form", LINK_MS)).message.match(LINK);
    const tab = await joinSocket(link, name);
    return { mcp, tab, ask: (await tab.next("ask")).ask };
  }
  const own = await reviewIn("one");
  write("private.ts", "secret();\n");
  const other = await reviewIn("two");
  const { id: privateId } = other.ask.repository.files[1].next;
  const { id: ownId } = own.ask.repository.files[0].next;

  async function readsOnlyItsOwn() {
    for (const agent of [own.tab.agent, other.tab.agent])
      own.tab.sendTo(agent, { type: "texts", ask: other.ask.id, request: "request", ids: [privateId] });
    // An answer to either of those would come before this one.
    expect(await textIn(own.tab, own.ask.id, privateId)).toEqual({ error: "its text is no longer stored" });
    expect((await textIn(own.tab, own.ask.id, ownId)).text).toContain("retry(3)");
  }
  await readsOnlyItsOwn();
  for (const { mcp, tab } of [other, own]) {
    process.kill(mcp.pid, "SIGKILL");
    await tab.next("stored");
  }
  await readsOnlyItsOwn();

  for (const { tab, ask } of [other, own]) {
    tab.send({ type: "clear", ask: ask.id });
    await tab.next("cleared");
  }
  const stored = () => readdirSync(join(host.home, "ask-web"), { recursive: true, encoding: "utf8" });
  await expect.poll(() => stored().filter((name) => name.includes("texts"))).toEqual([]);
});
