import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadSettings } from "./settings.ts";

function load(contents?, env = {}) {
  const folder = mkdtempSync(join(tmpdir(), "ask-settings-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  if (contents !== undefined) writeFileSync(join(folder, "ask-web.json"), contents);
  return loadSettings(folder, env);
}

const DEFAULTS = {
  open: "pane",
  page: true,
  port: 0,
  linger: 28_800,
  inbox: true,
  terminal: "wizard",
  review: "batch",
  timeouts: true,
  rpc: true,
  headless: false,
  bell: true,
  permissions: "list",
  notifyAfter: 60,
  toolName: "ask_user",
};

test.each([undefined, "", "// nothing yet", '{"port": null}'])("%j gives the defaults", async (contents) => {
  expect(await load(contents)).toEqual({ settings: DEFAULTS, warnings: [] });
});

const TYPED =
  '// mine\r\n{"open": "Never", "Bell": "FALSE", "port": "4100", "toolName": "Ask", "openCommand": ["Zoë’s", "{url}"],}';
test.each([
  ["UTF-8 with a BOM", `\ufeff${TYPED}`],
  ["UTF-16", Buffer.from(`\ufeff${TYPED}`, "utf16le")],
  ["UTF-16, big-endian", Buffer.from(`\ufeff${TYPED}`, "utf16le").swap16()],
  ["in a markdown fence", `\`\`\`json\r\n${TYPED}\r\n\`\`\`\r\n`],
  ["Windows-1252", Buffer.from(TYPED.replace("’", "\x92"), "latin1")],
])("reads a file as people save it: %s", async (_, contents) => {
  expect(await load(contents)).toEqual({
    settings: { ...DEFAULTS, open: "never", bell: false, port: 4100, toolName: "Ask", openCommand: ["Zoë’s", "{url}"] },
    warnings: [],
  });
});

test.each(["little", "big"])("reads %s-endian UTF-16 with no BOM and few letters", async (order) => {
  const bytes = Buffer.from('{"port":4100}', "utf16le");
  const { settings, warnings } = await load(order === "big" ? bytes.swap16() : bytes);
  expect([settings.port, warnings]).toEqual([4100, []]);
});

test("the environment overrides the file", async () => {
  const { settings } = await load('{"linger": 5}', {
    PI_ASK_WEB_LINGER: "0",
    PI_ASK_WEB_OPEN_COMMAND: '["my browser", "{url}"]',
  });
  expect(settings).toMatchObject({ linger: 0, openCommand: ["my browser", "{url}"], open: "browser" });
});

test("a bad setting gives one warning that names it, and its default", async () => {
  const { settings, warnings } = await load('{"port": 70000, "openCommand": ["firefox"], "bel": 1, "rpc": false}', {
    PI_ASK_WEB_REVIEW: "often",
  });
  expect(settings).toEqual({ ...DEFAULTS, rpc: false });
  expect(warnings).toEqual([
    expect.stringContaining("openCommand in ask-web.json"),
    expect.stringContaining("port in ask-web.json"),
    expect.stringContaining("review in PI_ASK_WEB_REVIEW"),
    expect.stringContaining('"bel"'),
  ]);
});

test.each([
  ["UTF-8", "utf8"],
  ["UTF-16 with no BOM", "utf16le"],
  ["Windows-1252", "latin1"],
])("reads a short file whose comment has one accent: %s", async (_, encoding) => {
  expect(await load(Buffer.from('// café\n{"port":4100}', encoding))).toEqual({
    settings: { ...DEFAULTS, port: 4100 },
    warnings: [],
  });
});

test("a file that is not text is ignored with a warning", async () => {
  expect(await load(Buffer.from("\x89PNG\r\n\x1a\n", "latin1"))).toEqual({
    settings: DEFAULTS,
    warnings: [expect.stringContaining("ask-web.json is ignored: binary")],
  });
});

test("a broken file is ignored, with its line", async () => {
  expect(await load('{\n"open": never}')).toEqual({
    settings: DEFAULTS,
    warnings: [expect.stringContaining("line 2")],
  });
});

test.each([
  ["https://Box.example.net", "https://box.example.net/"],
  ["https://example.net:8443/proxy/4100", "https://example.net:8443/proxy/4100/"],
  ["http://localhost:8080/proxy/4100/", "http://localhost:8080/proxy/4100/"],
  ["http://example.net/", undefined],
  ["https://*.example.net/", undefined],
  ["https://me:pw@example.net/", undefined],
  ["https://example.net/#token", undefined],
  ["example.net", undefined],
])("the url %s is read as %s", async (url, read) => {
  const { settings, warnings } = await load(JSON.stringify({ url, port: 4100 }));
  expect([settings.url, warnings.length]).toEqual([read, read ? 0 : 1]);
});

test("url needs port", async () => {
  const { settings, warnings } = await load('{"url": "https://example.net"}');
  expect([settings.url, warnings]).toEqual([undefined, [expect.stringContaining("needs a fixed port")]]);
});

test.each([
  ["https://ntfy.example/my-topic", "https://ntfy.example/my-topic"],
  [
    ["my script", "--loud"],
    ["my script", "--loud"],
  ],
  ['["notify-me"]', ["notify-me"]],
  ["ntfy.example/my-topic", undefined],
  ["notify-me --loud", undefined],
  ["file:///etc/hosts", undefined],
  [[], undefined],
])("notify %j is read as %j", async (notify, expected) => {
  const { settings, warnings } = await load(JSON.stringify({ notify }));
  expect(settings.notify).toEqual(expected);
  expect(warnings).toHaveLength(expected ? 0 : 1);
});
