import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "./setup.mjs";

test("a bad file gets a short error that names it", () => {
  const folder = mkdtempSync(join(tmpdir(), "ask-demo-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "bad.json");
  writeFileSync(file, '{\n"questions": [');
  const { status, stderr } = spawnSync(process.execPath, [join(ROOT, "scripts", "run.mjs"), "start", file], {
    encoding: "utf8",
  });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/bad\.json: not valid JSON at line 2/)]);
});
