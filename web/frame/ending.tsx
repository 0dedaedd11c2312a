// How an ask ended, and what the model really got.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Ending, holdsText } from "../asks/endings.ts";
import { Copyable } from "../controls/copyable.tsx";
import { UnsentList } from "../controls/unsent-list.tsx";
import { Words } from "../markdown/direction.tsx";
import { RichText } from "../markdown/rich-text.tsx";
import { hostName, tab } from "./this-tab.ts";

export type Headline = [mark: string, title: string, detail: string];

export function endingHeadline({ id, agent, info, status, replied, held, byYou, tooLate }: Ending): Headline {
  const host = info?.host ?? hostName(agent);
  const late = tooLate ? "What you sent here came too late and was not used." : "";
  const notApproved = `${late} Nothing was approved.`.trim();
  if (tab.prose.value[id]) return ["✓", `${host} replied`, "It has not asked again. Continue in its terminal."];
  if (held) return ["–", "Not sent", "The file changed on disk, so you are asked about its new text."];
  if (replied) {
    const where = info?.hidesProse ? ` If ${host} answers without asking, read that in its terminal.` : "";
    const waiting = `Your answers wait until the agent asks again.${where}`;
    return ["✓", byYou ? "Reply sent" : "Replied elsewhere", late || waiting];
  }
  switch (status) {
    case "answered":
      return byYou
        ? ["✓", "Sent", `${host} has your answers.`]
        : ["✓", "Answered elsewhere", late || `${host} has these answers from the terminal or another tab.`];
    case "cancelled":
      return ["–", byYou ? "Cancelled" : "Cancelled elsewhere", notApproved];
    case "timed_out":
      return ["–", "Timed out", notApproved];
    default:
      return ["–", "These questions have ended", status ? notApproved : `${host} stopped before it said how.`];
  }
}

export function EndingDetails({ ending }: { ending: Ending }): VNode {
  const { got = [], unsent = {}, drafts, undelivered } = ending;
  const prose = tab.prose.value[ending.id];
  const isOnline = tab.connection.state.value === "online";
  return (
    <div class="ending">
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
            <p class="aside">Not sent, and kept for when the agent asks again</p>
            <Copyable text={drafts} />
          </div>
        )
      )}
      {Object.keys(unsent).length > 0 && (
        <UnsentList unsent={unsent} onDiscard={isOnline ? (id) => tab.endings.discard(ending, id) : undefined} />
      )}
      {got.length > 0 && (
        <dl class="scroller card" tabIndex={0} aria-label="What the model got">
          {got.map(({ title, text }, at) => (
            <div key={at}>
              <Words as="dt" class="aside" text={title} />
              <Words as="dd" class="given" text={text} />
            </div>
          ))}
        </dl>
      )}
      <button
        class="quiet clear"
        title="Delete this ask and all its text now"
        disabled={ending.key !== undefined && !isOnline}
        onClick={() => tab.endings.clear(ending)}
      >
        Clear
      </button>
    </div>
  );
}

/** The same in a line, above the ask that followed. It is open if it holds text that would otherwise be missed. */
export function LastEnding({ ending }: { ending: Ending }): VNode {
  const [mark, title, detail] = endingHeadline(ending);
  // Decided once, since opening or closing later would move the question below it.
  const [open] = useState((holdsText(ending) || ending.tooLate) && !ending.byYou);
  return (
    <details class="fold" open={open}>
      <summary>
        {mark === "✓" && "✓ "}
        {title}: <Words text={ending.title} />
      </summary>
      <p class="aside">{detail}</p>
      <EndingDetails ending={ending} />
    </details>
  );
}
