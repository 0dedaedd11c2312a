// The asks that Codex left open when it quit, and that the user can still send. Codex names its thread only in a call,
// so a server cannot know that it runs for a resumed thread. Every server therefore wakes any thread that has an answer.
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { createAsks } from "../../../server/store/asks.ts";
import { createFileStore } from "../../../server/store/files.ts";
import type { SavedState } from "../../../server/store/format.ts";
import type { Host, LateAnswer } from "../../core/host.ts";
import { createRuntime, type Runtime } from "../../core/runtime.ts";
import { findTranscript } from "./install.ts";
import { needsWaking, WAITS_FOR, wake } from "./late.ts";

export interface LeftAsks {
  /** The ids of the thread's asks whose answers wait, oldest first. */
  answeredIn(thread: string): string[];
  /** Wakes a thread for each answer that waits now, or is sent before `close`. */
  watch(hostOf: (thread: string) => Host): void;
  close(): Promise<unknown>;
}

const POLL_MS = 2000;
/** How many of the store's latest asks are searched for those that Codex left. */
const SEARCHED_ASKS = 200;

const isSent = ({ ended }: SavedState): boolean => ended?.progress?.stage === "sent";

/** `folder` is Pi's agent folder. `tool` is the name of the tool that returns late answers. */
export function createLeftAsks(folder: string, tool: string): LeftAsks {
  const store = createFileStore(join(folder, "ask-web"));
  const closed = new AbortController();
  const reporters: Runtime[] = [];

  /** Those of the asks that are Codex's, and are open or have an answer that waits. */
  function unfinished(ids: string[]): SavedState[] {
    return ids.flatMap((id) => {
      try {
        const state = store.read(id)?.state;
        return state?.lateRoute?.waitsFor === WAITS_FOR.resume && (!state.ended || isSent(state)) ? state : [];
      } catch {
        // A damaged ask is reported when a call needs it.
        return [];
      }
    });
  }

  const allUnfinished = (): SavedState[] => unfinished(store.list().slice(0, SEARCHED_ASKS)).reverse();

  /** Only an ask's own agent can tell the page what it waits for, so this process stands in for the thread. */
  async function reportFailure(id: string, host: Host, error: unknown): Promise<void> {
    const reporter = createRuntime(folder);
    reporters.push(reporter);
    const deliver = (answer: LateAnswer): void => answer.waitFor(WAITS_FOR.copy(error));
    await reporter.adopt([id], {
      ...host,
      delivery: { confirms: false, late: { waitsFor: WAITS_FOR.resume, deliver } },
    });
  }

  async function announce(id: string, host: Host): Promise<void> {
    const thread = host.session.id;
    const waitFor = (waitsFor: string): void => createAsks(store).find(id)?.advance({ stage: "sent", waitsFor });
    // Stored first, so that another server does not queue a second message.
    waitFor(WAITS_FOR.reading);
    try {
      await wake(thread, tool);
    } catch (error) {
      waitFor(WAITS_FOR.resume);
      // Without a transcript, the thread belongs to a Codex with another home folder.
      if ((await findTranscript(thread)) && !closed.signal.aborted) await reportFailure(id, host, error);
    }
  }

  async function watch(hostOf: (thread: string) => Host): Promise<void> {
    /** The sends for which this process has run the command, each as its ask's id and its time. */
    const tried = new Set<string>();
    let watched = allUnfinished();
    while (watched.length > 0) {
      for (const { id } of watched) {
        // Read just before it is used, since each announcement takes a while.
        const [state] = unfinished([id]);
        const send = `${id} ${state?.ended?.at}`;
        if (!state || !needsWaking(state) || tried.has(send) || store.isOwned(id)) continue;
        tried.add(send);
        await announce(id, hostOf(state.agent));
      }
      await delay(POLL_MS, undefined, { signal: closed.signal, ref: false });
      watched = unfinished(watched.map(({ id }) => id));
    }
  }

  return {
    answeredIn: (thread) =>
      allUnfinished().flatMap((state) => (state.agent === thread && isSent(state) ? state.id : [])),
    // It rejects at `close`, or if the store cannot be used, which a call then reports.
    watch: (hostOf) => void watch(hostOf).catch(() => {}),
    close() {
      closed.abort();
      return Promise.all(reporters.map((reporter) => reporter.shutdown()));
    },
  };
}
