// Herdr's sidebar, its GUI pane and the relay, against stand-ins.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../scripts/setup.mjs";
import { listedAgents, rows } from "./support/agents.ts";
import { startGui, startHerdr } from "./support/herdr.ts";
import { fixture, until } from "./support/host.ts";
import { startRpc } from "./support/rpc.ts";
import { button, DATABASE, DROP, expect, listening, NOTES, one, openPage, test, visit } from "./support/test.ts";
import { KEY, openWizard } from "./support/tui.ts";

test("the sidebar follows progress on any surface, refreshes, and is cleared", async ({ host, page }) => {
  const herdr = await startHerdr(host);
  const long = { question: `Tab\there \x1b[31m${"語".repeat(100)}\nmore` };
  const { pi } = await openPage(host, page, { questions: [DATABASE, DROP, long] }, { env: herdr.env });
  await expect.poll(herdr.sidebar).toEqual({ ask: "❓ Which database?", ask_count: "+2" });
  await pi.answer("SQLite");
  await expect.poll(herdr.sidebar).toEqual({ ask: "❓ Drop the users table?", ask_count: "+1" });
  await page.getByRole("button", { name: "2 Drop" }).click();
  await button(page, "Skip").click();
  await expect.poll(herdr.sidebar).toEqual({ ask: expect.stringMatching(/^❓ Tab here 語+…$/) });
  const reported = herdr.reports.length;
  await until(() => herdr.reports.length > reported, "a refresh");
  expect(herdr.reports.at(-1).ttl_ms).toBeLessThanOrEqual(30_000);
  pi.child.kill("SIGTERM");
  await until(() => herdr.reports.at(-1).tokens.ask === null, "the tokens to be cleared");
  expect(herdr.sidebar()).toEqual({});
  expect(herdr.methods).not.toContain("pane.report_agent");
  expect(herdr.violations).toEqual([]);
});

for (const manner of ["missing", "silent", "refusing"] as const) {
  test(`a ${manner} Herdr changes nothing and prints nothing`, async ({ host }) => {
    const { env } = await startHerdr(host, manner === "missing" ? "normal" : manner);
    const pi = startRpc(host, {
      env: { ...env, ...(manner === "missing" && { HERDR_SOCKET_PATH: join(host.folder, "none") }) },
    });
    pi.ask(one(DROP));
    await pi.link();
    await pi.answer("No");
    expect(await host.result()).toBe("1 -> no");
    expect(pi.notices()).toHaveLength(1);
    expect(pi.stderr()).toBe("");
  });
}

test.describe("the GUI pane", () => {
  test.skip(process.platform === "win32", "The stand-in is a script, and Windows would need an .exe.");
  const HERDR_2 = { HC_TERMINAL_ID: "t1" };

  test("a page that the user asks for takes the focus, in the pane's current workspace", async ({ host, context }) => {
    const herdr = await startHerdr(host);
    const gui = await startGui(host, context, { older: true });
    const tui = await openWizard(host, one(DROP), { env: { ...herdr.env, ...gui.env } });
    const page = await until(() => gui.pages[0]);
    await listening(page);
    // Its link opens this agent alone.
    await expect(page.getByRole("navigation", { name: "Waiting" })).toHaveCount(0);
    tui.type(KEY.alt("o"));
    const open = ["browser", "open", page.url(), "--beside"];
    await expect
      .poll(() => gui.calls)
      .toEqual([
        [...open, "--no-focus", "--json"],
        [...open, "--focus", "--json"],
        [...open, "--json"],
      ]);
    expect(gui.workspaces).toEqual(["w2", "w2", "w2"]);
    tui.kill("SIGHUP");
    await tui.exited;
    await expect.poll(gui.tabIds).toEqual([1]);
  });

  test("nothing opens while a tab sees the agent, which names its pane and leads there", async ({
    host,
    context,
    page,
  }) => {
    const herdr = await startHerdr(host, "normal", 200);
    const gui = await startGui(host, context);
    await visit(page, await (await openWizard(host, one(NOTES))).link());
    const pi = startRpc(host, { project: "shop", env: { ...herdr.env, ...gui.env } });
    const agent = listedAgents(page).filter({ hasText: "shop" });
    await expect(button(page, "Go to terminal")).toHaveCount(0);
    pi.askAs(one(DROP));
    await expect(agent).toContainText("Shop › 3");
    herdr.labels.w2 = "Renamed";
    pi.askAs(one(DATABASE));
    await pi.answer("No");
    await expect(agent).toContainText("Renamed › 3");
    await rows(page).getByText("Which database?").click();
    await button(page, "Go to terminal").click();
    await expect.poll(() => gui.calls).toEqual([["app", "focus", "--json"]]);
    expect(herdr.methods).toContain("pane.focus");
    expect(herdr.violations).toEqual([]);
  });

  test.describe("in Herdr 2", () => {
    for (const [name, leave, commandMs] of [
      ["a new session starts", (pi) => pi.send({ type: "new_session" })],
      ["Pi quits, though that takes longer than Pi waits", (pi) => pi.child.kill("SIGTERM"), 2000],
    ] as const) {
      test(`the tab is closed when ${name}`, async ({ host, context }) => {
        const gui = await startGui(host, context, { commandMs });
        const pi = startRpc(host, { env: { ...HERDR_2, ...gui.env } });
        pi.ask(one(DROP));
        await listening(await until(() => gui.pages[0]));
        leave(pi);
        await expect.poll(gui.tabIds).toEqual([1]);
      });
    }
  });
});

