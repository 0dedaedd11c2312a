// What the user erased or cancelled, and a secret, reach nobody.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PI } from "../scripts/pi.ts";
import { ROOT } from "../scripts/setup.mjs";
import { startHerdr } from "./support/herdr.ts";
import { fixture, until } from "./support/host.ts";
import { startRpc } from "./support/rpc.ts";
import { saved, storedText } from "./support/store.ts";
import { DATABASE, expect, heading, listening, one, test } from "./support/test.ts";
import { KEY, openWizard, startTui } from "./support/tui.ts";
import { forwardPort } from "./support/tunnel.ts";

const SECRET = "sk-Zq7Xw9Vt";
const ERASED = "erased-Jw4";
const UNSENT = "unsent-Kp8";
const TOKEN = { question: "Which token?", type: "secret" };
const fileIn = (result: string): string => JSON.parse(/\(secret in file (".*")\)/.exec(result)[1]);

/** The HTML of `pi --export`, with the session that it holds as base64 decoded. */
function exported(host) {
  const html = join(host.folder, "export.html");
  execFileSync(process.execPath, [PI[host.line], "--export", host.sessionFile(), html], {
    env: host.env,
    cwd: host.cwd,
    stdio: "ignore",
  });
  const text = readFileSync(html, "utf8");
  return text + (text.match(/[A-Za-z0-9+/]{200,}/g) ?? []).map((data) => Buffer.from(data, "base64")).join("\n");
}

test("after every kind of ending, erased, unsent and secret text is in nothing that others see", async ({
  host,
  page,
}) => {
  test.slow();
  const herdr = await startHerdr(host);
  const launch = { extensions: [ROOT, fixture("time-warp")], env: herdr.env, settings: { open: "never" } };
  const argsOf = (round: number) => ({
    questions: [...(round === 2 ? [DATABASE] : [TOKEN]), { question: `Topic${round}?`, id: `q${round}` }],
    timeout: 3_600_000,
  });
  let tui = await openWizard(host, argsOf(0), launch);
  const tunnel = await forwardPort(host, await tui.link());
  await page.goto(tunnel.link);
  const screens = [];
  const storages = [];
  let raw = "";

  const kill = (signal: string) => async () => {
    tui.kill(signal);
    await tui.exited;
    // Nothing can take the wizard off the screen after SIGKILL.
    if (signal !== "SIGKILL") screens.push(tui.screen());
    raw += tui.raw();
    tui = startTui(host, { ...launch, args: ["-c"] });
    await tui.listening();
    await tui.sees(`│ ${UNSENT}`);
    tui.type(KEY.ctrlC);
    await tui.sees(/Cancelled\. Nothing was approved\.(?![\s\S]*Question)/);
  };
  const endings = [
    () => tui.type(KEY.alt("s"), KEY.enter),
    () => tui.type(KEY.ctrlC),
    () => host.warp(3_600_000),
    () => tui.type(KEY.alt("r"), "Why?", KEY.enter),
    kill("SIGKILL"),
    kill("SIGTERM"),
  ];
  for (const [round, end] of endings.entries()) {
    if (round > 0) await tui.askAgain(argsOf(round));
    await tui.listening();
    // An ask with a secret has no timeout.
    await (round === 2 ? tui.sees(/\d left/) : tui.lacks(/\d left/));
    tui.type(round === 2 ? "1" : KEY.paste(SECRET), KEY.enter, KEY.paste(ERASED));
    await saved(host, ERASED);
    tui.type("\x15", KEY.paste(`${UNSENT}${round}`));
    await saved(host, `${UNSENT}${round}`);
    if (round === 1) {
      // The page erases text while it is cut off, and is left with an edit that it cannot deliver.
      await listening(page);
      await page.getByRole("button", { name: /^2 Topic/ }).click();
      await expect(page.getByRole("textbox", { name: "Topic1" })).toHaveValue(`${UNSENT}1`);
      tunnel.cut();
      await expect(page.getByRole("alert")).toBeVisible();
      for (const text of [ERASED, `${UNSENT} on the page`])
        await page.getByRole("textbox", { name: "Topic1" }).fill(text);
      storages.push(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage])));
      expect(storages[0]).toContain("outbox");
    }
    await end();
    if (round < 4) await host.result(round);
    await tui.lacks("enter next");
    screens.push(tui.screen());
    if (round === 1) {
      tunnel.mend();
      await expect(heading(page, "Cancelled elsewhere")).toBeVisible();
      await saved(host, `${UNSENT} on the page`);
    }
  }

  await expect.poll(() => page.evaluate(() => localStorage.length)).toBe(0);
  const published = [
    JSON.stringify([host.requests, herdr.reports]),
    readFileSync(host.sessionFile(), "utf8"),
    exported(host),
  ];
  expect(published[2]).toContain("Topic3");
  for (const text of [...published, ...screens, ...storages]) expect(text).not.toMatch(/Zq7Xw9Vt|erased-|unsent-/);
  expect(storedText(host)).not.toMatch(/Zq7Xw9Vt|erased-/);
  for (const round of [0, 2, 3, 4, 5]) expect(storedText(host)).toContain(`${UNSENT}${round}`);
  expect(raw + tui.raw()).not.toContain(SECRET);
});

test("a secret that a command prints is masked, and a killed Pi's file goes at the next start", async ({ host }) => {
  const turn = {};
  const command = { name: "bash", args: {} };
  const wait = new Promise((resolve) => Object.assign(turn, { resolve }));
  const tui = await openWizard(host, one(TOKEN));
  host.turns.push({ calls: [command], wait });
  tui.type(KEY.paste(SECRET), KEY.enter);
  const file = fileIn(await host.result());
  // The command waits, so that Pi draws its output while it is still running.
  const script = `const { existsSync, readFileSync } = require("node:fs");
    console.log("TOKEN=" + readFileSync(${JSON.stringify(file)}, "utf8") + " is set");
    setInterval(() => existsSync("go") && process.exit(), 20);`;
  writeFileSync(join(host.cwd, "deploy.cjs"), script);
  command.args = { command: "node deploy.cjs" };
  turn.resolve();
  await tui.sees("TOKEN=[secret hidden] is set");
  writeFileSync(join(host.cwd, "go"), "");
  expect(await host.result(1)).toContain("TOKEN=[secret hidden] is set");
  await tui.sees("Understood.");
  expect(JSON.stringify([host.requests, host.sessionEntries(), tui.raw()])).not.toContain(SECRET);

  tui.type("!node deploy.cjs", KEY.enter);
  await until(() => host.sessionEntries().some(({ message }) => message?.role === "bashExecution"));
  const before = host.requests.length;
  tui.type("Go on.", KEY.enter);
  const request = JSON.stringify(await until(() => host.requests[before]));
  expect([request.match(/TOKEN=\[secret hidden\]/g).length, request.includes(SECRET)]).toEqual([2, false]);

  tui.kill("SIGKILL");
  await tui.exited;
  expect(existsSync(file)).toBe(true);
  startRpc(host);
  await until(() => !existsSync(file), "the secret's file to be removed");
});
