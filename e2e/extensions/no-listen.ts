// A sandbox that lets no program that Pi starts listen on a port.
import children from "node:child_process";
import { syncBuiltinESMExports } from "node:module";

const FAIL = `import { Server } from "node:net";
Server.prototype.listen = function () {
  const error = Object.assign(new Error("listen EPERM: operation not permitted 127.0.0.1"), { code: "EPERM" });
  process.nextTick(() => this.emit("error", error));
  return this;
};`;

export default function noListen() {
  const { spawn } = children;
  const NODE_OPTIONS = `--import data:text/javascript;base64,${btoa(FAIL)}`;
  children.spawn = (program, args, options) =>
    spawn(program, args, { ...options, env: { ...options?.env, NODE_OPTIONS } });
  syncBuiltinESMExports();
}
