// Installed outside the checkout, it asks and is answered on the page.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { PI } from "../scripts/pi.ts";
import { ROOT } from "../scripts/setup.mjs";
import { fixture, until } from "./support/host.ts";
import { button, DROP, expect, one, openPage, radio, test } from "./support/test.ts";

test.describe.configure({ mode: "default", timeout: 400_000 });

const run = (program: string, args: string[], cwd: string, env = process.env) =>
  promisify(execFile)(program, args, { cwd, env, shell: program === "npm" && process.platform === "win32" });
/** Without PI_OFFLINE, under which Pi installs nothing. */
const pi = (host, ...args: string[]) =>
  run(process.execPath, [PI[host.line], ...args], host.cwd, { ...host.env, PI_OFFLINE: "" });

async function expectItWorks(host, page, launch = {}) {
  const opened = await openPage(host, page, one(DROP, { context: "**Bold**" }), { extensions: [], ...launch });
  await expect(page.locator("main strong")).toHaveText("Bold");
  await radio(page, "No").check();
  await button(page, "Send").click();
  await opened.pi.idle();
  expect(host.results()).toEqual(["1 -> no"]);
}

test("from npm pack: with pi -e, pi install -l, and copied into extensions", async ({ host, page }) => {
  await run("npm", ["pack", "--ignore-scripts", "--pack-destination", host.folder], ROOT);
  await run("tar", ["-xzf", readdirSync(host.folder).find((name) => name.endsWith(".tgz"))], host.folder);
  const folder = join(host.folder, "package");
  await run("npm", ["install", "--omit=dev"], folder);
  expect(existsSync(join(folder, "node_modules", "@mariozechner", "pi-coding-agent"))).toBe(false);
  await expectItWorks(host, page, { extensions: [fixture("compiled"), folder] });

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
  const repository = join(host.folder, "served", "owner", "pi-ask-web");
  mkdirSync(repository, { recursive: true });
  const { stdout } = await run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], ROOT);
  for (const file of stdout.split("\0"))
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "Snapshot"]])
    await run("git", args, repository);

  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  // Directly, since killing `git daemon` would leave its child running.
  const daemonPath = join((await run("git", ["--exec-path"], ROOT)).stdout.trim(), "git-daemon");
  const daemon = spawn(
    daemonPath,
    ["--listen=127.0.0.1", `--port=${port}`, "--export-all", `--base-path=${join(host.folder, "served")}`],
    { stdio: "ignore" },
  );
  host.stops.push(() => daemon.kill());
  await until(() => once(connect(port, "127.0.0.1").end(), "connect").then(Boolean, () => false), "git daemon");

  await pi(host, "install", `git:git://127.0.0.1:${port}/owner/pi-ask-web`);
  const installed = readdirSync(join(host.home, "git"), { recursive: true, encoding: "utf8" });
  expect(installed.filter((path) => /node_modules.(vite|@playwright.test|@mariozechner.pi-tui)$/.test(path))).toEqual(
    [],
  );
  await expectItWorks(host, page);
});
