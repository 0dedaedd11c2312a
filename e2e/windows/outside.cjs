// Stands in for a Windows program, with its input, output and exit code. See `inside.cjs`.
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { createServer } = require("node:net");

async function listen(join) {
  const server = createServer((socket) => {
    join(socket.on("error", () => {}));
    server.close();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return server.address().port;
}

async function main() {
  const { wine, bridge, ...launch } = JSON.parse(process.argv[2]);
  const ports = await Promise.all([
    listen((socket) => process.stdin.pipe(socket)),
    listen((socket) => socket.pipe(process.stdout)),
    listen((socket) => socket.pipe(process.stderr)),
  ]);
  // In a variable, since Wine would quote an argument anew.
  const env = { ...process.env, WINDOWS_LAUNCH: JSON.stringify({ ports, args: process.argv.slice(3), ...launch }) };
  const [code] = await once(spawn(wine, bridge, { env, stdio: "ignore" }), "exit");
  process.exitCode = code ?? 1;
  process.stdin.destroy();
}

main();