test.describe("the relay", () => {
  const RELAY = { extensions: [join(ROOT, "extension", "relay.ts"), fixture("caller")] };
  const rpiv = (...states: boolean[]) =>
    `/probe-emit ${JSON.stringify(states.map((active) => ["rpiv:ask-user:blocked", { active }]))}`;

  test("shows another extension's dialog as blocked, where Pi reports dialogs", async ({ host }) => {
    const pi = startRpc(host, RELAY);
    const done = pi.request({ type: "prompt", message: '/dialog ["select", "Deploy\u200bnow?"]' });
    await pi.answer("OK");
    await done;
    const pair = [{ active: true, label: "Waiting for your answer: Deploy now?" }, { active: false }];
    await expect.poll(() => host.probed("blocked")).toEqual(host.line === "old" ? [] : pair);
  });

  test("labels every kind of dialog, and skips one whose end overtakes its start", async ({ host }) => {
    test.skip(host.line === "old", "The old Pi reports no dialogs.");
    const pi = startRpc(host, { extensions: [fixture("slow-start"), ...RELAY.extensions] });
    for (const [kind, title] of [
      ["select", "Overtaken"],
      ["confirm", "Two\nlines"],
      ["input", "語".repeat(100)],
      ["editor", ""],
    ]) {
      const done = pi.request({ type: "prompt", message: `/dialog ${JSON.stringify([kind, title])}` });
      (await pi.dialog()).dismiss();
      await done;
    }
    const pair = (title) => [{ active: true, label: `Waiting for your answer: ${title}` }, { active: false }];
    await expect
      .poll(() => host.probed("blocked"))
      .toEqual(["Two lines", "語".repeat(80), "editor dialog"].flatMap(pair));
  });

  test("counts an rpiv questionnaire once, and ends balanced at a reload", async ({ host }) => {
    const pi = startRpc(host, RELAY);
    await pi.request({ type: "prompt", message: rpiv(false, true, true, false, false, true) });
    expect(host.blocked()).toEqual([true, false, true]);
    await pi.request({ type: "prompt", message: "/probe-reload" });
    await pi.request({ type: "prompt", message: rpiv(false, true, false) });
    expect(host.blocked()).toEqual([true, false, true, false, true, false]);
  });

  test("can be switched off alone", async ({ host }) => {
    const packages = [{ source: ROOT, extensions: ["!extension/relay.ts"] }];
    writeFileSync(join(host.home, "settings.json"), JSON.stringify({ packages }));
    const pi = startRpc(host, { extensions: [] });
    await pi.request({ type: "prompt", message: rpiv(true, false) });
    pi.ask(one(NOTES));
    await pi.answer("no");
    await pi.idle();
    expect(host.blocked()).toEqual([true, false]);
  });

  test("passes over the tool's own dialog", async ({ host }) => {
    const pi = startRpc(host);
    pi.ask(one(NOTES));
    await pi.answer("no");
    await pi.idle();
    expect(host.blocked()).toEqual([true, false]);
  });
});
