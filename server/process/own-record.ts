// The running server's side of its record.
import { isRunning } from "../liveness.ts";
import { type Running, readRecord, type ServerRecord, writeRecord } from "../record.ts";

export interface OwnRecord {
  readonly current: ServerRecord;
  save(changes: Partial<ServerRecord>): void;
}

export const RECORD_CHECK_MS = 1000;

/**
 * Writes the record, and writes it again if it is deleted or damaged. Calls `displaced` if its folder is gone, or if an
 * older server has claimed the file: that server is the one that tabs know.
 */
export function keepRecord(file: string, first: ServerRecord & { running: Running }, displaced: () => void): OwnRecord {
  const { secret, since } = first.running;
  let current: ServerRecord = first;

  function write(): void {
    const other = readRecord(file)?.running;
    if (other && other.since < since && isRunning(other)) {
      displaced();
      return;
    }
    try {
      writeRecord(file, current);
    } catch (error) {
      // On a full disk this server still works. Only the next one would miss the newest tokens.
      if ((error as NodeJS.ErrnoException).code === "ENOENT") displaced();
    }
  }

  writeRecord(file, current);
  setInterval(() => current.running && readRecord(file)?.running?.secret !== secret && write(), RECORD_CHECK_MS);
  return {
    get current(): ServerRecord {
      return current;
    },
    save(changes) {
      // The next server may own the file as soon as this one has recorded its exit.
      if (!current.running) return;
      current = { ...current, ...changes };
      write();
    },
  };
}
