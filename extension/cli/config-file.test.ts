import {
  chmodSync,
  linkSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { editFiles } from "./config-file.ts";

let folder;
let file;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "ask config "));
  file = join(folder, "config");
});
afterEach(() => rmSync(folder, { recursive: true }));

const editConfigFile = async (path, edit) => (await editFiles([{ file: path, edit }])).changed.length > 0;
const append = (text) => `${text}ours`;
const posix = test.skipIf(process.platform === "win32");

posix("creates a private file and its folder, but only if there is something to write", async () => {
  const nested = join(folder, "new", "config");
  expect(await editConfigFile(nested, (text) => text)).toBe(false);
  expect(readdirSync(folder)).toEqual([]);
  expect(await editConfigFile(nested, append)).toBe(true);
  expect([readFileSync(nested, "utf8"), statSync(nested).mode & 0o777]).toEqual(["ours", 0o600]);
});

posix("keeps a link, the mode and a BOM, and hides the BOM from the edit", async () => {
  const target = join(folder, "dotfile");
  writeFileSync(target, "\ufeffcafé\r\n");
  chmodSync(target, 0o640);
  symlinkSync(target, file);
  await editConfigFile(file, (text) => `[${text}]`);
  expect(lstatSync(file).isSymbolicLink()).toBe(true);
  expect([readFileSync(target, "utf8"), statSync(target).mode & 0o777]).toEqual(["\ufeff[café\r\n]", 0o640]);
  expect(readdirSync(folder)).toEqual(["config", "dotfile"]);
});

posix("refuses a broken link", async () => {
  symlinkSync(join(folder, "gone"), file);
  await expect(editConfigFile(file, append)).rejects.toThrow("It is a link to a file that does not exist.");
});

test.each(["utf16le", "latin1"])("refuses %s", async (encoding) => {
  writeFileSync(file, "café", encoding);
  await expect(editConfigFile(file, append)).rejects.toThrow(`${file} was not changed. It is not saved as UTF-8.`);
  expect(readFileSync(file, encoding)).toBe("café");
});

test("a second hard link gets the new text too, also a shorter one", async () => {
  const other = join(folder, "dotfile");
  writeFileSync(file, "a long café");
  linkSync(file, other);
  await editConfigFile(file, () => "é");
  expect([readFileSync(other, "utf8"), statSync(file).nlink]).toEqual(["é", 2]);
});

test("if a later file cannot be written, the earlier ones are put back", async () => {
  const created = join(folder, "created");
  writeFileSync(file, "\ufeffmine");
  const insideAFile = join(created, "other");
  const edits = [file, created, insideAFile].map((path) => ({ file: path, edit: append }));
  await expect(editFiles(edits)).rejects.toThrow(`${insideAFile} was not changed.`);
  expect([readFileSync(file, "utf8"), readdirSync(folder)]).toEqual(["\ufeffmine", ["config"]]);
});
