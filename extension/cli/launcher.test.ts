import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { ROOT } from "../../scripts/setup.mjs";
import { installLauncher } from "./launcher.ts";

describe.skipIf(process.platform === "win32")("the launcher's script", () => {
  let root;
  let launcher;
  let script;
  beforeEach(async () => {
    root = realpathSync(mkdtempSync(join(tmpdir(), "ask 'launcher' $(x) *")));
    launcher = (await installLauncher(join(root, "launcher"))).program;
    // This machine's own Node must not be found.
    writeFileSync(
      launcher,
      readFileSync(launcher, "utf8").replace(/^usual_folders=.*/m, 'usual_folders="$HOME/usual"'),
    );
    script = join(root, "cli.cjs");
    writeFileSync(
      script,
      `const input = require("node:fs").readFileSync(0, "utf8");
      console.log(JSON.stringify({ node: process.env.NODE, parent: process.ppid, args: process.argv.slice(2), input }));`,
    );
  });
  afterEach(() => rmSync(root, { recursive: true }));

  /** A real Node that reports this path and version. */
  function addNode(folder, version) {
    const path = join(root, folder, "node");
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      `${path}.cjs`,
      `process.env.NODE = ${JSON.stringify(folder)};
      process.execPath = ${JSON.stringify(path)};
      Object.defineProperty(process.versions, "node", { value: "${version}" });`,
    );
    writeFileSync(path, '#!/bin/sh\nexec "$REAL_NODE" --require "$0.cjs" "$@"\n', { mode: 0o755 });
  }

  const name = (folder) => writeFileSync(join(root, "launcher", "node-path"), `${join(root, folder, "node")}\n`);

  function start(path = [], args = ["mcp"]) {
    const PATH = path.map((folder) => (folder.startsWith(".") ? folder : join(root, folder))).join(":");
    const env = { HOME: root, REAL_NODE: process.execPath, PATH };
    return spawnSync(launcher, [script, ...args], { cwd: root, env, input: "event", encoding: "utf8" });
  }
  const nodeThatRuns = (path) => JSON.parse(start(path).stdout).node;

  test("runs the Node of set-up, whatever a project puts on the PATH", () => {
    addNode("mine", "20.19.0");
    addNode("project", "24.0.0");
    name("mine");
    expect(nodeThatRuns(["project"])).toBe("mine");
  });

  test.each(["nvm/v%/bin", "fnm/v%/installation/bin", "mise/%/bin"])(
    "takes the newest version that is left in %s, with no PATH",
    (layout) => {
      for (const version of ["8.17.0", "20.19.0", "22.3.0"]) addNode(layout.replace("%", version), version);
      name(layout.replace("%", "22.1.0"));
      expect(nodeThatRuns([])).toBe(layout.replace("%", "22.3.0"));
    },
  );

  test("on the PATH, passes over a Node that is too old or that a project controls", () => {
    addNode("old", "20.18.3");
    for (const folder of ["relative", "node_modules/.bin", "good", "usual"]) addNode(folder, "22.0.0");
    name("gone");
    const unfit = ["old", "./relative", "node_modules/.bin"];
    expect(nodeThatRuns([...unfit, "good"])).toBe("good");
    expect(nodeThatRuns(unfit)).toBe("usual");
  });

  test("after a search, the command has its arguments and input, and the client as its parent", () => {
    addNode("real", "22.0.0");
    mkdirSync(join(root, "shims"));
    writeFileSync(join(root, "shims", "node"), '#!/bin/sh\n"$HOME/real/node" "$@"\nexit $?\n', { mode: 0o755 });
    name("gone");
    const args = ["hook", "a b", "*", ""];
    expect(JSON.parse(start(["shims"], args).stdout)).toEqual({
      node: "real",
      parent: process.pid,
      args,
      input: "event",
    });
  });

  test("a process whose Node is deleted while it runs can still start the server", () => {
    for (const version of ["22.1.0", "22.3.0"]) addNode(`nvm/v${version}/bin`, version);
    name("nvm/v22.1.0/bin");
    writeFileSync(
      script,
      `const { createJiti } = require(${JSON.stringify(join(ROOT, "node_modules", "jiti"))});
      const { findNode } = createJiti(__filename, { fsCache: false })(${JSON.stringify(join(ROOT, "server", "client", "find-node.ts"))});
      require("node:fs").rmSync(process.execPath);
      const { path, options } = findNode();
      require("node:child_process").execFileSync(path, ["-p", "process.env.NODE"], { ...options, stdio: "inherit" });`,
    );
    expect(start().stdout).toBe("nvm/v22.3.0/bin\n");
  });

  test.each([
    ["no Node", () => name("gone"), "no other Node 20.19 or later was found"],
    ["no record of a Node", () => rmSync(join(root, "launcher", "node-path")), "no other Node"],
    ["no package", () => rmSync(script), "cli.cjs is gone. Run set-up again"],
  ])("with %s, it never exits with 2, and is silent in the hooks of every turn", (_, breakIt, reason) => {
    breakIt();
    for (const hook of ["prompt", "stop"])
      expect(start([], ["hook", hook])).toMatchObject({ status: 0, stdout: "", stderr: "" });
    for (const args of [["hook", "claude"], ["mcp"]])
      expect(start([], args)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(reason) });
  });
});
