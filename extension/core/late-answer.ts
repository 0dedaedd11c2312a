// An answer that was sent while no call was waiting, on its way to the model.
import type { AgentAsks } from "../../server/store/asks.ts";
import { goesAhead, saysSomething } from "../../server/store/delivery.ts";
import type { AskLife } from "../../server/store/life.ts";
import type { Outcome } from "../../shared/ask/ending.ts";
import { isStartedByUser } from "../../shared/ask/started.ts";
import { formatLateAnswer } from "../../shared/result/late.ts";
import { formatStartedReview } from "../../shared/result/started.ts";
import type { Host, LateAnswer } from "./host.ts";
import type { DiskVersion } from "./on-disk.ts";
import type { Origin } from "./origins.ts";

const stageAfterReturn = ({ delivery }: Host): "confirming" | "handed_over" =>
  delivery.confirms ? "confirming" : "handed_over";

/** The stored result of an ask that is under way, with its images. */
function sentOutcome({ id, stored }: AskLife): Outcome | undefined {
  const outcome = stored.state.ended?.outcome;
  const attached = outcome?.drafts.flatMap(({ images }) => images) ?? [];
  return outcome && { ...outcome, ask: id, images: attached.flatMap((image) => stored.images().get(image.id) ?? []) };
}

/** Takes back a sent approval if its file or its changes differ by now. Says whether it did. */
export function returnIfChanged(asks: AgentAsks, ask: AskLife, version: DiskVersion): boolean {
  const outcome = sentOutcome(ask);
  const isSent = ask.stored.state.ended?.progress?.stage === "sent";
  if (!outcome || !isSent || !goesAhead(ask.stored, outcome)) return false;
  const file = version.check(true);
  if (file === "same") return false;
  ask.takeBack();
  const reopened = asks.find(ask.id);
  reopened?.goOn({ why: "left", ...reopened.wentOn, returned: file === "new" ? "changed" : "gone" });
  if (file === "new") reopened?.close({ status: "aborted", drafts: [], superseded: true });
  return true;
}

/** What a host gets for an ask that the user has sent while no call was waiting. */
export function lateAnswerOf(asks: AgentAsks, ask: AskLife, { host, version }: Origin): LateAnswer {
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
      const outcome = stage() === "sent" && !returnIfChanged(asks, ask, version) && sentOutcome(ask);
      if (!outcome) return undefined;
      if (version.check(true) !== "same") outcome.fileChanged = true;
      ask.advance({ stage: stageAfterReturn(host) });
      if (isStartedByUser(ask.wentOn)) return formatStartedReview(ask.questionnaire, outcome);
      return formatLateAnswer(ask.questionnaire, outcome, ask.stored.state.askedAt);
    },
  };
}

/** The outcome for a call that repeats an ask which the user has sent meanwhile. */
export function returnSent(ask: AskLife, host: Host): Outcome | undefined {
  const outcome = sentOutcome(ask);
  ask.advance({ stage: stageAfterReturn(host) });
  return outcome;
}
