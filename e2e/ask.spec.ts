// The main job: the model asks, the user answers on the page, the model is told.
import { execFile } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../scripts/setup.mjs";
import { call, fixture, until } from "./support/host.ts";
import { startRpc } from "./support/rpc.ts";
import {
  button,
  checkbox,
  DATABASE,
  DROP,
  expect,
  FOUR,
  heading,
  NOTES,
  one,
  openPage,
  radio,
  test,
} from "./support/test.ts";

test("all four types are answered on the page", { tag: "@smoke" }, async ({ host, page }) => {
  const { pi, link } = await openPage(host, page, FOUR);
  expect(host.probed("blocked")[0]).toEqual({ active: true, label: "Waiting for your answer: Which database?" });
  await expect(page.getByRole("radio", { checked: true })).toHaveCount(0);

  await radio(page, "Postgres").check();
  await button(page, "Next").click();
  await checkbox(page, "Auth").check();
  await button(page, "Back").click();
  await expect(radio(page, "Postgres")).toBeChecked();
  await button(page, "Next").click();
  await checkbox(page, "Other").check();
  await page.getByRole("textbox").fill("SSO");
  await button(page, "Next").click();
  await expect(button(page, "You decide")).toHaveCount(0);
  await radio(page, "Yes").check();
  await button(page, "Next").click();
  await page.getByRole("textbox").fill("Must run offline.\nNo telemetry.");
  await button(page, "Next").click();
  await expect(page.getByText("Auth, SSO")).toBeVisible();
  expect(host.results()).toEqual([]);
  await button(page, "Send").click();

  await expect(heading(page, "Delivered")).toBeVisible();
  expect(await host.result()).toBe(
    '1 -> Postgres\n2 -> ["Auth"] (custom) "SSO"\n3 -> yes\n4 -> "Must run offline.\\nNo telemetry."',
  );
  await pi.idle();
  expect(pi.notices()).toContain("Answered on the page.");
  const token = link.split("#")[1];
  const elsewhere = [
    host.requests,
    host.sessionEntries(),
    host.probed("blocked"),
    pi.records.filter(({ method }) => method !== "notify"),
  ];
  expect(JSON.stringify(elsewhere)).not.toContain(token);
  expect(pi.stderr()).toBe("");
});

test("the tool costs a request at most 2,500 characters, and its schema is plain", async ({ host }) => {
  for (const extensions of [[], [ROOT]]) {
    const pi = startRpc(host, { extensions });
    pi.prompt();
    await pi.idle();
  }
  const [without, withTool] = host.requests.map((request) => JSON.stringify(request).length);
  expect(withTool - without).toBeLessThanOrEqual(2500);
  const tool = host.requests[1].tools.find((offered) => offered.function.name === "ask_user");
  expect(JSON.stringify(tool)).not.toMatch(/anyOf|oneOf|"const"/);
});

test("a repaired call keeps its ids and values in the stored details", async ({ host }) => {
  const pi = startRpc(host);
  pi.ask({ id: "day", prompt: "Which day?", choices: '[{"value":"mon","title":"Monday"}]', timeout: null });
  await pi.answer("Monday");
  expect(await host.result()).toBe("1 -> Monday");
  await pi.idle();
  expect(host.sessionEntries().find(({ message }) => message?.role === "toolResult").message.details).toEqual({
    version: 1,
    status: "answered",
    ask: expect.any(String),
    answers: [
      { id: "day", question: "Which day?", type: "select", state: "answered", values: ["mon"], labels: ["Monday"] },
    ],
  });
});

test("an invalid call is refused before anything is shown", async ({ host }) => {
  const pi = startRpc(host);
  pi.ask({ questions: [DROP, { question: " " }], context: "x".repeat(5000) });
  expect(await host.result()).toBe("questions[1].question is blank. Put the text of the question there.");
  expect([...pi.dialogs(), ...pi.notices(), ...host.blocked()]).toEqual([]);
});

