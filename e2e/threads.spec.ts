// A review is a conversation: through Pi's tool, the API and MCP. A socket stands for the tab.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "../scripts/scripted-model.ts";
import { ROOT } from "../scripts/setup.mjs";
import { howToReply } from "./support/comments.ts";
import { call, fixture, LINK, LINK_MS, until } from "./support/host.ts";
import { startMcp } from "./support/mcp.ts";
import { startRpc } from "./support/rpc.ts";
import { choice, joinSocket } from "./support/socket.ts";
import { saved } from "./support/store.ts";
import { expect, one, test } from "./support/test.ts";

const PLAN = "# Move invoices\n\nRetry three times.\n\nDrop the old column.\n";
const GO = { question: "Go ahead?", options: ["Approve", "Revise"] };
const REVISE = choice({ selected: [1] });
const WHY = { source: "file", line: 3, quote: "Retry three times.", text: "Why three?" };

const comment = (id: string, value: object) => ({ field: "comment", of: id, value });
const nextAsk = async (tab) => (await tab.next("ask")).ask;
const conversations = ({ rounds }) =>
  rounds[0].threads.map(({ number, messages }) => [number, ...messages.map(({ by, text }) => `${by}: ${text}`)]);

test("threads, replies and prose outlive a kill, and what was not sent is in no session", async ({ host }) => {
  writeFileSync(join(host.cwd, "plan.md"), PLAN);
  const revised = PLAN.replace("Retry", "Warn support.\n\nRetry");
  host.turns.push(
    { text: "Here is the plan.", ...call(one(GO, { file: "plan.md" })) },
    { text: "#2: A week is fine.\n\nLet me edit it.", ...call({ path: "plan.md", content: revised }, "write") },
    // As a model might write it.
    {
      text: "I've updated the plan.",
      ...call(one(GO, { file: "plan.md", replies: '{"#1": "The limit.", "#7": "Done."}' })),
    },
  );
  const crashed = startRpc(host);
  crashed.prompt();
  const tab = await joinSocket(await crashed.link());
  const suggestion = { ...WHY, line: 5, quote: "Drop the old column.", text: "Wait.", replacement: "Keep it a week." };
  await tab.answer((await nextAsk(tab)).id, comment("c1", WHY), comment("c2", suggestion), REVISE);
  expect((await crashed.result()).split("\n")).toEqual([
    "1 -> Revise",
    'Comment on "Retry three times." (line 3): "Why three?" [#1]',
    'Comment on "Drop the old column." (line 5): "Wait." Replace with: "Keep it a week." [#2]',
    howToReply(1),
  ]);
  const { details } = crashed.records.find(({ type }) => type === "tool_execution_end").result;
  expect(details.comments).toEqual([
    { id: 1, ...WHY },
    { id: 2, ...suggestion },
  ]);

  const second = await nextAsk(tab);
  expect(second.agentMessage).toBe("#2: A week is fine.\n\nLet me edit it.\n\nI've updated the plan.");
  expect(second.looseReplies).toEqual([{ id: 7, text: "Done." }]);
  expect(conversations(second)).toEqual([
    [1, "user: Why three?", "agent: The limit."],
    [2, "user: Wait.", "agent: A week is fine."],
  ]);
  const answer = (text: string) => comment("c1", { ...WHY, line: 5, text });
  tab.edit(second.id, { field: "resolved", of: "c2", value: true }, answer("A first thought"));
  await saved(host, "A first thought");
  crashed.child.kill("SIGKILL");
  await crashed.exited;

  host.turns.push(call(one(GO, { file: "plan.md" })));
  const pi = startRpc(host, { args: ["-c"] });
  const again = await joinSocket(await pi.link(), "again");
  const resumed = await nextAsk(again);
  expect(resumed).toMatchObject({ id: second.id, rounds: second.rounds, resolved: { c2: true } });
  await again.answer(resumed.id, answer("Still too many."), REVISE);
  expect(conversations(await nextAsk(again))).toEqual([
    [1, "user: Why three?", "agent: The limit.", "user: Still too many."],
  ]);
  expect(textOf(host.requests.at(-1).messages.at(-1))).toContain('(line 5): "Still too many." [#1]');
  expect(JSON.stringify(host.sessionEntries())).not.toContain("A first thought");
});

test("an API caller gets the comments on its document, and replies to them", async ({ host }) => {
  writeFileSync(join(host.cwd, "plan.md"), PLAN);
  const pi = startRpc(host, { extensions: [`${ROOT}/extension/index.ts`, fixture("caller")] });
  const ask = (replies?: object[]) =>
    pi.prompt(`/call ${JSON.stringify({ many: [GO], review: { file: "plan.md", replies } })}`);
  ask();
  const tab = await joinSocket(await pi.link());
  await tab.answer((await nextAsk(tab)).id, comment("c1", WHY), REVISE);
  expect((await until(() => host.probed("api")[0])).comments).toEqual([{ id: 1, ...WHY }]);
  ask([{ id: 1, text: "The limit." }]);
  expect(conversations(await nextAsk(tab))).toEqual([[1, "user: Why three?", "agent: The limit."]]);
});

test("an MCP client replies too", async ({ host }) => {
  writeFileSync(join(host.cwd, "plan.md"), PLAN);
  const mcp = await startMcp(host, { forms: true });
  const first = mcp.ask(one(GO, { file: "plan.md" }));
  const tab = await joinSocket((await until(() => mcp.forms[0], "a form", LINK_MS)).message.match(LINK)[0]);
  await tab.answer((await nextAsk(tab)).id, comment("c1", WHY), REVISE);
  expect(await first).toContain(`"Why three?" [#1]\n${howToReply(1)}`);
  const second = mcp.ask(one(GO, { file: "plan.md", replies: [{ comment_id: "#1", reply: "The limit." }] }));
  const ask = await nextAsk(tab);
  expect(conversations(ask)).toEqual([[1, "user: Why three?", "agent: The limit."]]);
  await tab.answer(ask.id, choice({ selected: [0] }));
  expect(await second).toBe("1 -> Approve");
});
