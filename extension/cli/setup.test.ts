import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ROOT } from "../../scripts/setup.mjs";
import { claude } from "../claude/registration.ts";
import { codex } from "../mcp/codex/setup.ts";
import { inspect } from "./inspect.ts";
import { register, unregister } from "./setup.ts";

const SCRIPT = join(ROOT, "dist", "server", "cli.js");
const posix = test.skipIf(process.platform === "win32");

let home;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "ask home "));
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home);
  for (const name of ["CLAUDE_CONFIG_DIR", "CODEX_HOME"]) vi.stubEnv(name, undefined);
  vi.stubEnv("PATH", join(home, "bin"));
});
afterEach(() => rmSync(home, { recursive: true }));

function put(name, text) {
  mkdirSync(dirname(join(home, name)), { recursive: true });
  writeFileSync(join(home, name), text, { mode: 0o700 });
}

/** Every file in the home folder, with its text. */
function files() {
  const names = readdirSync(home, { recursive: true }).filter((name) => statSync(join(home, name)).isFile());
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(home, name), "latin1")]));
}

const OF_03 = [
  ["Claude Code", claude, "claude-settings.json", '"matcher": "Write"'],
  ["Codex", codex, "codex-config.toml", "# My own settings\n[tui]\nanimations = false\n"],
];

test.each(OF_03)("%s: 0.3's set-up from a clone that has moved is updated or removed", async (_, agent, name, own) => {
  const file = agent.configs[0].path();
  const restore = () => cpSync(join(ROOT, "e2e", "release", "0.3", name), file);
  restore();
  expect(await inspect(agent)).toMatchObject({
    state: "outdated",
    start: { node: { path: "/bin/node" }, script: { path: "/pi-ask-web/dist/server/cli.js", exists: false } },
  });
  await unregister(agent);
  const usersOwn = readFileSync(file, "utf8");
  expect(usersOwn).toContain(own);
  expect(usersOwn).not.toContain("pi-ask-web");

  restore();
  await register(agent, SCRIPT);
  expect(readFileSync(file, "utf8")).not.toMatch(/required|"\/bin\/node"|"\/pi-ask-web\//);
  const updated = files();
  expect(await inspect(agent)).toMatchObject({
    state: "current",
    start: { script: { path: SCRIPT }, runs: { version: process.versions.node } },
  });
  expect((await register(agent, SCRIPT))[0]).toContain("Nothing changed");
  expect(files()).toEqual(updated);

  await unregister(agent);
  expect(readFileSync(file, "utf8")).toBe(usersOwn);
  expect(JSON.stringify(files())).not.toContain("pi-ask-web");
  expect(await inspect(agent)).toMatchObject({ state: "absent", start: undefined });
});

posix.each([
  ["bin/claude", "2.1.138"],
  [".local/bin/claude", "2.1.20"],
])("%s at %s is refused, and nothing is written", async (path, version) => {
  put(path, `#!/bin/sh\necho "${version} (Claude Code)"\n`);
  await expect(register(claude, SCRIPT)).rejects.toThrow(
    `${join(home, path)} is Claude Code ${version}, and pi-ask-web needs Claude Code 2.1.139 or later.`,
  );
  expect(Object.keys(files())).toEqual([path]);
  put(path, '#!/bin/sh\necho "2.1.139 (Claude Code)"\n');
  expect((await register(claude, SCRIPT)).join("\n")).not.toContain("2.1.139");
});

test("the version of npm's package counts where there is no program to run, and an unknown one gets a note", async () => {
  expect((await register(claude, SCRIPT)).join("\n")).toContain("not on the PATH. Note that pi-ask-web needs");
  put("bin/node_modules/@anthropic-ai/claude-code/package.json", '{"version":"2.0.5"}');
  await expect(register(claude, SCRIPT)).rejects.toThrow("is Claude Code 2.0.5");
  expect((await unregister(claude)).at(-1)).toBe("Restart Claude Code.");
});

test("if the second file is refused, neither set-up nor its removal changes anything", async () => {
  put(".claude/settings.json", '{ "model": "opus" }');
  put(".claude.json", "{,}");
  const before = files();
  await expect(register(claude, SCRIPT)).rejects.toThrow(".claude.json was not changed. It is not valid JSON");
  expect(files()).toEqual(before);

  put(".claude.json", "{}");
  await register(claude, SCRIPT);
  put(".claude.json", "{,}");
  put(".claude/pi-ask-web-launcher/node-path", "/an/earlier/node\n");
  const setUp = files();
  await expect(register(claude, SCRIPT)).rejects.toThrow("not valid JSON");
  await expect(unregister(claude)).rejects.toThrow("not valid JSON");
  expect(files()).toEqual(setUp);
  expect((await inspect(claude)).state).toBe("unreadable");
});

test("if no launcher can be written, the configuration is not touched", async () => {
  put(".codex/pi-ask-web-launcher", "A file in the way");
  await expect(register(codex, SCRIPT)).rejects.toThrow("No launcher could be set up");
  expect(existsSync(join(home, ".codex", "config.toml"))).toBe(false);
});

test.each([
  [claude, ".claude/settings.json", '{"disableAllHooks":true}', '"disableAllHooks": true'],
  [codex, ".codex/config.toml", "[mcp_servers.pi-ask-web]\nenabled = false\n", "enabled = false"],
])("$name: a setting that turns us off is kept and named", async (agent, file, text, setting) => {
  put(file, text);
  expect((await register(agent, SCRIPT)).join("\n")).toContain(`has ${setting}, which turns pi-ask-web off`);
  expect((await inspect(agent)).parts[0]).toMatchObject({ state: "current", turnedOffBy: setting });
});

posix("a launcher or mod of an earlier version counts as outdated", async () => {
  for (const file of ["pi-ask-web-launcher/start", "skills/pi-ask-web/hooks/register.ts"]) {
    await register(claude, SCRIPT);
    expect((await inspect(claude)).state).toBe("current");
    put(`.claude/${file}`, "#!/bin/sh\nexit 1\n");
    expect((await inspect(claude)).state).toBe("outdated");
  }
});
