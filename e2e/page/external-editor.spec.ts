import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { call, until } from "../support/host.ts";
import { expect, NOTES, one, test } from "../support/test.ts";
import { KEY, startTui } from "../support/tui.ts";

test("Ctrl+G leaves the conversation on screen while the editor is open", async ({ host }) => {
  const script = join(host.folder, "editor.cjs");
  writeFileSync(
    script,
    'require("node:fs").writeFileSync("opened", ""); console.log("Editing"); process.stdin.resume();',
  );
  host.turns.push({ ...call(one(NOTES)), text: "First point.\n\nSecond point.\n\nThird point." });
  const tui = startTui(host, {
    args: ["Ask me."],
    env: { VISUAL: `"${process.execPath}" "${script}"`, ...host.ownTemp() },
  });
  await tui.listening();
  tui.type(KEY.ctrlG);
  await until(() => existsSync(join(host.cwd, "opened")), "the editor");
  await tui.sees("Editing");
  expect(tui.screen()).toMatch(/Ask me\.[\s\S]*First point[\s\S]*Third point/);
});