for (const [finish, cause] of [
  ["length", /token limit/],
  ["tool_calls", /stop before their end/],
] as const) {
  test(`a call that is cut off anywhere, and finishes with "${finish}", is refused with the cause`, async ({
    host,
  }) => {
    const args = one({ question: "Delete everything except the backups?" });
    const { length } = JSON.stringify(args);
    const pi = startRpc(host);
    for (const [index, cutOff] of [24, length - 5, length - 15].entries()) {
      host.turns.push({ ...call(args), cutOff, finish });
      pi.prompt();
      await pi.idle(index + 1);
      const ended = pi.records.filter(({ type }) => type === "tool_execution_end")[index];
      expect(ended.isError).toBe(true);
      expect(ended.result.content[0].text).toMatch(cause);
    }
    expect([...pi.dialogs(), ...host.blocked()]).toEqual([]);
  });
}

test("text in unknown fields is shown, and results keep the model's own numbers", async ({ host }) => {
  const pi = startRpc(host);
  const change = {
    question: "Accept?",
    content: { source: "- rate = 5\n+ rate = 50", lang: "diff" },
    options: ["Accept", "Reject"],
  };
  pi.ask({ questions: [{ type: "info", question: "It faces north." }, change] });
  await pi.answer("Reject");
  expect(pi.dialogs()[0].title).toMatch(/It faces north\.[\s\S]*\+ rate = 50/);
  expect(await host.result()).toBe("2 -> Reject");
});

test("a call after the ask is blocked, and further asks run in order", async ({ host }) => {
  const write = (path: string) => ({ name: "write", args: { path, content: "x" } });
  host.turns.push({ calls: [write("before"), ...call(one(DROP)).calls, write("after"), ...call(one(DATABASE)).calls] });
  host.turns.push({ calls: [write("again")] });
  const pi = startRpc(host);
  pi.prompt();
  await pi.answer("No", "SQLite");
  await pi.idle();
  expect(host.results().slice(1, 4)).toEqual([
    "1 -> no",
    expect.stringContaining("issue it again if it still applies"),
    "1 -> SQLite",
  ]);
  expect(["before", "after", "again"].map((name) => existsSync(join(host.cwd, name)))).toEqual([true, false, true]);
});

for (const mode of [["-p"], ["--mode", "json", "-p"]]) {
  test(`${mode.join(" ")} has no user, and never blocks`, async ({ host }) => {
    host.turns.push(call(one(DROP)));
    const { args, cwd, env } = host.command({ args: [...mode, "Ask me."] });
    const error = await new Promise((resolve) => execFile(process.execPath, args, { cwd, env }, resolve).stdin.end());
    expect(error).toBeNull();
    expect(await host.result()).toMatch(/^No user available.*Nothing was approved/);
    expect(host.blocked()).toEqual([]);
  });
}

async function expectOneNoticeAndDialogs(host, launch, notice: RegExp) {
  const pi = startRpc(host, launch);
  for (const turn of [1, 2]) {
    pi.ask(one(NOTES));
    await until(() => pi.notices().length, "a notice");
    await pi.answer("fine");
    await pi.idle(turn);
  }
  expect(host.results()).toEqual(['1 -> "fine"', '1 -> "fine"']);
  expect(pi.notices()).toEqual([expect.stringMatching(notice)]);
  expect(pi.stderr()).toBe("");
}

test("with no built page, there is one notice and the dialogs", async ({ host }) => {
  const copy = join(host.folder, "unbuilt");
  for (const name of ["package.json", "extension", "server", "shared"])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  const launch = { extensions: [copy], env: { NODE_PATH: join(ROOT, "node_modules") } };
  await expectOneNoticeAndDialogs(host, launch, /No page, so answer in the terminal: the page is not built/);
});

test("a server that cannot listen gives one notice, and the dialogs", async ({ host }) => {
  const launch = { extensions: [ROOT, fixture("no-listen")] };
  await expectOneNoticeAndDialogs(host, launch, /No page, so answer in the terminal: listen EPERM/);
});
