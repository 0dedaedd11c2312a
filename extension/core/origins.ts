// Opens an agent's asks, or takes them over from the store, and keeps what each one was opened from.
import type { AgentAsks } from "../../server/store/asks.ts";
import type { SavedState } from "../../server/store/format.ts";
import type { History } from "../../server/store/history.ts";
import type { AskLife } from "../../server/store/life.ts";
import { openAsk } from "../../server/store/open.ts";
import { isUnwrittenWait } from "../../server/store/waits.ts";
import { withVerdict } from "../../shared/ask/approval.ts";
import { hasSecret } from "../../shared/ask/edits.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";
import { isStartedByUser } from "../../shared/ask/started.ts";
import type { Host } from "./host.ts";
import { checkNow, type DiskVersion, storedVersion } from "./on-disk.ts";
import { agentInfoOf } from "./page/agent-info.ts";
import type { Settings } from "./settings.ts";

/** What an ask was opened from. It is kept while the ask is held, to open the next round if the file changes. */
export interface Origin {
  given: Questionnaire;
  host: Host;
  settings: Settings;
  version: DiskVersion;
  startedByUser?: boolean;
}

interface HeldAsk {
  ask: AskLife;
  origin: Origin;
}

export interface Origins {
  /** Undefined once the ask is no longer held. */
  get(id: string): Origin | undefined;
  open(origin: Origin): AskLife;
  /** Holds one of the session's stored asks, if it can be answered late, `isWanted` holds and no process has it. */
  takeOver(id: string, host: Host, settings: Settings, isWanted: (state: SavedState) => boolean): HeldAsk | undefined;
  /** Ties a wait to its session once the user has written in it. */
  recordIfWritten(ask: AskLife): void;
  forget(id: string): void;
}

/** A host need not have recorded the ask that a new one replaces, and would take that ask for an interrupted one. */
function historyAfter(replaced: string | undefined, history: History): History {
  if (!replaced) return history;
  const others = history.earlier.filter(({ ask }) => ask !== replaced);
  return {
    ...history,
    interrupted: undefined,
    earlier: [{ ask: replaced, promptSince: false, revised: true }, ...others],
  };
}

/** `hide` masks the user's secrets in what the agent has said. `unreadable` is told of drafts that cannot be restored. */
export function createOrigins(
  asks: AgentAsks,
  hide: (text: string) => string,
  unreadable: (host: Host, error: unknown) => void,
): Origins {
  const origins = new Map<string, Origin>();

  /** What ties each wait to its session. It is done when the user first writes in the wait. */
  const unrecorded = new Map<string, () => void>();

  /** A wait continues no earlier ask. */
  function historyFor({ host, version }: Origin, questionnaire: Questionnaire): History {
    const history = host.history(questionnaire);
    if (!host.wait) return historyAfter(version.replaces, history);
    const record = (id: string): void => void unrecorded.set(id, () => host.history(questionnaire).record(id, false));
    return { ...history, interrupted: undefined, earlier: [], record };
  }

  function open(origin: Origin): AskLife {
    const { given, host, settings, version } = origin;
    const replies = given.replies?.map((reply) => ({ ...reply, text: hide(reply.text) }));
    const questionnaire = withVerdict({ ...given, ...version.documents, replies });
    const history = historyFor(origin, questionnaire);
    const { late } = host.delivery;
    const ask = openAsk(asks, {
      questionnaire,
      history: { ...history, agentMessage: (...since) => hide(history.agentMessage(...since)) },
      texts: version.texts,
      checkDisk: checkNow(version),
      startedByUser: origin.startedByUser,
      unreadable: (error) => unreadable(host, error),
      facts: {
        agent: host.session.id,
        sessionFile: host.session.file,
        info: agentInfoOf(host),
        listed: settings.inbox && settings.page,
        hasRecap: settings.review === "always" || (settings.review === "batch" && given.questions.length > 1),
        wait: host.wait,
        // The agent answers comments on its own message in its next message.
        noReplies: host.noReplies || (origin.startedByUser && version.path === undefined) || undefined,
        path: version.path,
        // A secret is never stored, so it cannot wait for a later delivery.
        lateRoute:
          late && !hasSecret(given.questions)
            ? { waitsFor: late.waitsFor, noApproval: late.noApproval, atOnce: late.atOnce }
            : undefined,
      },
    });
    // A repeated call's ask keeps the version that its `checkDisk` belongs to.
    origins.set(ask.id, { ...origin, version: origins.get(ask.id)?.version ?? version });
    return ask;
  }

  function takeOver(
    id: string,
    host: Host,
    settings: Settings,
    isWanted: (state: SavedState) => boolean,
  ): HeldAsk | undefined {
    const found = asks.store.read(id);
    if (found?.state.agent !== host.session.id || !isWanted(found.state)) return undefined;
    if (origins.has(id) || asks.store.claim(found)) return undefined;
    // Read again, since another process may have changed it just before the claim.
    const stored = asks.store.read(id) ?? found;
    const { lateRoute, path } = stored.state;
    if (!lateRoute || !isWanted(stored.state)) {
      asks.store.release(id);
      return undefined;
    }
    const { context, file, changes, replies } = stored.documents();
    const version = storedVersion(stored.documents(), path, stored.texts);
    const startedByUser = isStartedByUser(stored.state.wentOn);
    const origin = {
      given: { questions: stored.questions, context, file, changes, replies },
      host,
      settings,
      version,
      startedByUser,
    };
    const ask = asks.hold(stored, true, checkNow(version));
    origins.set(id, origin);
    return { ask, origin };
  }

  function recordIfWritten(ask: AskLife): void {
    const isWritten = !isUnwrittenWait(ask.stored);
    if (isWritten && ask.stored.state.sessionFile) unrecorded.get(ask.id)?.();
    if (isWritten || ask.signal.aborted) unrecorded.delete(ask.id);
  }

  return { get: (id) => origins.get(id), open, takeOver, recordIfWritten, forget: (id) => void origins.delete(id) };
}
