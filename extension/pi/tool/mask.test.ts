import { expect, test } from "vitest";
import { mask, spellingsOf } from "./mask.ts";

const SECRET = 'p@ss"word/1';
const KEY = "-----BEGIN KEY-----\nMIIEvQIBADANBg\nkqhkiG9w0BAQEF\n-----END KEY-----\n";

test.each([
  [SECRET, `+ TOKEN='${SECRET}'`, "+ TOKEN='[secret hidden]'"],
  [SECRET, JSON.stringify({ token: SECRET }), '{"token":"[secret hidden]"}'],
  [SECRET, `?key=${encodeURIComponent(SECRET)}`, "?key=[secret hidden]"],
  [SECRET, `${btoa(SECRET)}\n`, "[secret hidden]=\n"],
  [KEY, KEY, "[secret hidden]"],
  [KEY, "2: MIIEvQIBADANBg\r\n", "2: [secret hidden]\r\n"],
  ["1234567", "port 1234567", "port 1234567"],
])("%j in %j is masked as %j", (secret, output, masked) => {
  expect(mask(output, spellingsOf(secret))).toBe(masked);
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
