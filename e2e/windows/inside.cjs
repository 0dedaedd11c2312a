// Runs on Windows Node, which cannot use a Unix pipe. It starts a program on Windows pipes, and joins them to three
// sockets of `outside.cjs`. It kills the program when the input ends, as it does if that process is killed.
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { connect } = require("node:net");

const { ports, program, args, cwd, env, wholeInput } = JSON.parse(process.env.WINDOWS_LAUNCH);
const [input, output, errors] = ports.map((port) => connect({ port, host: "127.0.0.1" }).on("error", () => {}));
const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });

input.on("close", () => child.kill());
child.stdin.on("error", () => {});
if (wholeInput) child.stdin.end(wholeInput);
input.pipe(child.stdin, { end: false });
child.stdout.pipe(output);
child.stderr.pipe(errors);
once(child, "close").then(([code]) => {
  process.exitCode = code ?? 1;
  input.destroy();
});
