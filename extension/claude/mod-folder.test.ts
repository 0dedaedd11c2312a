import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { installMod, removeMod } from "./mod-folder.ts";

const COMMAND = { node: "/usr/bin/node", script: join(import.meta.dirname, "..", "..", "dist", "server", "cli.js") };

function configFolder() {
  const config = mkdtempSync(join(tmpdir(), "ask-mod-"));
  onTestFinished(() => rmSync(config, { recursive: true }));
  function addSkill(name) {
    mkdirSync(join(config, "skills", name), { recursive: true });
    writeFileSync(join(config, "skills", name, "SKILL.md"), "Mine");
  }
  return { config, addSkill, mod: join(config, "skills", "pi-ask-web") };
}

test("the mod is written once, is brought up to date, and leaves nothing when it is removed", () => {
  const { config, mod } = configFolder();
  expect(installMod(config, COMMAND)).toContain(`Wrote a mod that submits late answers and masks secrets to ${mod}`);
  expect(installMod(config, COMMAND)).toBeUndefined();
  writeFileSync(join(mod, "hooks", "register.ts"), "// An older copy");
  expect(installMod(config, { ...COMMAND, node: 'C:\\a "b"\\node.exe' })).toContain("Wrote");
  expect(readFileSync(join(mod, "hooks", "register.ts"), "utf8")).toContain("export function register");
  expect(JSON.parse(readFileSync(join(mod, "paths.json"), "utf8")).node).toBe('C:\\a "b"\\node.exe');
  expect(removeMod(config)).toContain(mod);
  expect(readdirSync(config)).toEqual([]);
  expect(removeMod(config)).toBeUndefined();
});

test("the user's other skills stay", () => {
  const { config, addSkill } = configFolder();
  addSkill("deploy");
  installMod(config, COMMAND);
  removeMod(config);
  expect(readdirSync(join(config, "skills"))).toEqual(["deploy"]);
});

test("a skill of the user's that has our name is neither changed nor removed", () => {
  const { config, addSkill, mod } = configFolder();
  addSkill("pi-ask-web");
  expect(installMod(config, COMMAND)).toContain("that folder holds something else. A late answer will wait");
  expect(removeMod(config)).toBeUndefined();
  expect(existsSync(join(mod, "SKILL.md"))).toBe(true);
  expect(readdirSync(mod)).toHaveLength(1);
});
