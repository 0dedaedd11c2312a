// The server's process. An agent starts it, detached, from its build in `dist/server`.

import { randomBytes } from "node:crypto";
import { rmSync, watchFile } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { describeError } from "../../shared/text/excerpt.ts";
import { dial } from "../client/dial.ts";
import type { Launch, ServerRecord } from "../messages.ts";
import { readRecord, siblingsOf, writeRecord } from "../record.ts";
import { createFileStore } from "../store/files.ts";
import { createArchive } from "./archive.ts";
import { watchLifetime } from "./lifetime.ts";
import { createRouter } from "./router.ts";
import { createServer } from "./server.ts";
import { createTokenStore } from "./tokens.ts";

const YIELD_MS = 1000;
const FILE_CHECK_MS = 1000;

/** Asks a server of another build to give up a fixed port. That server exits, unless an ask is waiting on it. */
async function askForPort(file: string, port: number): Promise<ServerRecord | undefined> {
  const holder = siblingsOf(file)
    .map(readRecord)
    .find((record) => record?.port === port);
  // Keep this process alive while it waits: `dial` unrefs its socket, and the server is not listening yet.
  const alive = setInterval(() => {}, YIELD_MS);
  const dialled = holder && (await dial(holder, {}));
  dialled?.send({ type: "yield" });
  await Promise.race([
    new Promise<void>((resolve) => (dialled ? dialled.listen(() => {}, resolve) : resolve())),
    delay(YIELD_MS),
  ]);
  void dialled?.close();
  clearInterval(alive);
  return holder;
}

async function serve({ file, build, port: setting, lastPort, replaces }: Launch): Promise<void> {
  const server = await createServer(fileURLToPath(new URL("../page", import.meta.url)));
  const previous = readRecord(file) ?? (setting ? await askForPort(file, setting) : undefined);
  const port = await server.listen(previous?.port ?? lastPort, setting);
  // Keep the old tokens only on the old port. If another program took that port, it may have read them from a tab.
  let record = {
    pid: process.pid,
    port,
    secret: randomBytes(32).toString("hex"),
    tokens: previous?.port === port ? previous.tokens : {},
  };
  const isOurs = (): boolean => readRecord(file)?.secret === record.secret;
  let exiting = false;

  async function exit(): Promise<void> {
    if (exiting) return;
    exiting = true;
    // Close the port before deleting the record: an agent that finds no record starts a new server on the same port.
    await server.close();
    if (isOurs()) rmSync(file, { force: true });
    process.exit(0);
  }

  function save(tokens: ServerRecord["tokens"]): void {
    record = { ...record, tokens };
    try {
      if (isOurs()) writeRecord(file, record);
    } catch {
      // The tokens still work on this server. Only a server that replaces this one would not know them.
    }
  }

  const tokens = createTokenStore(record.tokens, save);
  const archive = createArchive(createFileStore(dirname(file)));
  server.admit({
    port,
    secret: record.secret,
    tokens,
    router: createRouter(build, tokens, archive, watchLifetime(exit)),
  });
  const rival = readRecord(file);
  if (rival && rival.pid !== replaces) return void setImmediate(exit);
  writeRecord(file, record);
  watchFile(file, { interval: FILE_CHECK_MS }, () => isOurs() || exit());
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, exit);
}

// The agent may be gone by the time this is written.
process.stdout.on("error", () => {});
try {
  await serve(JSON.parse(process.argv[2] ?? ""));
  process.stdout.write("\n");
} catch (error) {
  process.stdout.write(`${describeError(error)}\n`, () => process.exit(1));
}
