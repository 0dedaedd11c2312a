import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { storeEarlierAsks } from "../../../e2e/support/earlier.ts";
import { ROOT } from "../../../scripts/setup.mjs";
import { createFileStore } from "../../../server/store/files.ts";
import { PROTOCOL } from "../../../shared/protocol/constants.ts";
import { proofsOf } from "../../../shared/protocol/proof.ts";
import { loadSettings } from "../../core/settings.ts";
import { checkPi } from "./pi.ts";
import { formatReport } from "./report.mjs";
import { checkServers } from "./server.ts";
import { checkSettings } from "./settings.ts";
import { quote } from "./shell.mjs";
import { checkStore } from "./store.ts";

const isWindows = process.platform === "win32";

function scratch(files: Record<string, unknown> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "ask doctor-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return folder;
}

const saying = (state: string, words: string) => ({ state, text: expect.stringContaining(words) });

describe("a suggested command", () => {
  test.skipIf(isWindows).each(["/a b/c", "/it's", '/$HOME/`id`/"x"!', "~/*;&", "/日本語"])("keeps %s in sh", (path) => {
    expect(execFileSync("/bin/sh", ["-c", `printf %s ${quote(path)}`], { encoding: "utf8" })).toBe(path);
  });

  test.each([
    ["C:\\ask\\cli.js", '"C:\\ask\\cli.js"'],
    ["C:\\O'Neil & Co\\cli.js", '"C:\\O\'Neil & Co\\cli.js"'],
    ["\\\\wsl$\\it's", "'\\\\wsl$\\it''s'"],
  ])("quotes %s on Windows", (path, quoted) => expect(quote(path, "win32")).toBe(quoted));
});

test("the report wraps words at 80 columns but never a command, and shows no address or escape code", () => {
  const run = `node ${"'/a long path' ".repeat(8)}open`;
  const text = `${"A word. ".repeat(30)}\x1b[2J at "https://ntfy.sh/topic"`;
  const report = formatReport([{ name: "Server", findings: [{ state: "broken", text, run }] }], false);
  expect(report.split("\n").filter((line) => line.length > 80)).toEqual([" ".repeat(23) + run]);
  expect(report).not.toContain("topic");
  expect(report).not.toContain("\x1b");
});

test.each([
  '{"notify": "https://ntfy.sh/s3cret" "port": 1}',
  '{"notify": https://ntfy.sh/s3cret}',
  '{"notify": "ntfy.sh/s3cret"}',
  '{"notify": ["ntfy.sh/s3cret"]}',
  '{"ntfy.sh/s3cret": true}',
  '{"url": "https://s3cret.example"}',
  '"https://ntfy.sh/s3cret"',
])("the settings %s are broken, and their address is not shown", async (text) => {
  const folder = scratch({ "ask-web.json": text });
  const { settings, warnings } = await loadSettings(folder, {});
  const findings = checkSettings(folder, settings, warnings);
  expect(findings).toMatchObject([{ state: "broken" }, saying("note", "ask-web.json")]);
  expect(JSON.stringify(findings)).not.toContain("s3cret");
});

describe("the store", () => {
  test("names the asks that cannot be opened, and still counts the others", () => {
    const folder = scratch();
    const privateFolder = join(folder, "ask-web");
    storeEarlierAsks(folder, 4);
    const [damaged, later] = createFileStore(privateFolder).list();
    writeFileSync(join(privateFolder, "asks", damaged, "ask.json"), "{");
    writeFileSync(join(privateFolder, "asks", later, "ask.json"), '{"version": 99}');
    expect(checkStore(privateFolder)).toMatchObject([
      saying("ok", "has 2 asks"),
      saying("note", "later pi-ask-web can open 1 other ask"),
      saying("note", "1 damaged ask"),
    ]);
  });

  test.each(["ask-web", "ask-web/asks"])("is broken if %s is a file", (name) => {
    expect(checkStore(join(scratch({ [name]: "" }), "ask-web"))).toMatchObject([saying("broken", "is not a folder")]);
  });

  test.skipIf(isWindows || process.getuid?.() === 0)("gives the command that makes its folder writable", () => {
    const privateFolder = join(scratch({ "ask-web/asks/swept": "" }), "ask-web");
    chmodSync(join(privateFolder, "asks"), 0o500);
    const [{ state, run }] = checkStore(privateFolder);
    execFileSync("/bin/sh", ["-c", run]);
    expect([state, checkStore(privateFolder)[0].state]).toEqual(["broken", "ok"]);
  });
});

