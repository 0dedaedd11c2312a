// What earlier releases stored and offered keeps working. These tests stay for good.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "../scripts/scripted-model.ts";
import { ROOT } from "../scripts/setup.mjs";
import { until } from "./support/host.ts";
import { recorded } from "./support/release.ts";
import { startRpc } from "./support/rpc.ts";
import { button, expect, FOUR, heading, radio, test, visit } from "./support/test.ts";
import { startTui } from "./support/tui.ts";

function session(host, name: string) {
  const path = join(host.folder, "session.jsonl");
  const entries = readFileSync(recorded("sessions", `${name}.jsonl`), "utf8");
  writeFileSync(path, entries.replace('"/my-project"', JSON.stringify(host.cwd)));
  return { args: ["--session", path] };
}

for (const [name, lines] of Object.entries({
  answered: ["Which features? → Auth, SSO", "Drop the users table? → No (note: café only)", "→ two lines"],
  replied: ["Cancelled. Nothing was approved.", "Replied instead: Wrong project"],
  "timed-out": ["Which database? → Postgres (unconfirmed)", "→ half a thou (unconfirmed)", "Timed out."],
  resumed: ["Which features? → Auth, SSO (note: café only)", "Anything else? → half a thought"],
})) {
  test(`the session "${name}" renders, and asks nothing`, async ({ host }) => {
    const tui = startTui(host, session(host, name));
    for (const line of lines) await tui.sees(line);
    tui.type("typing works");
    await tui.sees("typing works");
    expect(host.blocked()).toEqual([]);
  });
}

test("a session that was killed resumes with its drafts", async ({ host }) => {
  const pi = startRpc(host, session(host, "killed"));
  await pi.answer("Reply instead");
  const reply = await pi.dialog();
  expect(reply.title).toContain("an unsent reply");
  reply.dismiss();
  await pi.answer("No", "", "Send");
  await pi.idle();
  expect(textOf(host.requests[0].messages.at(-1))).toContain(
    '1 -> Postgres\n2 -> ["Auth"] (custom) "SSO" (note: "café only")\n3 -> no\n4 -> "half a thou"',
  );
});

test("a session that timed out gives its drafts to the same questions", async ({ host }) => {
  const pi = startRpc(host, session(host, "timed-out"));
  pi.ask(FOUR);
  const shown = [];
  for (let dialog = await pi.dialog(); ; dialog = await pi.dialog()) {
    shown.push(dialog.title, ...(dialog.options ?? []));
    const row = dialog.options?.find((option) => /^(Postgres ✓|Done|No|Send)$/.test(option));
    dialog.reply(row ?? "");
    if (row === "Send") break;
  }
  expect(shown).not.toContain("Yes ✓");
  expect(await host.result(1)).toBe('1 -> Postgres\n2 -> ["Auth"]\n3 -> no\n4 -> "half a thou"');
});

const FIVE_ANSWERS = [
  "1 -> Postgres",
  '2 -> ["Auth"] (custom) "SSO" (note: "café only")',
  '3 -> (ranked) ["Release","Docs"]',
  "4 -> (you decide)",
  '5 -> "first line\\nhalf a thou 🌱"',
].join("\n");

async function sendFromLastQuestion(page, link: string) {
  await visit(page, link);
  await expect(heading(page, "Anything else?")).toBeVisible();
  await button(page, "Next").click();
  await button(page, "Send").click();
}

test("a 0.2 session that was killed in mid-answer resumes whole", async ({ host, page }) => {
  const pi = startRpc(host, session(host, "v2-killed"));
  await sendFromLastQuestion(page, await pi.link());
  await pi.idle();
  expect(textOf(host.requests[0].messages.at(-1))).toContain(FIVE_ANSWERS);
});

test("a 0.2 session that ended in Reply instead gives its drafts to the same questions", async ({ host, page }) => {
  const launch = session(host, "v2-replied");
  const asked = readFileSync(launch.args[1], "utf8")
    .split("\n")
    .find((line) => line.includes('"toolCall"'));
  const pi = startRpc(host, launch);
  pi.ask(JSON.parse(asked).message.content[0].arguments);
  await visit(page, await pi.link());
  // The new prompt has opened every question, so each must be confirmed.
  await page.getByRole("button", { name: /^1 / }).click();
  await expect(radio(page, "Postgres")).toBeChecked();
  for (const next of ["Which features?", "In which order?", "Which name?"]) {
    await button(page, "Next").click();
    await expect(heading(page, next)).toBeVisible();
  }
  await button(page, "You decide").click();
  await button(page, "Next").click();
  await button(page, "Send").click();
  expect(await host.result(1)).toBe(FIVE_ANSWERS);
});

test("a 0.2 session with comments on a file resumes whole", async ({ host, page }) => {
  cpSync(recorded("plan.md"), join(host.cwd, "plan.md"));
  const pi = startRpc(host, session(host, "v2-comments"));
  await visit(page, await pi.link());
  await radio(page, "Revise").click();
  await button(page, "Send").click();
  await pi.idle();
  expect(textOf(host.requests[0].messages.at(-1))).toContain(
    [
      '1 -> Revise (note: "after the holidays")',
      'Comment on "Copy the invoices into their own table." (line 3): "In batches of 500." [#1]',
      'Comment on "Drop the old column the same evening." (line 7): "Keep it for a week." [#2]',
    ].join("\n"),
  );
});

for (const name of ["utf-8-bom", "utf-16le", "utf-16be-no-bom", "windows-1252"]) {
  test(`the settings file "${name}" names the tool at start`, async ({ host }) => {
    cpSync(recorded("settings", `${name}.txt`), join(host.home, "ask-web.json"));
    const pi = startRpc(host);
    pi.prompt();
    await pi.idle();
    expect(host.requests[0].tools.map((tool) => tool.function.name)).toContain("Ask");
  });
}

test("a caller of the released API compiles and runs", async ({ host }) => {
  const tsc = join(ROOT, "node_modules", "typescript", "bin", "tsc");
  const flags = ["--ignoreConfig", "--noEmit", "--strict", "--module", "nodenext"];
  execFileSync(process.execPath, [tsc, ...flags, recorded("caller.ts")], { cwd: ROOT, stdio: "inherit" });
  const pi = startRpc(host, { extensions: [ROOT, recorded("caller.ts")] });
  pi.prompt("/released");
  await pi.answer("Europe", "[ ] B", "Done", "Add a note", "soon", "Yes", "crux", "Send");
  expect(JSON.parse(await until(() => pi.notices().find((notice) => notice.startsWith("{"))))).toEqual({
    answer: "eu",
    statuses: ["answered", "answered"],
    rest: [["Europe"], false, false, null, null],
    answers: [
      ["parts", "Which parts?", "multiselect", "answered", ["B"], ["B"], null, null, null],
      ["2", "Go?", "confirm", "answered", ["yes"], ["Yes"], null, "soon", null],
      ["3", "Name?", "text", "answered", [], [], "crux", null, null],
    ],
  });
});
