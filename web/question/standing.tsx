// Says why an ask on screen is not simply waiting for its answer: the tab is offline, or the agent has gone or gone on.
import type { VNode } from "preact";
import type { WentOn } from "../../shared/ask/schema.ts";
import { isStartedByUser } from "../../shared/ask/started.ts";
import { isTerminalOnly } from "../../shared/ask/wait.ts";
import { describeDrafts } from "../../shared/result/to-answer.ts";
import type { PageAsk, ReportedEnding } from "../asks/page-ask.ts";
import { hostName, tab } from "../asks/this-tab.ts";
import { isOneAskLink } from "../connection/link.ts";
import { Copyable } from "../controls/copyable.tsx";
import { Words } from "../controls/words.tsx";
import { RichText } from "../markdown/rich-text.tsx";
import { endingHeadline, SaveProblem } from "./ending.tsx";

/** A longer message would cover the question, so it starts folded. */
const UNFOLDED_CHARS = 200;

/** For when the answer cannot be sent from here. `advice` follows the heading. */
function Unreachable({ ask, heading, advice }: { ask: PageAsk; heading: string; advice: string }): VNode {
  const { connection } = tab;
  // From `ask.steps`, which has this drawn again at each edit.
  const text = describeDrafts(ask.steps.questions, ask.steps);
  return (
    <div class="banner">
      <p role="alert">
        <strong>{heading}</strong> {advice}
      </p>
      {connection.state.value === "gone" && <button onClick={connection.retry}>Try again</button>}
      {text && <Copyable text={text} />}
    </div>
  );
}

/** What becomes of an answer that is sent while no process holds its ask. */
function lateAdvice({ snapshot: { lateRoute } }: PageAsk): string {
  if (!lateRoute) return "If you resume it, its questions return here. What you typed is kept here.";
  const what = lateRoute.noApproval ? "anything but an approval" : "your answer";
  return `You can still send ${what}, which then waits for ${lateRoute.waitsFor}.`;
}

const WHAT_HAPPENED: Record<WentOn["why"], string> = {
  pending: "asked without waiting",
  timed_out: "went on without an answer",
  // The agent may have quit, or may still show its own dialog, so this does not say that it went on.
  left: "no longer waits for an answer here",
  started: "gets this review only when you send it",
};

function WentOnBanner({ ask, wentOn: { why, said, returned } }: { ask: PageAsk; wentOn: WentOn }): VNode {
  const host = hostName(ask.agent);
  const heading = `${host} ${WHAT_HAPPENED[why === "started" && !ask.isHeld.value ? "left" : why]}.`;
  const heldAdvice = why === "timed_out" || why === "left" ? "You can still send one." : "";
  const usualAdvice = ask.isHeld.value ? heldAdvice : lateAdvice(ask);
  const missing = ask.snapshot.changes ? "the repository no longer has these changes" : "the file is gone";
  // The next round of a changed file says by itself why nothing was sent.
  const advice = returned === "gone" ? `Your approval was not sent, because ${missing}.` : usualAdvice;
  return (
    <div class="banner calm went-on">
      <p role="status">
        <strong>{heading}</strong> {advice}
      </p>
      <button onClick={() => tab.dismiss(ask)}>Dismiss</button>
      {said && (
        <details class="fold" open={said.length <= UNFOLDED_CHARS}>
          <summary>What it has said since</summary>
          <RichText text={said} />
        </details>
      )}
    </div>
  );
}

/** For an ask that has ended elsewhere while the user types in it. */
function EndedBanner({ agent, ending }: { agent: string; ending: ReportedEnding }): VNode {
  const [, title] = endingHeadline({ ...ending, agent, byYou: false, tooLate: false });
  return (
    <div class="banner">
      <p role="alert">
        <strong>
          {title}
          {ending.verdict && (
            <>
              : <Words text={ending.verdict} />
            </>
          )}
          .
        </strong>{" "}
        What you type now is kept in Unsent.
      </p>
    </div>
  );
}

function bannerFor(ask: PageAsk): VNode | null {
  const host = hostName(ask.agent);
  const connection = tab.connection.state.value;
  const wentOn = ask.wentOn.value;
  if (isOneAskLink && tab.connection.expired.value) {
    const advice = "Answer in the terminal, or in your own tab. What you typed is kept.";
    return <Unreachable ask={ask} heading="This link no longer works." advice={advice} />;
  }
  if (connection !== "online") {
    const heading = connection === "gone" ? `${host} is gone.` : `${host} cannot be reached. Reconnecting…`;
    return <Unreachable ask={ask} heading={heading} advice="What you typed is kept here." />;
  }
  if (ask.ending.value) return <EndedBanner agent={ask.agent} ending={ask.ending.value} />;
  if (isTerminalOnly(ask.snapshot)) {
    return (
      <div class="banner calm">
        <p role="status">
          <strong>Answer this in {host}'s terminal.</strong>
        </p>
      </div>
    );
  }
  // The user knows what they have started, so there is nothing to say until something happens.
  if (isStartedByUser(wentOn) && ask.isHeld.value && !wentOn?.said && wentOn?.returned !== "gone") return null;
  if (wentOn) return <WentOnBanner ask={ask} wentOn={wentOn} />;
  if (tab.waiting.value.includes(ask)) return null;
  if (!ask.snapshot.lateRoute) return <Unreachable ask={ask} heading="This agent has gone." advice={lateAdvice(ask)} />;
  return (
    <div class="banner">
      <p role="alert">
        <strong>This agent has gone.</strong> {lateAdvice(ask)}
      </p>
    </div>
  );
}

export function Standing({ ask }: { ask: PageAsk }): VNode {
  return (
    <>
      {bannerFor(ask)}
      <SaveProblem agent={ask.agent} />
    </>
  );
}
