// Opening and closing a tab in Herdr's GUI, whatever its command does. `herdr.spec.ts` has what depends on Pi's line.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { CODE_LINK } from "../support/agents.ts";
import { fakeCommand, startGui, startHerdr } from "../support/herdr.ts";
import { call, until } from "../support/host.ts";
import { startRpc } from "../support/rpc.ts";
import { button, DROP, expect, heading, one, openPage, radio, test } from "../support/test.ts";

test.skip(process.platform === "win32", "The stand-in is a script, and Windows would need an .exe.");
const HERDR_2 = { HC_TERMINAL_ID: "t1" };

async function answerIn(gui, index: number) {
  const page = await until(() => gui.pages[index], `tab ${index}`);
  await radio(page, "No").check();
  await button(page, "Send").click({ noWaitAfter: true });
}

for (const manner of [{}, { remap: true }, { slowClose: true }, { failures: [6] }]) {
  test(`opens beside for each ask, and closes only its own tab: ${JSON.stringify(manner)}`, async ({
    host,
    context,
  }) => {
    const gui = await startGui(host, context, structuredClone(manner));
    const pi = startRpc(host, { env: { ...(await startHerdr(host)).env, ...gui.env } });
    host.turns.push(call(one(DROP)));
    pi.ask(one(DROP));
    await answerIn(gui, 0);
    await answerIn(gui, 1);
    expect(await host.result(1)).toBe("1 -> no");
    expect(gui.calls[0]).toEqual([
      "browser",
      "open",
      expect.stringMatching(CODE_LINK),
      "--beside",
      "--no-focus",
      "--json",
    ]);
    await expect.poll(gui.tabIds).toEqual([1]);
  });
}

for (const [manner, verbs] of [
  [{ shim: true }, ["open", "open"]],
  [{ openedIn: "system_browser" }, ["open"]],
] as const) {
  test(`a page that it cannot close is reused: ${JSON.stringify(manner)}`, async ({ host, context }) => {
    const gui = await startGui(host, context, manner);
    const pi = startRpc(host, { env: { ...HERDR_2, ...gui.env } });
    host.turns.push(call(one(DROP)));
    pi.ask(one({ ...DROP, question: "Really?" }));
    await answerIn(gui, 0);
    await expect(heading(gui.pages[0], "Really?")).toBeVisible();
    await answerIn(gui, 0);
    await pi.idle();
    pi.child.stdin.end();
    await pi.exited;
    expect(gui.verbs()).toEqual(verbs);
  });
}

for (const [name, folder] of [
  ["herdr-gpui", undefined],
  ["sheprd", [".local", "state", "herdr", "gpui", "bin"]],
] as const) {
  test(`it is found as ${name} ${folder ? "in the shim's folder" : "on the PATH"}`, async ({ host }) => {
    const gui = await fakeCommand(host, name, async () => [0, { status: "asked" }]);
    const home = join(host.folder, "home");
    if (folder) cpSync(gui.path, join(home, ...folder, name));
    const pi = startRpc(host, { env: { ...HERDR_2, HOME: home, ...(!folder && gui.env) } });
    pi.ask(one(DROP));
    await pi.link();
    await expect.poll(() => gui.calls[0]?.slice(0, 3)).toEqual(["browser", "open", expect.stringMatching(CODE_LINK)]);
  });
}

for (const failure of [1, 2, 3, 5, 7, "hang"] as const) {
  test(`exit ${failure} leaves the link and the terminal`, async ({ host, context }) => {
    const gui = await startGui(host, context, { failures: [failure] });
    const pi = startRpc(host, { env: { ...HERDR_2, ...gui.env } });
    pi.ask(one(DROP));
    await pi.link();
    await until(() => gui.calls.length, "the command");
    await pi.answer("No");
    expect(await host.result()).toBe("1 -> no");
    // After a time-out a tab may have opened after all, so it looks for one.
    await expect.poll(gui.verbs).toEqual(failure === 7 || failure === "hang" ? ["open", "list"] : ["open"]);
    expect(gui.tabIds()).toEqual([1]);
  });
}

for (const [name, launch] of [
  ["outside Herdr", {}],
  ["with open: never", { env: HERDR_2, settings: { open: "never" } }],
]) {
  test(`nothing opens ${name}`, async ({ host, context, page }) => {
    const gui = await startGui(host, context);
    const { pi } = await openPage(host, page, one(DROP), { ...launch, env: { ...launch.env, ...gui.env } });
    await pi.answer("No");
    await pi.idle();
    expect(gui.calls).toEqual([]);
  });
}