describe("a recorded server", () => {
  /** Proves `secret` and then closes the socket, as a server of 0.3 does. */
  async function listen(secret: string) {
    const server = createServer();
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const { port } = server.address();
    new WebSocketServer({ server }).on("connection", (socket) =>
      socket.once("message", async (hello) => {
        const [proof] = await proofsOf({ secret, port, nonces: [JSON.parse(String(hello)).nonce, "ours"] });
        socket.send(JSON.stringify({ type: "challenge", nonce: "ours", proof }));
        socket.once("message", () => socket.close());
      }),
    );
    return port;
  }

  async function check(name: string, port: number, given = {}) {
    const build = { root: "/old", id: "old", version: "0.3.0", time: 0 };
    const running = { pid: process.pid, secret: "secret", since: 0 };
    const folder = scratch({ [name]: { port, tokens: {}, tab: true, build, running }, "ask-web.json": given });
    const root = scratch({
      "package.json": { version: "0.4.0" },
      "dist/page/index.html": "",
      "dist/server/main.js": "",
    });
    return checkServers(folder, root, (await loadSettings(folder, {})).settings);
  }

  test("of another version is named, with what to do", async () => {
    const port = await listen("secret");
    const [older] = await check("server-3-0-abc.json", port);
    expect(older).toMatchObject(saying("note", `On port ${port}, with a tab and no agents. It is 0.3.0`));
    expect(older.text).toContain("/reload");
    expect(await check("server-99-0-abc.json", port)).toMatchObject([saying("note", "Update this one")]);
  });

  test("is broken if it could not take the port of the settings", async () => {
    const findings = await check(`server-${PROTOCOL}-1-abc.json`, await listen("secret"), { port: 1 });
    expect(findings).toMatchObject([saying("broken", "Port 1 of the settings was taken")]);
  });

  test("does not count if another program has its port and its process id", async () => {
    expect(await check("server-3-0-abc.json", await listen("another"))).toMatchObject([saying("ok", "None runs")]);
  });
});

test.each([
  [[ROOT], "ok", "Installed"],
  [[{ source: "git:https://me:s3cret@example.com/me/pi-ask-web" }], "ok", "a copy that Pi keeps"],
  [["../another", ROOT], "ok", "Installed"],
  [["npm:another", "."], "off", "Not installed"],
])("Pi with the packages %j is %s", (packages, state, words) => {
  const findings = checkPi(scratch({ "settings.json": { packages } }), ROOT);
  expect(findings).toMatchObject([saying(state, words)]);
  expect(JSON.stringify(findings)).not.toContain("s3cret");
});

test.each([
  [["moved/pi-ask-web"], ["broken", "off"]],
  [["my clone"], ["note", "off"]],
  [
    ["moved/pi-ask-web", ROOT],
    ["ok", "note"],
  ],
])("Pi with the packages %j is told to forget the folder that is gone", (packages, states) => {
  const folder = scratch({ "settings.json": { packages } });
  const findings = checkPi(folder, ROOT);
  expect(findings.map(({ state }) => state)).toEqual(states);
  expect(findings).toContainEqual(
    expect.objectContaining({
      text: expect.stringContaining("which is gone"),
      run: `pi remove ${quote(join(folder, packages[0]))}`,
    }),
  );
});
