// `pi-ask-web doctor`. Its checks of Claude Code and Codex are in `clients/doctor.spec.ts`.
import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/setup.mjs";
import { askIn, COMMAND, liveServer } from "../support/agents.ts";
import { createDoctorHome } from "../support/doctor.ts";
import { startHerdr } from "../support/herdr.ts";
import { until } from "../support/host.ts";
import { pi } from "../support/install.ts";
import { DROP, expect, one, test, visit } from "../support/test.ts";

test.skip(process.platform === "win32", "It uses links, signals and sh.");

test("a new user's report fits one screen, and names the command as it was installed", async ({ host }) => {
  const { doctor, bin, run } = createDoctorHome(host);
  const { code, report, rows } = await doctor();
  expect(code).toBe(0);
  expect(report.split("\n").length).toBeLessThan(24);
  expect(rows).toMatchObject({
    Build: expect.stringMatching(/^ok /),
    Command: expect.stringMatching(/^off .*: npm link --ignore-scripts$/),
    git: expect.stringMatching(/^ok \d+\.\d+/),
    Store: "ok ~/.pi/agent/ask-web has no asks",
    Server: expect.stringMatching(/^ok None runs .* node .*cli\.js'? open$/),
    Herdr: expect.stringMatching(/^off /),
    Pi: expect.stringMatching(/^off .* pi install /),
  });

  symlinkSync(COMMAND, join(bin, "pi-ask-web"));
  expect((await doctor()).rows).toMatchObject({
    Command: "ok pi-ask-web is on the PATH",
    Server: expect.stringMatching(/: pi-ask-web open$/),
  });
  const { stdout: version } = await run("pi-ask-web", ["--version"]);
  expect(rows.Build).toContain(`ok ${version.trim()} in `);
});

test("Pi forgets a clone that is gone when it is given the report's command", async ({ host }) => {
  const { doctor } = createDoctorHome(host);
  const folder = { PI_CODING_AGENT_DIR: host.home };
  const clone = join(host.folder, "pi-ask-web");
  mkdirSync(clone);
  await pi(host, "install", clone);
  rmSync(clone, { recursive: true });

  const { code, report } = await doctor(folder);
  expect(code).toBe(1);
  await pi(host, "remove", /pi remove '?(.*?)'?$/m.exec(report)?.[1]);
  expect(await doctor(folder)).toMatchObject({ code: 0, rows: { Pi: expect.stringMatching(/^off /) } });
});

test("it counts a server's tabs, shows no token, and gives up on whatever is silent", async ({ host, page }) => {
  const { doctor, addProgram, paste } = createDoctorHome(host);
  await pi(host, "install", ROOT);
  const { link } = await askIn(host, "shop", one(DROP));
  await visit(page, link);
  const server = await liveServer(host);
  await until(() => host.servers()[0].tab, "the record to name the tab");
  const herdr = await startHerdr(host);
  const folder = { PI_CODING_AGENT_DIR: host.home };

  const healthy = await doctor({ ...folder, ...herdr.env });
  expect(healthy.code).toBe(0);
  expect(healthy.rows).toMatchObject({
    Store: expect.stringMatching(/has 1 ask, 1 open$/),
    Server: `ok On port ${new URL(link).port}, with 1 tab and 1 agent (1 waiting)`,
    Herdr: expect.stringMatching(/^ok /),
    Pi: "ok Installed",
  });
  expect(herdr.methods).toEqual(["pane.get"]);
  for (const { all, own } of Object.values(server.tokens)) expect(healthy.report).not.toMatch(RegExp(`${all}|${own}`));

  process.kill(server.pid, "SIGSTOP");
  addProgram("codex", "setInterval(() => {}, 1000);");
  const silent = await startHerdr({ ...host, folder: host.cwd }, "silent");
  const stuck = await doctor({ ...folder, ...silent.env });
  expect(stuck.code).toBe(1);
  expect(stuck.rows.Codex).toContain("does not give its version");
  expect(stuck.report).toContain("\nBroken: Server, Herdr.\n");

  await paste(stuck.report, "Server");
  await until(() => host.servers().some(({ pid }) => pid && pid !== server.pid), "the agent to start another server");
});

test("in a clone that is not built, or has changed since, it says what to run and builds nothing", async ({ host }) => {
  const { doctor } = createDoctorHome(host);
  const clone = join(host.folder, "my clone");
  const copy = (name: string) => cpSync(join(ROOT, name), join(clone, name), { recursive: true });
  for (const name of ["package.json", "scripts", "extension"]) copy(name);
  mkdirSync(join(clone, "web"));
  const npmRun = () => doctor({}, join(clone, "scripts", "run.mjs"));
  const built = () => doctor({}, join(clone, "dist", "server", "cli.js"));

  const fresh = await npmRun();
  expect(fresh.code).toBe(1);
  expect(fresh.rows.Build).toContain(`is not built. Run: npm --prefix '${clone}' ci`);

  copy("dist");
  expect((await built()).rows.Build).toContain("lacks packages that it needs");

  symlinkSync(join(ROOT, "node_modules"), join(clone, "node_modules"));
  expect(await npmRun()).toMatchObject({ code: 0, rows: { Store: expect.stringMatching(/^ok /) } });

  writeFileSync(join(clone, "web", "main.tsx"), "");
  for (const { code, rows } of [await npmRun(), await built()]) {
    expect(code).toBe(1);
    expect(rows.Build).toContain(`newer than its build. Run: npm --prefix '${clone}' run build`);
  }
});
