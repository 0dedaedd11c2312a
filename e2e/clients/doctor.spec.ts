// What `pi-ask-web doctor` says of Claude Code and Codex. Every run also checks that nothing was written.
import { appendFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLIENTS } from "../../scripts/clients.ts";
import { COMMAND, laterBuild } from "../support/agents.ts";
import { createDoctorHome } from "../support/doctor.ts";
import { restoreConfig } from "../support/release.ts";
import { expect, test } from "../support/test.ts";

const SET_UP = expect.stringMatching(/^ok Set up\. Version \d+\.\d+\.\d+$/);
const both = (row: unknown) => ({ "Claude Code": row, Codex: row });

/** A home in which the pinned clients are on the PATH. */
function homeWithClients(host) {
  const world = createDoctorHome(host);
  symlinkSync(CLIENTS.claude.program, join(world.bin, "claude"));
  symlinkSync(CLIENTS.codex.args[0], join(world.bin, "codex"));
  /** Runs the commands that the report gives for the two clients. */
  async function follow(report: string) {
    for (const name of ["Claude Code", "Codex"]) await world.paste(report, name);
  }
  return { ...world, follow };
}

test("a client that is not set up is not broken, and the given command sets it up", async ({ host }) => {
  const { doctor, follow } = homeWithClients(host);
  const before = await doctor();
  expect(before).toMatchObject({ code: 0, rows: both(expect.stringMatching(/^off Version \d/)) });
  expect(before.report.split("\n").length).toBeLessThan(24);
  await follow(before.report);
  expect(await doctor()).toMatchObject({ code: 0, rows: both(SET_UP) });
});

test("a set-up of 0.3, its deleted Node and a moved clone are each named, and repaired", async ({ host }) => {
  const { doctor, follow, home, run } = homeWithClients(host);
  async function expectRepair(words: string) {
    const found = await doctor();
    expect(found).toMatchObject({ code: 1, rows: both(expect.stringContaining(words)) });
    await follow(found.report);
    expect(await doctor()).toMatchObject({ code: 0, rows: both(SET_UP) });
  }
  function restoreOldSetUp(edit?: (text: string) => string) {
    restoreConfig("claude-settings.json", join(home, ".claude", "settings.json"), edit);
    restoreConfig("codex-config.toml", join(home, ".codex", "config.toml"), edit);
  }

  restoreOldSetUp();
  await expectRepair("earlier version");

  restoreOldSetUp((text) => text.replaceAll(process.execPath, "/deleted/node"));
  await expectRepair("Node with /deleted/node, which is gone");

  const copy = laterBuild(host);
  for (const agent of ["claude", "codex"])
    await run(process.execPath, [join(copy, "dist", "server", "cli.js"), "setup", agent]);
  expect(await doctor()).toMatchObject({ code: 0, rows: both(expect.stringContaining("another copy")) });
  renameSync(copy, `${copy} moved`);
  await expectRepair(`${copy}, which is gone`);
});

test("it names a Node that the launcher replaces, a damaged file and a client that is too old", async ({ host }) => {
  const { doctor, run, home, addProgram } = createDoctorHome(host);
  for (const agent of ["claude", "codex"]) await run(process.execPath, [COMMAND, "setup", agent]);
  writeFileSync(join(home, ".codex", "pi-ask-web-launcher", "node-path"), "/deleted/node\n");
  expect(await doctor()).toMatchObject({
    code: 0,
    rows: { Codex: expect.stringMatching(/^note .*\/deleted\/node is gone/) },
  });

  addProgram("claude", 'console.log("2.1.100 (Claude Code)");');
  appendFileSync(join(home, ".codex", "config.toml"), "\ntoken = s3cret\n");
  const { code, rows, report } = await doctor();
  expect(code).toBe(1);
  expect(rows["Claude Code"]).toMatch(/^broken Version 2\.1\.100 is too old/);
  expect(rows.Codex).toMatch(/^broken .*not valid TOML at line/);
  expect(report).not.toContain("s3cret");
});
