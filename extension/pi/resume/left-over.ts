// What an earlier process of this session has left to do. It is loaded only for a session that has asked, and loads
// little itself, since most such sessions have nothing left.
import { join } from "node:path";
import type { ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";
import { createFileStore } from "../../../server/store/files.ts";
import { isUnderWay, type SavedState } from "../../../server/store/format.ts";
import { storedHistory } from "../../../server/store/history.ts";
import { asksDeliveredAt } from "../delivery/entries.ts";
import type { InterruptedCall } from "./interrupted.ts";

export interface LeftOver {
  /** The asks whose result the session has, although the process died before it could note that. */
  delivered: string[];
  /** The asks that are still open, or whose answer has yet to be delivered, oldest first. */
  unfinished: string[];
  /** The interrupted calls to ask again. */
  calls: InterruptedCall[];
}

function storedAsks(folder: string, session: string): SavedState[] {
  const store = createFileStore(join(folder, "ask-web"));
  return storedHistory(folder, session)
    .earlier.toReversed()
    .flatMap(({ ask }) => {
      try {
        return (typeof ask === "string" && store.read(ask)?.state) || [];
      } catch {
        // The next ask that needs this one's drafts reports the damage.
        return [];
      }
    });
}

/** Whether the user has sent, cancelled or dismissed the ask, in a way that needs no waiting call. */
function isDealtWith({ lateRoute, ended }: SavedState): boolean {
  return lateRoute !== undefined && ended?.by !== undefined && !ended.held;
}

/** Compares what the store says about a session's asks with what the session holds. */
export function sortOut(asks: SavedState[], entries: SessionEntry[], hasUI: boolean): Omit<LeftOver, "calls"> {
  const inSession = new Set(entries.flatMap(asksDeliveredAt));
  const delivered = asks.filter((ask) => isUnderWay(ask) && inSession.has(ask.id));
  // Without a UI nobody is there to answer, so an open ask stays with the server.
  const unfinished = asks.filter(
    (ask) => ask.lateRoute && (isUnderWay(ask) ? !inSession.has(ask.id) : !ask.ended && hasUI),
  );
  return { delivered: delivered.map(({ id }) => id), unfinished: unfinished.map(({ id }) => id) };
}

/** `folder` is Pi's agent folder. Undefined if nothing is left. */
export function findLeftOver(
  folder: string,
  ctx: ExtensionContext,
  interrupted: InterruptedCall[],
): LeftOver | undefined {
  const asks = storedAsks(folder, ctx.sessionManager.getSessionId());
  const { delivered, unfinished } = sortOut(asks, ctx.sessionManager.getEntries(), ctx.hasUI);
  const calls = interrupted.filter((call) => !asks.some((ask) => ask.id === call.ask && isDealtWith(ask)));
  return delivered.length + unfinished.length + calls.length > 0 ? { delivered, unfinished, calls } : undefined;
}
