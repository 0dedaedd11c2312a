// Installed outside the checkout, it asks and is answered on the page.

import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../scripts/setup.mjs";
import { fixture } from "./support/host.ts";
import { pi, repositoryOf, run, serveRepository } from "./support/install.ts";
import { button, DROP, expect, one, openPage, radio, test } from "./support/test.ts";
import { startTerminal } from "./support/tui.ts";

test.describe.configure({ mode: "default", timeout: 400_000 });

async function expectItWorks(host, page, launch = {}) {
  const opened = await openPage(host, page, one(DROP, { context: "**Bold**" }), { extensions: [], ...launch });
  await expect(page.locator("main strong")).toHaveText("Bold");
  await radio(page, "No").check();
  await button(page, "Send").click();
  await opened.pi.idle();
  expect(host.results()).toEqual(["1 -> no"]);
}

const prefixOf = (host) => join(host.folder, "global");
/** With a scratch folder for global packages. */
const npm = (host, args: string[], cwd: string) =>
  run("npm", args, cwd, { ...process.env, npm_config_prefix: prefixOf(host) });

async function expectCommandWorks(host, page) {
  if (process.platform === "win32") return;
  const terminal = startTerminal(host, {
    program: join(prefixOf(host), "bin", "pi-ask-web"),
    args: ["open"],
    cwd: host.cwd,
    env: host.env,
  });
  await page.goto(await terminal.link());
  await expect(page.getByRole("navigation", { name: "Waiting" })).toContainText(DROP.question);
  expect((await terminal.exited).exitCode).toBe(0);
}

test("from npm pack: with pi -e, pi install -l, and copied into extensions", async ({ host, page }) => {
  await run("npm", ["pack", "--ignore-scripts", "--pack-destination", host.folder], ROOT);
  const tarball = readdirSync(host.folder).find((name) => name.endsWith(".tgz"));
  await npm(host, ["install", "--global", "--no-audit", `./${tarball}`], host.folder);
  const folder = join((await npm(host, ["root", "--global"], host.folder)).stdout.trim(), "pi-ask-web");
  expect(existsSync(join(folder, "node_modules", "@mariozechner", "pi-coding-agent"))).toBe(false);
  await expectItWorks(host, page, { extensions: [fixture("compiled"), folder] });
  await expectCommandWorks(host, page);

  // A caller's TypeScript finds the API's types, with none of our compiler settings.
  const caller =
    'import { askQuestion } from "pi-ask-web";\n// @ts-expect-error\naskQuestion({ question: 1 }, { hasUI: true, cwd: "", ui: {} });';
  writeFileSync(join(folder, "caller.ts"), caller);
  const tsc = join(ROOT, "node_modules", "typescript", "bin", "tsc");
  await run(process.execPath, [tsc, "--noEmit", "--strict", "--module", "nodenext", "caller.ts"], folder);

  const trust = host.line === "current" ? ["--approve"] : [];
  await pi(host, "install", "-l", folder, ...trust);
  await expectItWorks(host, page, { args: trust });
  await pi(host, "remove", "-l", folder, ...trust);

  cpSync(folder, join(host.home, "extensions", "pi-ask-web"), { recursive: true });
  await expectItWorks(host, page);
});

test("through pi install of a git URL", async ({ host, page }) => {
  const repository = repositoryOf(host);
  mkdirSync(repository, { recursive: true });
  const { stdout } = await run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], ROOT);
  for (const file of stdout.split("\0"))
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "Snapshot"]])
    await run("git", args, repository);

  await pi(host, "install", await serveRepository(host));
  const installed = readdirSync(join(host.home, "git"), { recursive: true, encoding: "utf8" });
  expect(installed.filter((path) => /node_modules.(vite|@playwright.test|@mariozechner.pi-tui)$/.test(path))).toEqual(
    [],
  );
  await expectItWorks(host, page);
  const clone = installed.find((path) => path.endsWith("pi-ask-web"));
  await npm(host, ["link", "--ignore-scripts"], join(host.home, "git", clone));
  await expectCommandWorks(host, page);
});
