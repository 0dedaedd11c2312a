// The server's process. An agent starts it, detached, from its build in `dist/server`.
import { randomBytes } from "node:crypto";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { PROTOCOL } from "../../shared/protocol/constants.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import { noteTabActivity } from "../activity.ts";
import { DIST } from "../build.ts";
import { thisProcess } from "../liveness.ts";
import type { Launch } from "../messages.ts";
import { readRecord, removeOldRecords, type ServerRecord } from "../record.ts";
import { createFileStore } from "../store/files.ts";
import { createArchive } from "./archive.ts";
import { watchLifetime } from "./lifetime.ts";
import { keepRecord, RECORD_CHECK_MS } from "./own-record.ts";
import { createRouter } from "./router.ts";
import { createServer } from "./server.ts";
import { createTokenStore } from "./tokens.ts";

/** How long a server of ours that holds the port may take to write its record, also if that was just deleted. */
const RIVAL_MS = RECORD_CHECK_MS + 500;

async function serve({ protocol, file, build, port: setting, replaces }: Launch): Promise<void> {
  if (protocol !== PROTOCOL) throw new Error("pi-ask-web was updated; type /reload, or restart the agent");
  let forward: URL | undefined;
  let exiting = false;
  const server = await createServer(join(DIST, "page"), () => forward);
  const previous = readRecord(file);
  const hadLinks = Object.keys(previous?.tokens ?? {}).length > 0;
  // A fixed port that was once taken is tried again as soon as no link names the other port.
  const remembered = hadLinks || setting === 0 ? previous?.port : undefined;
  const port = await server.listen(remembered, setting);
  if (port !== (remembered ?? (setting || port))) await delay(RIVAL_MS);
  const rival = readRecord(file)?.running;
  if (rival && rival.pid !== replaces) return void setImmediate(() => process.exit(0));

  // Keep the old tokens only on the old port. If another program took that port, it may have read them from a tab.
  const { tokens: known = {}, tab = false } = previous?.port === port ? previous : {};
  const running = { ...thisProcess(), secret: randomBytes(32).toString("hex"), since: Date.now() };
  const record = keepRecord(file, { port, tokens: known, tab, build, running }, close);
  removeOldRecords(dirname(file));

  function close(): void {
    if (!exiting) void server.close().finally(() => process.exit(0));
    exiting = true;
  }

  function exit(changes?: Partial<ServerRecord>): void {
    if (!exiting) record.save({ ...changes, running: undefined });
    close();
  }

  const tokens = createTokenStore(known, (all) => record.save({ tokens: all }));
  const router = createRouter({
    build,
    record,
    tokens,
    lostPort: hadLinks && previous?.port !== port ? previous?.port : undefined,
    archive: createArchive(createFileStore(dirname(file))),
    changed: watchLifetime(() => exit(record.current.tab ? {} : { tokens: {} })),
    retire: exit,
    noteActivity: () => noteTabActivity(dirname(file)),
    setForward(url) {
      forward = url && port === setting ? new URL(url) : undefined;
    },
  });
  server.admit({ port, secret: running.secret, tokens, router });
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => exit());
}

// The agent may be gone by the time this is written.
process.stdout.on("error", () => {});
try {
  await serve(JSON.parse(process.argv[2] ?? ""));
  process.stdout.write("\n");
} catch (error) {
  process.stdout.write(`${describeError(error)}\n`, () => process.exit(1));
}
