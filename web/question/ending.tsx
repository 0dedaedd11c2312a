// How an ask ended, and what the model really got.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { TERMINAL } from "../../shared/ask/ask.ts";
import { sessionOf } from "../../shared/protocol/session.ts";
import { textToCopy } from "../../shared/result/answer.ts";
import { shorten } from "../../shared/text/text.ts";
import { type Ending, holdsText, isKept } from "../asks/endings.ts";
import { hostName, tab } from "../asks/this-tab.ts";
import { isOneAskLink } from "../connection/link.ts";
import { Copyable, copyText } from "../controls/copyable.tsx";
import { Modal } from "../controls/modal.tsx";
import { UnsentList } from "../controls/unsent-list.tsx";
import { Words } from "../controls/words.tsx";
import { RichText } from "../markdown/rich-text.tsx";
import { waitHeadline } from "./wait-ending.ts";

export type Headline = [mark: string, title: string, detail: string];

const STAGE_TITLES = { sent: "Sent", confirming: "Sent", delivered: "Delivered", handed_over: "Handed over" };

/** How far the result has got, as a sentence. `what` names the result. An ending that 0.3 stored does not say. */
function progressOf({ progress }: Ending, host: string, what: string): string {
  switch (progress?.stage) {
    case "sent":
      return `${host} does not have ${what} yet. It waits for ${progress.waitsFor}.`;
    case "confirming":
      return `${host} has not yet confirmed that it has ${what}.`;
    case "handed_over":
      return `${host} was given ${what}, and has not confirmed that.`;
    default:
      return `${host} has ${what}.`;
  }
}

export const isUnderWay = ({ progress }: Ending): boolean =>
  progress?.stage === "sent" || progress?.stage === "confirming";

export function endingHeadline(ending: Ending): Headline {
  const { id, agent, info, status, replied, held, continued, by, byYou, tooLate, progress, isLate } = ending;
  const host = info?.host ?? hostName(agent);
  const late = tooLate ? "What you sent here came too late and was not used." : "";
  const notApproved = `${late} Nothing was approved.`.trim();
  const mark = isUnderWay(ending) ? "→" : "✓";
  const ofWait = waitHeadline(ending, host);
  if (ofWait) return ofWait;
  if (tab.prose.value[id]) return ["✓", `${host} replied`, "It has not asked again. Continue in its terminal."];
  if (held) return ["–", "Not sent", "What you reviewed has changed on disk, so you are asked again."];
  if (replied) {
    const where = info?.hidesProse ? ` If ${host} answers without asking, read that in its terminal.` : "";
    const kept = " Your answers wait until the agent asks again.";
    const detail = `${progressOf(ending, host, "your reply")}${ending.startedByUser ? "" : kept}${where}`;
    return [mark, byYou ? "Reply sent" : "Replied elsewhere", late || detail];
  }
  switch (status) {
    case "answered":
      // An answer in the host's own dialog never passes through us, so it has no progress.
      if (by === TERMINAL && !progress) return [mark, "Answered in the terminal", late || `${host} has that answer.`];
      // How far a late answer has got matters more than where it was given.
      return byYou || (progress && (isLate || progress.stage === "sent"))
        ? [mark, STAGE_TITLES[progress?.stage ?? "sent"], progressOf(ending, host, "your answer")]
        : [mark, "Answered elsewhere", late || progressOf(ending, host, "the answer from the terminal or another tab")];
    case "cancelled":
      return ["–", byYou ? "Cancelled" : "Cancelled elsewhere", notApproved];
    case "timed_out":
      return ["–", "Timed out", notApproved];
    default:
      if (by === TERMINAL && !tooLate) return ["–", `Dismissed in ${host}`, notApproved];
      if (byYou || (by && !tooLate)) return ["–", "Dismissed", notApproved];
      if (continued) return ["–", "Asked again", "What you wrote has moved to the new questions."];
      if (ending.startedByUser) return ["–", "This review was stopped", notApproved];
      return ["–", "These questions have ended", status ? notApproved : `${host} stopped before it said how.`];
  }
}

/** The answer with its questions, so that it can be pasted to an agent that cannot be reached. */
function CopyAnswer({ got }: { got: NonNullable<Ending["got"]> }): VNode {
  const [copied, setCopied] = useState(false);
  return (
    <button onClick={(event) => copyText(textToCopy(got), event.currentTarget).then(setCopied)}>
      {copied ? "Copied" : "Copy"}
    </button>
  );
}

export function SaveProblem({ agent }: { agent: string }): VNode | null {
  const problem = tab.saveProblems.value[agent];
  if (!problem) return null;
  return (
    <div class="banner">
      <p role="alert">
        <strong>What you write cannot be saved ({problem === "ENOSPC" ? "the disk is full" : problem}).</strong> It
        would not survive if {hostName(agent)} stopped. Saving is tried again every second.
      </p>
    </div>
  );
}

