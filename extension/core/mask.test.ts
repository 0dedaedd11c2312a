import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { mask, maskOutputFile, spellingsOf } from "./mask.ts";

const SECRET = 'p@ss"word/1';
const KEY = "-----BEGIN KEY-----\nMIIEvQIBADANBg\nkqhkiG9w0BAQEF\n-----END KEY-----\n";

test.each([
  [SECRET, `+ TOKEN='${SECRET}'`, "+ TOKEN='[secret hidden]'"],
  [SECRET, JSON.stringify({ token: SECRET }), '{"token":"[secret hidden]"}'],
  [SECRET, `?key=${encodeURIComponent(SECRET)}`, "?key=[secret hidden]"],
  [SECRET, "p%40ss%22word/1 p%40ss%22word%2f1", "[secret hidden] [secret hidden]"],
  [SECRET, String.raw`p\@ss\"word/1`, "[secret hidden]"],
  ["it's café time", String.raw`'it'\''s café time' it%27s+caf%C3%A9+time`, "'[secret hidden]' [secret hidden]"],
  [KEY, KEY, "[secret hidden]"],
  [KEY, "2: MIIEvQIBADANBg\r\n", "2: [secret hidden]\r\n"],
  ["1234567", "port 1234567", "port 1234567"],
])("%j in %j is masked as %j", (secret, output, masked) => {
  expect(mask(output, spellingsOf(secret))).toBe(masked);
});

test.each(["", "a:", "api:", "user:"])("a secret after %j is masked in base64", (user) => {
  expect(mask(btoa(user + SECRET), spellingsOf(SECRET))).toMatch(/^\w{0,7}\[secret hidden\][\w=]{0,3}$/);
});

test("the file that holds a long output is masked", async () => {
  const folder = mkdtempSync(join(tmpdir(), "ask-mask-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const fullOutputPath = join(folder, "output.log");
  writeFileSync(fullOutputPath, `1\n${SECRET}\n2`);
  await maskOutputFile({ fullOutputPath }, spellingsOf(SECRET));
  expect(readFileSync(fullOutputPath, "utf8")).toBe("1\n[secret hidden]\n2");
});

test("details are masked too, and an image is not", () => {
  const image = { type: "image", data: SECRET };
  expect(mask({ content: [image], details: { lines: [SECRET, 2] } }, spellingsOf(SECRET))).toEqual({
    content: [image],
    details: { lines: ["[secret hidden]", 2] },
  });
});

test("output that is still arriving does not show the start of a secret", () => {
  expect(mask("TOKEN=p@ss", spellingsOf(SECRET), true)).toBe("TOKEN=");
});
