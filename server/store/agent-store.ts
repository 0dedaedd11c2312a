import { describeError } from "../../shared/text/excerpt.ts";
import { keepsDrafts } from "./endings.ts";
import type { FileStore } from "./files.ts";
import { isUnderWay, type Store, type StoredAsk } from "./format.ts";

/**
 * The store as an agent uses it. An ask that has no session file is kept in memory. So is an ask that the disk refuses,
 * until a later try succeeds.
 */
export interface AgentStore extends Store {
  /** Makes this process the ask's owner. Returns the id of the process that already is, if there is one. */
  claim(ask: StoredAsk): number | undefined;
  release(id: string): void;
  /** Why the disk refuses some ask, for as long as it does. */
  problem(): string | undefined;
  onProblemChange(listener: () => void): void;
  /** The process is about to stop, so this is the last try to save what the disk has refused. */
  close(): void;
}

const KEPT_IN_MEMORY = 20;
const RETRY_MS = 1000;

/** No method but `read` throws. `failed` is called instead, each time that the disk refuses a write. */
export function createAgentStore(disk: FileStore, failed: (error: unknown) => void): AgentStore {
  const memory = new Map<string, StoredAsk>();
  const owned = new Set<string>();
  /** The asks whose copy on the disk is out of date, each with the reason. Their claim stays, so that no process uses it. */
  const unsaved = new Map<string, string>();
  /** By session, the last number that this process gave to a thread. */
  const lastNumbers = new Map<string, number>();
  const listeners: (() => void)[] = [];
  let retry: NodeJS.Timeout | undefined;

  const problem = (): string | undefined => unsaved.values().next().value;

  function attempt<T>(use: () => T): T | undefined {
    try {
      return use();
    } catch (error) {
      failed(error);
      return undefined;
    }
  }

  function setUnsaved(id: string, reason: string | undefined): void {
    const before = problem();
    if (reason) unsaved.set(id, reason);
    else if (unsaved.delete(id) && !owned.has(id)) attempt(() => disk.release(id));
    if (problem() === before) return;
    clearInterval(retry);
    process.off("exit", close);
    if (problem()) {
      retry = setInterval(saveAgain, RETRY_MS).unref();
      process.on("exit", close);
    }
    for (const listener of listeners) listener();
  }

  function save(ask: StoredAsk): void {
    const { id } = ask.state;
    try {
      disk.write(ask);
      memory.delete(id);
      setUnsaved(id, undefined);
    } catch (error) {
      // The code alone, since the whole message names a temporary file.
      setUnsaved(id, (error as NodeJS.ErrnoException).code ?? describeError(error));
      failed(error);
    }
  }

  function saveAgain(): void {
    for (const ask of [...memory.values()]) if (unsaved.has(ask.state.id)) save(ask);
  }

  /**
   * An outdated copy may hold erased text, and a full disk still lets us delete it. It must stay while it may be the
   * only copy of text that the user has not sent, or if another process needs it to deliver or to correct the result.
   */
  function removeOutdatedCopy(id: string, isLastChance: boolean): void {
    const state = unsaved.has(id) && memory.get(id)?.state;
    if (!state || keepsDrafts(state) || isUnderWay(state)) return;
    if (isLastChance || Object.keys(state.unsent).length === 0) attempt(() => disk.remove(id));
  }

  function close(): void {
    saveAgain();
    for (const id of [...unsaved.keys()]) {
      removeOutdatedCopy(id, true);
      setUnsaved(id, undefined);
    }
  }

  return {
    read: (id) => memory.get(id) ?? disk.read(id),
    write(ask) {
      memory.set(ask.state.id, ask);
      if (ask.state.sessionFile) save(ask);
      const spare = [...memory.keys()].filter((id) => !owned.has(id) && !unsaved.has(id));
      for (const oldest of spare.slice(0, -KEPT_IN_MEMORY)) memory.delete(oldest);
    },
    remove(id) {
      memory.delete(id);
      setUnsaved(id, undefined);
      attempt(() => disk.remove(id));
    },
    takeNumbers(state, count) {
      const known = Math.max(state.lastNumber ?? 0, lastNumbers.get(state.agent) ?? 0);
      const stored = state.sessionFile && attempt(() => disk.takeNumbers({ ...state, lastNumber: known }, count));
      const last = stored || known + count;
      lastNumbers.set(state.agent, last);
      return last;
    },
    isOwned: (id) => owned.has(id) || (!unsaved.has(id) && attempt(() => disk.isOwned(id)) === true),
    claim({ state: { id, sessionFile } }) {
      const rival = sessionFile ? attempt(() => disk.claim(id)) : undefined;
      if (!rival) owned.add(id);
      return rival;
    },
    release(id) {
      owned.delete(id);
      if (unsaved.has(id)) removeOutdatedCopy(id, false);
      else attempt(() => disk.release(id));
    },
    problem,
    onProblemChange: (listener) => listeners.push(listener),
    close,
  };
}
