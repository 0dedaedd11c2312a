import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { editingFolder } from "./editing.ts";
import { asksFolder } from "./files.ts";
import { newAskId } from "./format.ts";
import { claim } from "./owner.ts";
import { sweepStore } from "./retention.ts";

test("the sweep deletes an editor's file once its ask is gone, unless the editor is still open", async () => {
  const folder = mkdtempSync(join(tmpdir(), "ask-editing-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const stored = newAskId("session");
  const gone = newAskId("session");
  const beingEdited = newAskId("session");
  for (const id of [stored, gone, beingEdited]) mkdirSync(editingFolder(folder, id), { recursive: true });
  mkdirSync(join(asksFolder(folder), stored), { recursive: true });
  claim(editingFolder(folder, beingEdited));

  await sweepStore(folder);
  expect(readdirSync(editingFolder(folder)).sort()).toEqual([stored, beingEdited].sort());
});
