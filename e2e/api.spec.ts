// The public API, called from a second extension.
import { execFileSync } from "node:child_process";
import { ROOT } from "../scripts/setup.mjs";
import { startHerdr } from "./support/herdr.ts";
import { fixture, until } from "./support/host.ts";
import { startRpc } from "./support/rpc.ts";
import { button, DATABASE, DROP, expect, FEATURES, heading, NOTES, one, radio, test, visit } from "./support/test.ts";

const WITH = [`${ROOT}/extension/index.ts`, fixture("caller")];
const command = (request: object) => `/call ${JSON.stringify(request)}`;
const returned = (host, index = 0) => until(() => host.probed("api")[index], "the API to return");

test("it shares the tool's queue, tab and Herdr reporting", async ({ host, page }) => {
  const herdr = await startHerdr(host);
  const pi = startRpc(host, { extensions: WITH, env: herdr.env });
  pi.ask(one(DROP));
  await visit(page, await pi.link());
  pi.prompt(command({ one: { question: "Which region?", options: [{ label: "Europe", value: "eu" }, "Asia"] } }));
  await pi.request({ type: "get_state" });
  await expect(heading(page, DROP.question)).toBeVisible();
  await pi.answer("No");
  await expect.poll(herdr.sidebar).toEqual({ ask: "❓ Which region?" });
  await radio(page, "Europe Recommended").check();
  await button(page, "Send").click();
  expect(await returned(host)).toMatchObject({ status: "answered", cancelled: false, answer: "eu" });
  expect(host.blocked()).toEqual([true, false, true, false]);
});

test("it works without the extension, and answer is null unless answered", async ({ host }) => {
  const pi = startRpc(host, { extensions: [fixture("caller")] });
  const advised = { question: "Which?", options: ["A", { label: "B", recommended: true }] };
  const runs = [
    [FEATURES, ["Search", "Done"], { status: "answered", answer: ["Search"] }],
    [advised, ["You decide"], { status: "answered", answer: null, details: { state: "delegated" } }],
    [DROP, [null], { status: "cancelled", cancelled: true, answer: null }],
  ];
  for (const [index, [question, replies, result]] of runs.entries()) {
    pi.prompt(command({ one: question }));
    await pi.answer(...replies);
    expect(await returned(host, index)).toMatchObject(result);
  }
  expect(pi.dialogs()[2].options.slice(1, 3)).toEqual(["A", "B (Recommended)"]);
});

test("a ranking comes back in its order, and a secret as its value, which is stored nowhere", async ({ host }) => {
  const pi = startRpc(host, { extensions: WITH });
  pi.prompt(command({ one: { ...DATABASE, type: "rank" } }));
  await pi.answer("Postgres", "SQLite", "Done");
  expect(await returned(host)).toMatchObject({ answer: ["Postgres", "SQLite"], details: { ranked: true } });
  pi.prompt(command({ one: { question: "Which token?", type: "secret" } }));
  await pi.answer("Type it here", "sk-Zq7Xw9Vt");
  expect(await returned(host, 1)).toMatchObject({ answer: "sk-Zq7Xw9Vt", details: { secret: true } });
  expect(JSON.stringify([host.sessionEntries(), pi.records])).not.toContain("sk-Zq7Xw9Vt");
});

for (const status of ["cancelled", "aborted"]) {
  test(`askQuestions keeps what was completed before it was ${status}`, async ({ host }) => {
    const pi = startRpc(host, { extensions: WITH });
    pi.prompt(command({ many: [DATABASE, FEATURES, NOTES] }));
    await pi.answer("Postgres", "Auth");
    if (status === "cancelled") await pi.answer("Cancel", "Cancel the");
    else await pi.dialog().then(() => pi.prompt("/call-abort"));
    expect(await returned(host)).toEqual({
      status,
      cancelled: true,
      answers: [expect.objectContaining({ id: "1", values: ["Postgres"] })],
    });
  });
}

test("invalid input, a failing dialog and no UI come back in error", async ({ host }) => {
  const pi = startRpc(host, { extensions: WITH });
  for (const request of [{ many: [DROP, { question: "" }] }, { one: null }])
    await pi.request({ type: "prompt", message: command(request) });
  expect([...pi.dialogs(), ...host.blocked()]).toEqual([]);
  await pi.request({ type: "prompt", message: command({ one: DROP, broken: true }) });
  const { args, cwd, env } = host.command({ extensions: WITH, args: ["-p", command({ one: DROP })] });
  execFileSync(process.execPath, args, { cwd, env, input: "" });
  expect(host.probed("api")).toMatchObject([
    { status: "error", answers: [], error: expect.stringContaining("questions[1].question is blank") },
    { status: "error", answer: null, error: expect.stringContaining("questions is empty") },
    { status: "error", answer: null, error: expect.stringContaining("no dialogs today") },
    { status: "unavailable", answer: null, error: expect.stringContaining("no UI") },
  ]);
  expect(host.blocked()).toEqual([true, false]);
});

test("a reload aborts a waiting call, and the next call finds the new extension", async ({ host }) => {
  const pi = startRpc(host, { extensions: WITH });
  pi.prompt(command({ one: DROP }));
  await pi.dialog();
  await pi.request({ type: "prompt", message: "/probe-reload" });
  expect(await returned(host)).toMatchObject({ status: "aborted", answer: null });
  pi.prompt(command({ one: DROP }));
  await pi.answer("No");
  expect(await returned(host, 1)).toMatchObject({ answer: "no" });
  expect(host.blocked()).toEqual([true, false, true, false]);
});
