import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { namedImages, readPicture } from "./pictures.ts";

const folder = mkdtempSync(join(tmpdir(), "ask-pictures-"));
afterAll(() => rmSync(folder, { recursive: true }));

async function read(contents: string, source = "a.svg", cwd = folder) {
  writeFileSync(join(folder, "a.svg"), contents);
  return Buffer.from((await readPicture(source, cwd)).split(",")[1], "base64").toString();
}

test("images are named in footnotes and extra texts, beside text too deep to parse, and not in code", async () => {
  const context = `![a](a b.png)[^1] \`![no](no.png)\`\n\n[^1]: ![b](b.png)\n\n${"- ".repeat(5000)}`;
  expect([...(await namedImages({ questions: [], context }, ["![c](~/c.png)"]))]).toEqual([
    "a b.png",
    "b.png",
    "~/c.png",
  ]);
});

test.each([`<!DOCTYPE ${"[]".repeat(40)}`, "<!--".repeat(4000), "<?".repeat(8000), "<html><svg>"])(
  "a file that only starts like XML is not an image (%#)",
  (contents) => expect(read(contents)).rejects.toThrow("not a PNG"),
);

test("an SVG gets its size from its viewBox, unless it has one", async () => {
  const prologue = '\ufeff<?xml version="1.0"?>\n<!-- é -->\n<!DOCTYPE svg [<!ENTITY a "b">]>\n';
  expect(await read(`${prologue}<svg width="100%" viewBox="0 0 40 30"/>`)).toBe(
    `${prologue}<svg width="40" height="30" viewBox="0 0 40 30"/>`,
  );
  expect(await read('<svg width="9" viewBox="0 0 40 30"/>')).toBe('<svg width="9" viewBox="0 0 40 30"/>');
});

test("~ is the home folder", async () => {
  vi.stubEnv("HOME", folder).stubEnv("USERPROFILE", folder);
  expect(await read('<svg width="9"/>', "~/a.svg", join(folder, "elsewhere"))).toBe('<svg width="9"/>');
  vi.unstubAllEnvs();
});
