// Runs one agent's asks. A call opens an ask and waits on it. If the call ends first, the ask can stay open, and its
// answer then goes to the host as a late answer.
import type { AgentAsks } from "../../server/store/asks.ts";
import { goesAhead, saysSomething } from "../../server/store/delivery.ts";
import { isUnderWay, type SavedState } from "../../server/store/format.ts";
import type { History } from "../../server/store/history.ts";
import type { AskLife } from "../../server/store/life.ts";
import { isAbout, openAsk } from "../../server/store/open.ts";
import { isUnwrittenWait } from "../../server/store/waits.ts";
import { withVerdict } from "../../shared/ask/approval.ts";
import { hasSecret } from "../../shared/ask/edits.ts";
import type { Outcome } from "../../shared/ask/ending.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";
import type { WentOn } from "../../shared/ask/schema.ts";
import { isStartedByUser } from "../../shared/ask/started.ts";
import { isIdle } from "../../shared/ask/wait.ts";
import { formatLateAnswer } from "../../shared/result/late.ts";
import { formatStartedReview } from "../../shared/result/started.ts";
import { type Call, createCall } from "./call.ts";
import type { Host, LateAnswer } from "./host.ts";
import { checkNow, type DiskVersion, readFromDisk, storedVersion } from "./on-disk.ts";
import { agentInfoOf } from "./page/agent-info.ts";
import type { Settings } from "./settings.ts";

/** What an ask was opened from. It is kept while the ask is held, to open the next round if the file changes. */
interface Origin {
  given: Questionnaire;
  host: Host;
  settings: Settings;
  version: DiskVersion;
  startedByUser?: boolean;
}

/** Where asks are shown. */
export interface Surfaces {
  /** Shows the ask everywhere while the call waits. Rejects if nothing can show it. */
  showWaiting(ask: AskLife, host: Host, settings: Settings, call: Call): Promise<void>;
  /** Lists an ask without a call on the page. `opensPage`: a pane or browser may open for it. */
  showOnPage(ask: AskLife, host: Host, settings: Settings, opensPage: boolean): void;
  unreadable(host: Host, error: unknown): void;
}

interface StartOptions {
  /** False if the caller opens the page itself. */
  opensPage?: boolean;
  /** If it fires while the subject is being read, no ask opens. */
  stopped?: AbortSignal;
}

export interface Asking {
  /** Opens an ask, and waits for the call's outcome. Undefined if `aborted` fires before there is an ask. */
  call(given: Questionnaire, host: Host, settings: Settings, aborted: AbortSignal): Promise<Outcome | undefined>;
  /** Opens an ask on which no call waits. Gives an outcome only if this repeats an ask that the user has sent. */
  post(given: Questionnaire, host: Host, settings: Settings): Promise<Outcome | undefined>;
  /** Opens a review that the user has started. If an ask about the same subject is open already, it may give that ask. */
  start(given: Questionnaire, host: Host, settings: Settings, options?: StartOptions): Promise<AskLife>;
  /** Takes over a stored ask that is open, or whose result is under way, unless another process holds it. */
  adopt(id: string, host: Host, settings: Settings): void;
  /** Takes over a stored answer that no host has been given yet, without showing its ask. */
  collect(id: string, host: Host, settings: Settings): LateAnswer | undefined;
  /** The host has lost the result that a call returned, so it goes as a late answer. */
  undelivered(id: string): void;
  /** Updates what the agent has said since each ask that it went on without. */
  noteWhatWasSaid(): void;
}

const stageAfterReturn = ({ delivery }: Host): "confirming" | "handed_over" =>
  delivery.confirms ? "confirming" : "handed_over";

