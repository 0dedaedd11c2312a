import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/setup.mjs";
import { rows } from "../support/agents.ts";
import { LINK, until } from "../support/host.ts";
import { comment, select, send } from "../support/reading.ts";
import { button, DROP, expect, listening, press, test, visit } from "../support/test.ts";
import { KEY, startTerminal } from "../support/tui.ts";

function attempt(call) {
  try {
    return call();
  } catch {
    return false;
  }
}

const START = [join(ROOT, "scripts", "run.mjs"), "start"];

// The demo rebuilds `dist` if a source is newer. While it does, the tests beside it have no page.
const builtAt = () => statSync(join(ROOT, "dist", "page", "index.html")).mtimeMs;
let builtBefore: number;
test.beforeEach(() => {
  builtBefore = builtAt();
});
test.afterEach(() =>
  expect(builtAt(), "the demo rebuilt the page: did a source change during the run?").toBe(builtBefore),
);

test("in a terminal, the page takes all four types and Pi shows the answers", async ({ host, page }) => {
  const before = readdirSync(host.home);
  const tui = startTerminal(host, { args: START, cwd: ROOT, env: host.env }, 100, 50);
  await visit(page, await tui.link());
  await press(page, "1", "Enter", "1", "3", "Enter", "1", "Enter", "ArrowRight", ..."-api", "Enter", "Enter");
  await tui.sees(
    /I received:[\s\S]*1 -> SQLite\s+2 -> \["Sign-in","Waiting lists"\]\s+3 -> yes\s+4 -> "crux-booking-api"[\s\S]*Ctrl\+D/,
  );
  tui.type("later", KEY.enter);
  await tui.sees("I have done the rest of the work.");
  await page.getByRole("radio", { name: "Six years" }).click();
  await page.getByRole("button", { name: /^Send(:|$)/ }).click();
  await tui.sees(/I received:[\s\S]*Late answer[\s\S]*": Six years[\s\S]*Ctrl\+D/);
  tui.type("designs", KEY.enter);
  await page.getByText("A job queue").click();
  await expect(page.getByRole("img", { name: "Requests pass" })).toBeVisible();
  tui.type(KEY.ctrlC);
  await tui.sees(/Cancelled by the user[\s\S]*Ctrl\+D/);
  tui.type("\x04");
  expect((await tui.exited).exitCode).toBe(0);
  expect(readdirSync(host.home)).toEqual(before);
});

test("it plays three rounds of a plan, and reviews the changes of a scratch repository", async ({ host, page }) => {
  const statuses = page.locator(".thread-status");
  const tui = startTerminal(host, { args: START, cwd: ROOT, env: host.env }, 100, 50);
  await visit(page, await tui.link());
  tui.type(KEY.ctrlC);
  await tui.sees(/Cancelled by the user[\s\S]*Ctrl\+D/);
  tui.type("plan", KEY.enter);
  await expect(page.getByText("Write to both places")).toBeVisible();
  await listening(page);
  await comment(page, "Why not a view?", "a way back");
  await select(page, "for a day");
  await button(page, "Suggest").click();
  await page.getByRole("textbox", { name: "Suggested lines" }).fill("4. Compare both for a week.");
  await comment(page, "Move these too.", "Credit notes");
  await send(page, "Revise");
  await expect(statuses).toHaveText([
    "Not changed, and the agent replied",
    "Changed, and the agent replied",
    "Not changed, and no reply",
  ]);
  await listening(page);
  await button(page, "Clean").click();
  await expect(page.locator(".document-body")).toContainText(/both for a week\.[\s\S]*Rolling back/, {
    useInnerText: true,
  });
  await button(page, "Resolve").nth(1).click();
  await button(page, "Send again").last().click();
  await send(page, "Revise");
  await expect(statuses).toHaveText(["Not changed, and the agent replied", "Not changed, and the agent replied"]);
  await page.screenshot({ path: test.info().outputPath("third-round.png"), fullPage: true });
  await send(page, "Approve");
  await tui.sees(/1 -> Approve[\s\S]*Ctrl\+D/);

  tui.type("changes", KEY.enter);
  await page.locator(".diff-tree").getByText("backfill.ts").click();
  await page.locator(".diff-row", { hasText: "const MAX_LAG_MS" }).locator(".diff-numbers").click();
  await button(page, "Suggest").click();
  await page.getByRole("textbox", { name: "Suggested lines" }).fill("const MAX_LAG_MS = 500;");
  await send(page, "Revise");
  await expect(statuses).toHaveText(["Changed, and the agent replied"]);
  await expect(page.getByText("1 file changed since your last review")).toBeVisible();
  await send(page, "Commit");
  await tui.sees(/1 -> Commit[\s\S]*Ctrl\+D/);
  tui.type("\x04");
  expect((await tui.exited).exitCode).toBe(0);
});

test("with no terminal, it asks a file's questions, and prints the link and the result", async ({ host, page }) => {
  writeFileSync(join(host.cwd, "mine.json"), `\ufeff${JSON.stringify([DROP])}`);
  const demo = spawn(process.execPath, [...START, "mine.json"], {
    cwd: host.cwd,
    env: host.env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  host.stops.push(() => demo.kill());
  let output = "";
  demo.stdout.on("data", (data) => {
    output += data;
  });
  const exited = once(demo, "close");
  await visit(page, await until(() => output.match(LINK)?.[0]));
  await press(page, "2", "Enter");
  expect((await exited)[0]).toBe(0);
  expect(output).toContain("I received:\n1 -> no");
});

test("--agents adds agents that ask in the same tab, and leaves no process behind", async ({ host, page }) => {
  test.skip(process.platform !== "linux", "It looks for processes in /proc.");
  const mark = `DEMO_MARK=${host.folder}`;
  const running = () =>
    readdirSync("/proc").filter((pid) => attempt(() => readFileSync(`/proc/${pid}/environ`, "utf8").includes(mark)));
  const env = { ...host.env, DEMO_MARK: host.folder };
  const tui = startTerminal(host, { args: [...START, "--agents", "3"], cwd: ROOT, env }, 100, 50);
  await visit(page, await tui.link());
  await expect(rows(page)).toHaveCount(4);
  // The demo, four agents and the server.
  expect(running().length).toBeGreaterThanOrEqual(6);
  tui.type(KEY.ctrlC);
  await tui.sees(/Cancelled by the user[\s\S]*Ctrl\+D/);
  tui.type("\x04");
  await tui.exited;
  await expect.poll(running).toEqual([]);
});
