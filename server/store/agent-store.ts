import { describeError } from "../../shared/text/excerpt.ts";
import { keepsDrafts } from "./endings.ts";
import type { FileStore } from "./files.ts";
import { isUnderWay, type Store, type StoredAsk } from "./format.ts";
import { isUnwrittenWait } from "./waits.ts";

/**
 * The store as an agent uses it. An ask that has no session file is kept in memory, and so is a wait in which the user
 * has written nothing. An ask that the disk refuses stays there until a later try succeeds.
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
      if (ask.state.wait && owned.has(id)) disk.claim(id);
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

  function removeFromDisk(id: string): void {
    setUnsaved(id, undefined);
    attempt(() => disk.remove(id));
  }

  /** Each kind has its own room, so that an agent's many waits do not push out an ask that holds text. */
  function forgetOldest(isOfKind: (ask: StoredAsk) => boolean): void {
    const spare = [...memory].filter(([id, ask]) => isOfKind(ask) && !owned.has(id) && !unsaved.has(id));
    for (const [oldest] of spare.slice(0, -KEPT_IN_MEMORY)) memory.delete(oldest);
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
      if (ask.state.sessionFile && isUnwrittenWait(ask)) removeFromDisk(ask.state.id);
      else if (ask.state.sessionFile) save(ask);
      forgetOldest(isUnwrittenWait);
      forgetOldest((kept) => !isUnwrittenWait(kept));
    },
    remove(id) {
      memory.delete(id);
      removeFromDisk(id);
    },
    takeNumbers(state, count) {
      const known = Math.max(state.lastNumber ?? 0, lastNumbers.get(state.agent) ?? 0);
      const stored = state.sessionFile && attempt(() => disk.takeNumbers({ ...state, lastNumber: known }, count));
      const last = stored || known + count;
      lastNumbers.set(state.agent, last);
      return last;
    },
    isOwned: (id) => owned.has(id) || (!unsaved.has(id) && attempt(() => disk.isOwned(id)) === true),
    claim(ask) {
      const { id, sessionFile } = ask.state;
      const rival = sessionFile && !isUnwrittenWait(ask) ? attempt(() => disk.claim(id)) : undefined;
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
