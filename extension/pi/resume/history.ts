// Reads the session's record of its asks, and adds to it.
import type { ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";
import { Type } from "typebox";
import { Value } from "typebox/value";
import type { History } from "../../../server/store/history.ts";
import type { Questionnaire } from "../../../shared/ask/question.ts";
import { quietly } from "../../core/quietly.ts";
import { ASK_ENTRY } from "../delivery/entries.ts";
import { appendSafely, type PiSession } from "../session.ts";
import { agentMessageOf } from "../tool/agent-message.ts";
import { oldDrafts } from "./old-drafts.ts";

/** An ask from the API has no `call`. `tookOld`: the drafts in the entries of 0.1 and 0.2 have moved to the store. */
const AskEntry = Type.Object({
  version: Type.Literal(1),
  ask: Type.String(),
  call: Type.Optional(Type.String()),
  tookOld: Type.Optional(Type.Literal(true)),
});

/** The failed message that an abort leaves behind does not count. */
function isModelMessage(entry: SessionEntry): boolean {
  return (
    entry.type === "message" &&
    entry.message.role === "assistant" &&
    !/^(aborted|error)$/.test(entry.message.stopReason)
  );
}

function asksOn(
  branch: SessionEntry[],
  callId: string | undefined,
): Pick<History, "interrupted" | "earlier"> & { tookOld: boolean } {
  const earlier: History["earlier"] = [];
  let promptSince = false;
  let tookOld = false;
  let modelMessages = 0;
  let interrupted: string | undefined;
  for (const entry of branch.toReversed()) {
    if (entry.type === "message" && entry.message.role === "user") promptSince = true;
    if (isModelMessage(entry)) modelMessages++;
    if (entry.type !== "custom" || entry.customType !== ASK_ENTRY || !Value.Check(AskEntry, entry.data)) continue;
    const { ask, call } = entry.data;
    // Some providers use the same call ids in every message, so only an entry after the last message is this call's.
    const isOwn = callId !== undefined && call === callId && modelMessages === 0;
    if (isOwn) interrupted ??= ask;
    const isAnswered = earlier.length === 0 && !promptSince && modelMessages > 0 && Boolean(call && callId);
    earlier.push({ ask, promptSince, revised: isOwn || isAnswered });
    tookOld ||= entry.data.tookOld === true;
  }
  return { interrupted, earlier, tookOld };
}

export function historyOf(
  { pi, mask }: PiSession,
  ctx: ExtensionContext,
  callId: string | undefined,
  questionnaire: Questionnaire,
): History {
  const branch = ctx.sessionManager.getBranch();
  const { interrupted, earlier, tookOld } = asksOn(branch, callId);
  const old = tookOld ? undefined : oldDrafts(branch, questionnaire);
  return {
    interrupted,
    earlier: old ? [...earlier, { ...old, revised: old.revised && earlier.length === 0 }] : earlier,
    agentMessage: (afterReply, lastRound) =>
      callId || lastRound ? mask(agentMessageOf(branch, callId, afterReply, lastRound)) : "",
    // If the session cannot be written, Pi says so itself at its next message.
    record: (ask, took) =>
      quietly(() =>
        appendSafely(pi, ctx, ASK_ENTRY, { version: 1, ask, call: callId, ...(took && { tookOld: true }) }),
      ),
  };
}
