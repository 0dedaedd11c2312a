// What set-up wrote outlasts the Node that it ran on, and does no harm once the package is gone.
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../../scripts/setup.mjs";
import { asked, askUserQuestion, awayAfter, claudeQuestion, startClaude } from "../support/claude.ts";
import { type ClientHome, createClientHome } from "../support/clients.ts";
import { createCodex } from "../support/codex.ts";
import { callsTool } from "../support/codex-model.ts";
import { call, type Host, until } from "../support/host.ts";
import { run } from "../support/install.ts";
import { openTab } from "../support/open-tab.ts";
import { button, DATABASE, DROP, expect, heading, one, radio, test } from "../support/test.ts";
import { KEY } from "../support/tui.ts";

const QUESTION = askUserQuestion(claudeQuestion(DATABASE.question, DATABASE.options));

/** Sets both clients up from a copy of the package, on a Node in a version manager's folder. */
async function setUpFromCopies(host: Host, client: ClientHome) {
  const clone = join(client.home, "my clone");
  for (const name of ["package.json", "dist", "extension"])
    cpSync(join(ROOT, name), join(clone, name), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(clone, "node_modules"));
  const node = join(client.home, ".nvm", "versions", "node", "v22.1.0", "bin", "node");
  mkdirSync(dirname(node), { recursive: true });
  symlinkSync(process.execPath, node);
  // A copy of Node may not find its libraries, and a link reports the path of its target.
  const asThatNode = `--import=data:text/javascript,${encodeURIComponent(`process.execPath = ${JSON.stringify(node)}`)}`;
  for (const name of ["claude", "codex"])
    await run(node, [asThatNode, join(clone, "dist", "server", "cli.js"), "setup", name], host.cwd, client.env);
  return { clone, node };
}

async function answer(page, question: string, choice: string) {
  await asked(page, question);
  await radio(page, choice).first().click();
  await button(page, "Send").click();
}

test("the hooks, the mod and both MCP servers work after set-up's Node is deleted", async ({ host, page }) => {
  test.setTimeout(150_000);
  const client = await createClientHome(host);
  const codex = await createCodex(host, client);
  const { node } = await setUpFromCopies(host, client);
  expect(readFileSync(join(client.home, ".codex", "pi-ask-web-launcher", "node-path"), "utf8")).toBe(`${node}\n`);
  rmSync(join(node, "..", ".."), { recursive: true });
  await openTab(host, page);

  const claude = await startClaude(host, client, [QUESTION], { env: awayAfter(4000) });
  await claude.sees("Understood.");
  await answer(page, DATABASE.question, "Postgres");
  await until(() => claude.lateAnswers().length === 1, "the late answer");
  await expect(heading(page, "Delivered")).toBeVisible();
  await claude.prompt("Use your tool.", call(one(DROP), "mcp__pi-ask-web__ask_user"));
  await answer(page, DROP.question, "No");
  expect(await claude.result(1)).toBe("1 -> no");
  expect(claude.raw()).not.toContain("hook failed");
  claude.kill("SIGKILL");

  codex.turns.push(callsTool(one(DATABASE)));
  codex.exec();
  await answer(page, DATABASE.question, "SQLite");
  expect(await codex.result()).toMatch(/\n1 -> SQLite$/);
});

test("both clients work after the package has moved, and set-up is undone from its new place", async ({ host }) => {
  test.setTimeout(150_000);
  const client = await createClientHome(host);
  const codex = await createCodex(host, client);
  const before = readFileSync(codex.config, "utf8");
  const { clone } = await setUpFromCopies(host, client);
  const moved = join(client.home, "moved");
  renameSync(clone, moved);

  const claude = await startClaude(host, client, [QUESTION]);
  await claude.sees(/1\. SQLite/);
  claude.type(KEY.enter);
  expect(await claude.result()).toContain('"Which database?"="SQLite"');
  await claude.sees("Understood.");
  await claude.sees("Run set-up again");
  await claude.prompt("Go on.", { text: "I went on." });
  await claude.sees("I went on.");
  expect(claude.screen()).not.toMatch(/(UserPromptSubmit|Stop) hook failed/);
  rmSync(join(client.home, ".claude", "pi-ask-web-launcher"), { recursive: true });
  await claude.prompt("Once more.", { text: "I still work." });
  await claude.sees("I still work.");
  await claude.sees("UserPromptSubmit hook failed");
  claude.kill("SIGKILL");
  await claude.exited;

  expect(await codex.exec().exited).toEqual([0, null]);
  expect(codex.requests).toHaveLength(1);

  for (const name of ["claude", "codex"])
    await run(
      process.execPath,
      [join(moved, "dist", "server", "cli.js"), "setup", name, "--remove"],
      host.cwd,
      client.env,
    );
  expect(readFileSync(codex.config, "utf8")).toBe(before);
  for (const file of [".claude.json", ".claude/settings.json"])
    expect(readFileSync(join(client.home, file), "utf8")).not.toMatch(/cli\.js|mcp__pi-ask-web/);
});
