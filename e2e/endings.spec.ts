// Every way out of an ask, and what it leaves behind.
import { ROOT } from "../scripts/setup.mjs";
import { startHerdr } from "./support/herdr.ts";
import { call, fixture, until } from "./support/host.ts";
import { startRpc } from "./support/rpc.ts";
import { choice, isServing, joinSocket } from "./support/socket.ts";
import { DATABASE, DROP, expect, NOTES, one, test } from "./support/test.ts";
import { askInTui, KEY, openWizard } from "./support/tui.ts";

/** Leaves out the relay, so that every `herdr:blocked` event is the tool's own. */
const TOOL_ONLY = { extensions: [`${ROOT}/extension/index.ts`] };

const WITH_CLOCK = { extensions: [...TOOL_ONLY.extensions, fixture("time-warp")] };
const HOUR = 3_600_000;

const WAYS_OUT = {
  answer: [(pi) => pi.answer("Yes"), "answered"],
  cancel: [(pi) => pi.answer(null), "cancelled"],
  "a timeout and a later cancel": [(pi, host) => host.warp(HOUR).then(() => pi.answer("Cancel")), "timed_out"],
  abort: [(pi) => pi.send({ type: "abort" }), "aborted"],
  "a new session": [(pi) => pi.send({ type: "new_session" })],
  "the end of input": [(pi) => pi.child.stdin.end()],
  SIGTERM: [(pi) => pi.child.kill("SIGTERM")],
};

for (const [name, [leave, status]] of Object.entries(WAYS_OUT)) {
  test(`RPC: after ${name}, nothing is blocked or listening, and Pi exits`, async ({ host }) => {
    const pi = startRpc(host, WITH_CLOCK);
    pi.ask(one(DROP, { timeout: HOUR }));
    const link = await pi.link();
    await leave(pi, host);
    await expect.poll(host.blocked).toEqual([true, false]);
    await expect.poll(() => isServing(link)).toBe(false);
    if (status) {
      const { result } = await until(() => pi.records.find(({ type }) => type === "tool_execution_end"));
      expect(result.details.status).toBe(status);
    }
    pi.child.stdin.end();
    await pi.exited;
    expect(host.blocked()).toEqual([true, false]);
    expect(pi.stderr()).toBe("");
  });
}

test("RPC: a client that never names an option gets an error, not an answer", async ({ host }) => {
  const pi = startRpc(host, TOOL_ONLY);
  pi.ask(one(DROP));
  for (let reply = 0; reply < 21; reply++) (await pi.dialog()).reply("whatever");
  expect(await host.result()).toContain("could not be shown");
  expect(host.blocked()).toEqual([true, false]);
});

for (const terminal of ["wizard", "dialogs"]) {
  test(`TUI ${terminal}: SIGTERM ends Pi, with a page connected and frozen`, async ({ host }) => {
    const tui = askInTui(host, one(DROP), { ...TOOL_ONLY, settings: { terminal } });
    const page = await joinSocket(await tui.link());
    await page.next("ask");
    page.socket.pause();
    tui.kill("SIGTERM");
    await tui.exited;
    expect(host.blocked()).toEqual([true, false]);
  });

  test(`TUI ${terminal}: a timeout closes it and gives the editor back`, async ({ host }) => {
    const tui = askInTui(host, one(DROP, { timeout: 2000 }), { ...TOOL_ONLY, settings: { terminal } });
    expect(await host.result()).toBe(
      "Timed out before the user sent an answer. Nothing was approved.\nThe timeout was 2 s: its unit is milliseconds.",
    );
    await tui.sees("Understood.");
    await tui.lacks(/Yes|127\.0\.0\.1/);
    tui.type("\x04");
    expect((await tui.exited).exitCode).toBe(0);
    expect(host.blocked()).toEqual([true, false]);
  });

  test(`TUI ${terminal}: a new session closes it`, async ({ host }) => {
    // The ask has the keyboard, so the command comes from an extension.
    const extensions = [...TOOL_ONLY.extensions, fixture("caller")];
    const tui = askInTui(host, one(DROP), { extensions, settings: { terminal }, args: ["/new-when-blocked"] });
    await expect.poll(host.blocked).toEqual([true, false]);
    await until(() => host.probed("started").length === 2);
    await tui.lacks(/Yes|127\.0\.0\.1/);
    tui.type("typing works");
    await tui.sees("typing works");
  });
}

test("a timeout waits 30 s after the last key, and keeps an approval and half-written text from the model", async ({
  host,
  page,
}) => {
  const tui = await openWizard(host, { questions: [DROP, NOTES], timeout: HOUR }, WITH_CLOCK);
  await page.goto(await tui.link());
  await expect(page.getByRole("timer")).toHaveText(/(1:00:00|59:\d\d) left/);
  await host.warp(HOUR - 1000);
  tui.type("1", KEY.enter, "half a thou");
  await tui.sees("0:30 left");
  await expect(page.getByRole("timer")).toHaveText(/0:(30|[12]\d) left/);
  await host.warp(29_000);
  await tui.sees("0:01 left");
  await host.warp(1000);
  await expect(page.getByText("Pi went on without an answer.")).toBeVisible();
  await page.getByRole("button", { name: "Next", exact: true }).click();
  await expect(page.getByRole("textbox")).toHaveValue(/half a thou/);
  expect(await host.result()).toBe("Timed out before the user sent an answer. Nothing was approved.");

  await tui.sees("1 open ask");
  await tui.askAgain({ questions: [DROP, NOTES] });
  await tui.listening();
  await tui.sees("○ Yes");
  tui.type(KEY.tab);
  await tui.sees("│ half a thou");
});

test("200 asks in a row leak no socket, timer or listener", async ({ host }) => {
  test.slow();
  const herdr = await startHerdr(host);
  const pi = startRpc(host, { extensions: [...TOOL_ONLY.extensions, fixture("count-timers")], env: herdr.env });
  async function askTimes(times: number) {
    const before = host.results().length;
    host.turns.push(...Array(times).fill(call(one(DATABASE, { timeout: 600_000 }))));
    pi.prompt();
    for (let turn = 0; turn < times; turn++) {
      const link = await pi.link();
      if (turn % 2) {
        await pi.answer("SQLite");
        continue;
      }
      await pi.dialog();
      const page = await joinSocket(link);
      const { ask } = await page.next("ask");
      page.edit(ask.id, choice({ selected: [1] }));
      await page.answer(ask.id, choice({ selected: [0] }));
      await page.next("ended");
      page.socket.terminate();
    }
    await host.result(before + times - 1);
  }
  async function resources() {
    await pi.request({ type: "prompt", message: "/probe-resources" });
    return host.probed("resources").at(-1);
  }
  await askTimes(2);
  await expect.poll(async () => (await resources()).timers).toBe(0);
  const { sockets, listeners } = await resources();
  await askTimes(200);
  expect(host.results()).toEqual(Array(202).fill("1 -> SQLite"));
  await expect.poll(async () => (await resources()).timers).toBe(0);
  await expect.poll(async () => (await resources()).sockets).toBeLessThanOrEqual(sockets);
  expect((await resources()).listeners).toBe(listeners);
  expect(host.blocked()).toEqual(Array(202).fill([true, false]).flat());
  expect(pi.stderr()).toBe("");
});