/** The stored result of an ask that is under way, with its images. */
function sentOutcome({ id, stored }: AskLife): Outcome | undefined {
  const outcome = stored.state.ended?.outcome;
  const attached = outcome?.drafts.flatMap(({ images }) => images) ?? [];
  return outcome && { ...outcome, ask: id, images: attached.flatMap((image) => stored.images().get(image.id) ?? []) };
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

/** `hide` masks the user's secrets in what the agent has said. */
export function createAsking(asks: AgentAsks, surfaces: Surfaces, hide = (text: string) => text): Asking {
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
      unreadable: (error) => surfaces.unreadable(host, error),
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
          late && !hasSecret(given.questions) ? { waitsFor: late.waitsFor, noApproval: late.noApproval } : undefined,
      },
    });
    // A repeated call's ask keeps the version that its `checkDisk` belongs to.
    origins.set(ask.id, { ...origin, version: origins.get(ask.id)?.version ?? version });
    return ask;
  }

  function nextRound(ask: AskLife, origin: Origin): Origin {
    return { ...origin, version: origin.version.next(ask.id) };
  }

  function leaveOpen(ask: AskLife, { host, settings }: Origin, wentOn: WentOn, opensPage = false): void {
    ask.goOn(wentOn);
    surfaces.showOnPage(ask, host, settings, opensPage);
  }

  /** Takes back a sent approval if its file or its changes differ by now. Says whether it did. */
  function returnIfChanged(ask: AskLife): boolean {
    const outcome = sentOutcome(ask);
    const isSent = ask.stored.state.ended?.progress?.stage === "sent";
    // With `fileChanged`, the user has sent it although the file was gone, and the model is told so.
    if (!outcome || !isSent || outcome.fileChanged || !goesAhead(ask.stored, outcome)) return false;
    const file = origins.get(ask.id)?.version.check(true) ?? "same";
    if (file === "same") return false;
    ask.takeBack();
    const reopened = asks.find(ask.id);
    reopened?.goOn({ why: "left", ...reopened.wentOn, returned: file === "new" ? "changed" : "gone" });
    if (file === "new") reopened?.close({ status: "aborted", drafts: [], superseded: true });
    return true;
  }

  function lateAnswerOf(ask: AskLife, { host, version }: Origin): LateAnswer {
    // After Take back, a new object stands for the ask, and a new late answer follows its next send.
    const stage = (): string | undefined =>
      asks.held().includes(ask) ? ask.stored.state.ended?.progress?.stage : undefined;
    const waitFor = (waitsFor: string): void => ask.advance({ stage: "sent", waitsFor });
    const sent = ask.stored.state.ended?.outcome;
    return {
      ask: ask.id,
      isNews: sent !== undefined && saysSomething(sent),
      isPrompt: isStartedByUser(ask.wentOn),
      waitFor: (what) => stage() === "sent" && waitFor(what),
      putBack: (what) => stage() === "confirming" && waitFor(what),
      check: version.look,
      take() {
        const outcome = stage() === "sent" && !returnIfChanged(ask) && sentOutcome(ask);
        if (!outcome) return undefined;
        if (version.check(true) !== "same") outcome.fileChanged = true;
        ask.advance({ stage: stageAfterReturn(host) });
        if (isStartedByUser(ask.wentOn)) return formatStartedReview(ask.questionnaire, outcome);
        return formatLateAnswer(ask.questionnaire, outcome, ask.stored.state.askedAt);
      },
    };
  }

  function returnSent(ask: AskLife, host: Host): Outcome | undefined {
    const outcome = sentOutcome(ask);
    ask.advance({ stage: stageAfterReturn(host) });
    return outcome;
  }

  async function originOf(given: Questionnaire, host: Host, settings: Settings, signal?: AbortSignal): Promise<Origin> {
    const version = await readFromDisk(given, host.session.cwd, signal);
    for (const ask of asks.held()) {
      if (version.path === undefined || !isAbout(ask.stored, version.path, given)) continue;
      await origins.get(ask.id)?.version.look?.();
      // The new ask then continues the returned one, so the user is not asked twice about the new text.
      returnIfChanged(ask);
    }
    return { given, host, settings, version };
  }

  /** Holds one of the session's stored asks, if it can be answered late, `isWanted` holds and no process has it. */
  function takeOver(
    id: string,
    host: Host,
    settings: Settings,
    isWanted: (state: SavedState) => boolean,
  ): { ask: AskLife; origin: Origin } | undefined {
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

  asks.subscribe((ask, event) => {
    const origin = origins.get(ask.id);
    if (!origin) return;
    const { wentOn, ended, sessionFile } = ask.stored.state;
    const isWritten = !isUnwrittenWait(ask.stored);
    if (isWritten && sessionFile) unrecorded.get(ask.id)?.();
    if (isWritten || ask.signal.aborted) unrecorded.delete(ask.id);
    if (event.type === "reopened") leaveOpen(ask, origin, { why: "left", ...wentOn, returned: undefined });
    else if (event.type === "ended" && event.outcome.superseded && wentOn) {
      const next = nextRound(ask, origin);
      leaveOpen(open(next), next, { ...wentOn, returned: "changed" });
    } else if (event.type === "ended" && ended?.progress?.stage === "sent")
      origin.host.delivery.late?.deliver(lateAnswerOf(ask, origin));
    if (!asks.held().some(({ id }) => id === ask.id)) origins.delete(ask.id);
  });

  return {
    async call(given, host, settings, aborted) {
      const first = await originOf(given, host, settings, aborted).catch((error: unknown) => {
        if (!aborted.aborted) throw error;
      });
      if (!first) return undefined;
      let origin = first;
      // After a timeout, a secret that the user was about to paste would land in the agent's prompt.
      const timeout = settings.timeouts && !hasSecret(given.questions) ? given.timeout : undefined;
      const call = createCall(host.delivery, aborted);
      let ask: AskLife | undefined;
      try {
        while (!aborted.aborted) {
          ask = open(origin);
          if (ask.signal.aborted) return returnSent(ask, host);
          const own = origins.get(ask.id) ?? origin;
          const waiting = call.waitOn(ask, timeout);
          // A host can leave a closed dialog's promise pending forever, so the outcome never waits for the surfaces.
          const shown = surfaces.showWaiting(ask, host, settings, call);
          const outcome = await Promise.race([waiting, shown.then(() => waiting)]);
          if (!outcome.superseded) return outcome;
          origin = nextRound(ask, own);
        }
        return undefined;
      } finally {
        if (ask?.hasCall) ask.abort();
        call.end();
      }
    },
    async post(given, host, settings) {
      const origin = await originOf(given, host, settings);
      const ask = open(origin);
      if (ask.signal.aborted) return returnSent(ask, host);
      leaveOpen(ask, origin, { why: "pending" }, true);
      return undefined;
    },
    async start(given, host, settings, { opensPage = true, stopped } = {}) {
      const origin = { ...(await originOf(given, host, settings, stopped)), startedByUser: true };
      stopped?.throwIfAborted();
      const { path } = origin.version;
      const same = asks.held().findLast((ask) => !ask.signal.aborted && isAbout(ask.stored, path, given));
      // The model's own ask keeps its questions. A review of an older text gives way to a new one, with its drafts.
      const isOutdated = same && isStartedByUser(same.wentOn) && origins.get(same.id)?.version.check(true) !== "same";
      // Only the tab shows an idle agent, so its ask gives way to a review of that message too.
      const idle = same && isIdle(same.stored.state) ? same : undefined;
      if (same && !isOutdated && !idle) return same;
      const ask = open(origin);
      idle?.abort();
      leaveOpen(ask, origin, { why: "started" }, opensPage);
      return ask;
    },
    adopt(id, host, settings) {
      const taken = takeOver(id, host, settings, (state) => !state.ended || isUnderWay(state));
      if (!taken) return;
      const { ask, origin } = taken;
      const { ended, lateRoute, wentOn } = ask.stored.state;
      if (!ended) return leaveOpen(ask, origin, wentOn ?? { why: "left" });
      ask.advance({ stage: "sent", waitsFor: lateRoute?.waitsFor });
      surfaces.showOnPage(ask, host, settings, false);
      host.delivery.late?.deliver(lateAnswerOf(ask, origin));
    },
    collect(id, host, settings) {
      const taken = takeOver(id, host, settings, ({ ended }) => ended?.progress?.stage === "sent");
      return taken && lateAnswerOf(taken.ask, taken.origin);
    },
    undelivered(id) {
      const ask = asks.held().find((held) => held.id === id);
      const origin = origins.get(id);
      const lateRoute = ask?.stored.state.lateRoute;
      if (!ask || !origin || !lateRoute || ask.stored.state.ended?.progress?.stage !== "confirming") return;
      ask.advance({ stage: "sent", waitsFor: lateRoute.waitsFor });
      origin.host.delivery.late?.deliver(lateAnswerOf(ask, origin));
    },
    noteWhatWasSaid() {
      for (const ask of asks.held()) {
        const said = ask.wentOn && origins.get(ask.id)?.host.saidSince?.(ask.id);
        if (said && ask.wentOn && said !== ask.wentOn.said) ask.goOn({ ...ask.wentOn, said });
      }
    },
  };
}