/** Deletes the ask. It asks first if open threads, or text that the user has not sent, would go with it. */
function ClearButton({ ending }: { ending: Ending }): VNode {
  const [isAsking, setAsking] = useState(false);
  const isOffline = ending.key !== undefined && tab.connection.state.value !== "online";
  const atStake = [holdsText(ending) && "unsent text", ending.hasOpenThreads && "open threads"]
    .filter(Boolean)
    .join(" and ");
  function clear(): void {
    setAsking(false);
    tab.clear(ending);
  }
  return (
    <>
      <button
        class="quiet clear"
        title="Delete this ask and all its text"
        disabled={isOffline}
        onClick={atStake ? () => setAsking(true) : clear}
      >
        Clear
      </button>
      {isAsking && (
        <Modal title={`Delete ${atStake}?`} onClose={() => setAsking(false)}>
          <p>This ask holds {atStake} of yours, which Clear deletes for good.</p>
          <div class="ways-on">
            <button disabled={isOffline} onClick={clear}>
              Delete
            </button>
            <button class="primary" onClick={() => setAsking(false)}>
              Keep it
            </button>
          </div>
        </Modal>
      )}
    </>
  );
}

/** `listed` is what it lists of all that the model got, if the rest is shown elsewhere. */
export function EndingDetails({
  ending,
  listed = ending.got ?? [],
}: {
  ending: Ending;
  listed?: Ending["got"];
}): VNode {
  const { got = [], unsent = {}, drafts, undelivered } = ending;
  const prose = tab.prose.value[ending.id];
  // Clear would delete an answer that the model is yet to get.
  const isWaiting = ending.progress?.stage === "sent";
  const isOnline = tab.connection.state.value === "online";
  return (
    <div class="ending">
      {holdsText(ending) && <SaveProblem agent={ending.agent} />}
      {prose && (
        <section class="prose card" aria-label="The agent's reply">
          <RichText text={prose} />
        </section>
      )}
      {undelivered?.text ? (
        <div>
          <p class="aside">Not sent, and only in this browser so far</p>
          <Copyable text={undelivered.text} />
        </div>
      ) : (
        drafts && (
          <div>
            <p class="aside">
              Not sent, and kept for when {ending.startedByUser ? "you start this review" : "the agent asks"} again
            </p>
            <Copyable text={drafts} />
          </div>
        )
      )}
      {Object.keys(unsent).length > 0 && (
        <UnsentList unsent={unsent} onDiscard={isOnline ? (id) => tab.endings.discard(ending, id) : undefined} />
      )}
      {listed.length > 0 && (
        <dl class="scroller card" tabIndex={0} aria-label={isUnderWay(ending) ? "What you sent" : "What the model got"}>
          {listed.map(({ title, text }, at) => (
            <div key={at}>
              <Words as="dt" class="aside" text={title} />
              <Words as="dd" class="given" text={text} />
            </div>
          ))}
        </dl>
      )}
      <div class="ending-buttons">
        {isWaiting && !isOneAskLink && (
          <button disabled={!isOnline} onClick={() => tab.takeBack(ending)}>
            Take back
          </button>
        )}
        {got.length > 0 && <CopyAnswer got={got} />}
        {!isWaiting && !isOneAskLink && isKept(ending) && <ClearButton ending={ending} />}
      </div>
    </div>
  );
}

/** On a smaller screen, an open ending would push the waiting question out of sight. */
const ROOM_FOR_BOTH = "(min-width: 680px) and (min-height: 600px)";

/** The same in a line, above the ask that followed. It says so if it holds text, and with room it then starts open. */
export function LastEnding({ ending }: { ending: Ending }): VNode | null {
  const [mark, title, detail] = endingHeadline(ending);
  const isDismissed = ending.status === undefined || ending.status === "aborted";
  // Decided once, since opening or closing later would move the question below it.
  const [open] = useState(
    (holdsText(ending) || ending.tooLate) && (!ending.byYou || isDismissed) && matchMedia(ROOM_FOR_BOTH).matches,
  );
  if (ending.continued && ending.status === "aborted" && !holdsText(ending)) return null;
  // The top bar names the agent of the ask below, which may be another.
  const isOthers = sessionOf(ending.agent) !== sessionOf(tab.shown.peek()?.agent ?? ending.agent);
  return (
    <details class="fold last-ending" open={open}>
      <summary>
        {mark === "✓" && "✓ "}
        {title}: <Words text={shorten(ending.title, 80)} />
        {isOthers && ending.info && <span class="tag">{shorten(ending.info.project, 24)}</span>}
        {holdsText(ending) && <span class="tag warning">Unsent text</span>}
        {ending.tooLate && <span class="tag warning">Too late</span>}
      </summary>
      <p class="aside">{detail}</p>
      <EndingDetails ending={ending} />
    </details>
  );
}
