// Runs one agent's asks. A call opens an ask and waits on it. If the call ends first, the ask can stay open, and its
// answer then goes to the host as a late answer.
import type { AgentAsks } from "../../server/store/asks.ts";
import { isUnderWay } from "../../server/store/format.ts";
import type { AskLife } from "../../server/store/life.ts";
import { isAbout } from "../../server/store/open.ts";
import { hasSecret } from "../../shared/ask/edits.ts";
import type { Outcome } from "../../shared/ask/ending.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";
import type { WentOn } from "../../shared/ask/schema.ts";
import { isStartedByUser } from "../../shared/ask/started.ts";
import { isIdle } from "../../shared/ask/wait.ts";
import { type Call, createCall } from "./call.ts";
import type { Host, LateAnswer } from "./host.ts";
import { lateAnswerOf, returnIfChanged, returnSent } from "./late-answer.ts";
import { readFromDisk } from "./on-disk.ts";
import { createOrigins, type Origin } from "./origins.ts";
import type { Settings } from "./settings.ts";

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

/** `hide` masks the user's secrets in what the agent has said. */
export function createAsking(asks: AgentAsks, surfaces: Surfaces, hide = (text: string) => text): Asking {
  const origins = createOrigins(asks, hide, surfaces.unreadable);

  function nextRound(ask: AskLife, origin: Origin): Origin {
    return { ...origin, version: origin.version.next(ask.id) };
  }

  function leaveOpen(ask: AskLife, { host, settings }: Origin, wentOn: WentOn, opensPage = false): void {
    ask.goOn(wentOn);
    surfaces.showOnPage(ask, host, settings, opensPage);
  }

  async function originOf(given: Questionnaire, host: Host, settings: Settings, signal?: AbortSignal): Promise<Origin> {
    const version = await readFromDisk(given, host.session.cwd, signal);
    for (const ask of asks.held()) {
      if (version.path === undefined || !isAbout(ask.stored, version.path, given)) continue;
      const held = origins.get(ask.id)?.version;
      if (version.found) held?.compareWith?.(version.found);
      // The new ask then continues the returned one, so the user is not asked twice about the new text.
      if (held) returnIfChanged(asks, ask, held);
    }
    return { given, host, settings, version };
  }

  asks.subscribe((ask, event) => {
    const origin = origins.get(ask.id);
    if (!origin) return;
    const { wentOn, ended } = ask.stored.state;
    origins.recordIfWritten(ask);
    if (event.type === "reopened") leaveOpen(ask, origin, { why: "left", ...wentOn, returned: undefined });
    else if (event.type === "ended" && event.outcome.superseded && wentOn) {
      const next = nextRound(ask, origin);
      leaveOpen(origins.open(next), next, { ...wentOn, returned: "changed" });
    } else if (event.type === "ended" && ended?.progress?.stage === "sent")
      origin.host.delivery.late?.deliver(lateAnswerOf(asks, ask, origin));
    if (!asks.held().some(({ id }) => id === ask.id)) origins.forget(ask.id);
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
          ask = origins.open(origin);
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
      const ask = origins.open(origin);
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
      const ask = origins.open(origin);
      idle?.abort();
      leaveOpen(ask, origin, { why: "started" }, opensPage);
      return ask;
    },
    adopt(id, host, settings) {
      const taken = origins.takeOver(id, host, settings, (state) => !state.ended || isUnderWay(state));
      if (!taken) return;
      const { ask, origin } = taken;
      const { ended, lateRoute, wentOn } = ask.stored.state;
      if (!ended) return leaveOpen(ask, origin, wentOn ?? { why: "left" });
      ask.advance({ stage: "sent", waitsFor: lateRoute?.waitsFor });
      surfaces.showOnPage(ask, host, settings, false);
      host.delivery.late?.deliver(lateAnswerOf(asks, ask, origin));
    },
    collect(id, host, settings) {
      const taken = origins.takeOver(id, host, settings, ({ ended }) => ended?.progress?.stage === "sent");
      return taken && lateAnswerOf(asks, taken.ask, taken.origin);
    },
    undelivered(id) {
      const ask = asks.held().find((held) => held.id === id);
      const origin = origins.get(id);
      const lateRoute = ask?.stored.state.lateRoute;
      if (!ask || !origin || !lateRoute || ask.stored.state.ended?.progress?.stage !== "confirming") return;
      ask.advance({ stage: "sent", waitsFor: lateRoute.waitsFor });
      origin.host.delivery.late?.deliver(lateAnswerOf(asks, ask, origin));
    },
    noteWhatWasSaid() {
      for (const ask of asks.held()) {
        const said = ask.wentOn && origins.get(ask.id)?.host.saidSince?.(ask.id);
        if (said && ask.wentOn && said !== ask.wentOn.said) ask.goOn({ ...ask.wentOn, said });
      }
    },
  };
}
