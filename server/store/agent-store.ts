import type { FileStore } from "./files.ts";
import type { Store, StoredAsk } from "./format.ts";

/** The store as an agent uses it. An ask that has no session file, or that the disk refuses, is kept in memory. */
export interface AgentStore extends Store {
  /** Makes this process the ask's owner. Returns the id of the process that already is, if there is one. */
  claim(ask: StoredAsk): number | undefined;
  release(id: string): void;
  /** If the disk refused the ask's last write, deletes the older copy there. A full disk still allows that. */
  removeOutdatedCopy(id: string): void;
}

const KEPT_IN_MEMORY = 20;

/** No method but `read` throws. `failed` is called instead, each time that the disk refuses a write. */
export function createAgentStore(disk: FileStore, failed: (error: unknown) => void): AgentStore {
  const memory = new Map<string, StoredAsk>();
  const owned = new Set<string>();

  function attempt<T>(use: () => T): T | undefined {
    try {
      return use();
    } catch (error) {
      failed(error);
      return undefined;
    }
  }

  return {
    read: (id) => memory.get(id) ?? disk.read(id),
    write(ask) {
      const { id, sessionFile } = ask.state;
      memory.set(id, ask);
      if (sessionFile) {
        attempt(() => {
          disk.write(ask);
          memory.delete(id);
        });
      }
      for (const oldest of [...memory.keys()].slice(0, -KEPT_IN_MEMORY)) memory.delete(oldest);
    },
    remove(id) {
      memory.delete(id);
      attempt(() => disk.remove(id));
    },
    removeOutdatedCopy(id) {
      if (memory.get(id)?.state.sessionFile) attempt(() => disk.remove(id));
    },
    isOwned: (id) => owned.has(id) || attempt(() => disk.isOwned(id)) === true,
    claim({ state: { id, sessionFile } }) {
      const rival = sessionFile ? attempt(() => disk.claim(id)) : undefined;
      if (!rival) owned.add(id);
      return rival;
    },
    release(id) {
      owned.delete(id);
      attempt(() => disk.release(id));
    },
  };
}
