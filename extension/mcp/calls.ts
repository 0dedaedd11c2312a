// Decides whether a call continues the one before it. An MCP server sees no transcript, only its own calls.
import { type History, storedHistory } from "../../server/store/history.ts";
import type { Status } from "../../shared/ask/ending.ts";

export interface Calls {
  /** Notes that a call has arrived. `promptAt` is when the user last wrote to the model, if the client says. */
  begin(promptAt: number | undefined): LoggedCall;
  /** For how many more milliseconds a call could repeat this ask, in a client that does not say when its user writes. */
  repeatableMs(ask: string): number;
}

export interface LoggedCall {
  history(session: string): History;
  end(status: Status): void;
}

interface Entry {
  promptAt: number;
  /** The id of its ask, once it has one. */
  ask?: string;
  /** By `Date.now()`, which goes on while the machine sleeps. */
  timedOutAt?: number;
}

/** A call that follows a timeout this soon is taken for the model's own, with no prompt from the user in between. */
const REPEAT_MS = 60_000;

function timeLeftToRepeat(call: Entry | undefined): number {
  return call?.timedOutAt === undefined ? 0 : Math.max(0, call.timedOutAt + REPEAT_MS - Date.now());
}

/** `folder` is Pi's agent folder. */
export function createCalls(folder: string): Calls {
  let latest: Entry | undefined;

  return {
    begin(promptAt) {
      const previous = latest;
      const followsOn = promptAt === undefined ? timeLeftToRepeat(previous) > 0 : promptAt === previous?.promptAt;
      const continued = followsOn ? previous : undefined;
      const call: Entry = { promptAt: continued?.promptAt ?? promptAt ?? Date.now() };
      latest = call;
      return {
        history(session) {
          const stored = storedHistory(folder, session, { promptAt: call.promptAt });
          // The newest ask in the store may be a dead process's, or an older ask's next round.
          const last = continued?.ask ? [{ ask: continued.ask, promptSince: false, revised: true }] : [];
          const others = stored.earlier.filter(({ ask }) => ask !== continued?.ask);
          return {
            ...stored,
            earlier: [...last, ...others.map((other) => ({ ...other, revised: false }))],
            record(id) {
              call.ask = id;
            },
          };
        },
        end(status) {
          if (status === "timed_out") call.timedOutAt = Date.now();
        },
      };
    },
    repeatableMs: (ask) => (latest?.ask === ask ? timeLeftToRepeat(latest) : 0),
  };
}
