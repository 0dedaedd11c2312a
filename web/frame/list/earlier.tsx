// The asks that have ended, by day, with the box that searches them.

import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { EARLIER_BATCH, fold, usersTexts, wordsOf } from "../../../shared/protocol/earlier.ts";
import { sessionOf } from "../../../shared/protocol/session.ts";
import { isSearching } from "../../asks/earlier.ts";
import { type Ending, holdsText } from "../../asks/endings.ts";
import { tab } from "../../asks/this-tab.ts";
import { Words } from "../../controls/words.tsx";
import { endingHeadline } from "../../question/ending.tsx";
import { waitHeadline } from "../../question/wait-ending.ts";
import { dayOf, timeOf } from "../times.ts";
import { openEarlier } from "./search.tsx";

const { earlier } = tab;

/** About as much of a verdict as a row has room for. */
const VERDICT_CHARS = 20;

/** Branches and tasks can be the same, or differ only in a part that is cut off. The end of the session's id cannot. */
export function Twin({ session, task = "" }: { session: string; task?: string }): VNode | null {
  const tag = session.slice(-6);
  return task.endsWith(tag) ? null : (
    <span class="twin" title="The end of its session's id">
      #{tag}
    </span>
  );
}

/** What the user told the agent, or else how the ask ended. It reads the same in every tab. */
function verdictOf(ending: Ending): string {
  const { status, replied, verdict } = ending;
  const inTerminal = waitHeadline(ending, ending.info?.host ?? "The agent");
  if (inTerminal) return inTerminal[1];
  if (replied) return `Replied: ${verdict}`;
  if (status === "answered") return verdict || "Answered";
  if (status === "cancelled") return "Cancelled";
  const [, title] = endingHeadline(ending);
  return status === "timed_out" && verdict ? `${title}: ${verdict}` : title;
}

/** The part of the user's words in which the search has found something, unless the row shows that already. */
function matchIn(ending: Ending, verdict: string): string | undefined {
  const inRow = fold([ending.info?.project, ending.about, ending.title, verdict.slice(0, VERDICT_CHARS)].join("\n"));
  const words = wordsOf(earlier.search.value.text).filter((word) => !inRow.includes(word));
  for (const text of words.length > 0 ? usersTexts(ending) : []) {
    const parts = text.split(/\s+/);
    const at = parts.findIndex((part) => words.some((word) => fold(part).includes(word)));
    const start = Math.max(0, at - 2);
    if (at >= 0) return `${start > 0 ? "… " : ""}${parts.slice(start, at + 12).join(" ")}`;
  }
  return undefined;
}

function EarlierRow({ ending, hasTwin }: { ending: Ending; hasTwin: boolean }): VNode {
  const { id, agent, info, about, title, askedAt, round, progress, tooLate } = ending;
  const isOpened = useComputed(() => tab.opened.value?.id === id).value;
  const verdict = verdictOf(ending);
  const match = matchIn(ending, verdict);
  return (
    <li>
      <button class="row" aria-current={isOpened || undefined} onClick={() => openEarlier(ending)}>
        <span class="where" title={info && `${info.host} · ${info.session}`}>
          <strong>{info?.project}</strong> {hasTwin && <Twin session={sessionOf(agent)} task={info?.session} />}{" "}
          <Words text={info?.session ?? ""} />
        </span>
        <span class="when">{askedAt && timeOf(askedAt)}</span>
        <Words as="span" class="subject" text={[about, title].filter(Boolean).join(": ")} />
        <span class="outcome">
          <Words as="span" class="verdict" text={verdict} />
          {round !== undefined && <span class="tag">Round {round}</span>}
          {progress?.stage === "sent" && <span class="tag warning">Not delivered</span>}
          {tooLate && <span class="tag warning">Too late</span>}
          {holdsText(ending) && <span class="tag warning">Unsent text</span>}
        </span>
        {match && <Words as="q" class="subject" text={match} />}
      </button>
    </li>
  );
}

/** The rows that only their agent tells apart from another: the two have the same project and the same task. */
function twinsIn(rows: Ending[]): Set<Ending> {
  const sessions = new Map<string, Set<string>>();
  const nameOf = ({ info }: Ending): string => `${info?.project}\n${info?.session.slice(0, 16)}`;
  for (const row of rows) sessions.set(nameOf(row), (sessions.get(nameOf(row)) ?? new Set()).add(sessionOf(row.agent)));
  return new Set(rows.filter((row) => sessions.get(nameOf(row))?.size !== 1));
}

function byDay(rows: Ending[]): [day: string, rows: Ending[]][] {
  const days = new Map<string, Ending[]>();
  for (const row of rows) {
    const day = row.askedAt ? dayOf(row.askedAt) : "In this browser";
    days.set(day, [...(days.get(day) ?? []), row]);
  }
  return [...days];
}

/** The end of the rows. Further rows are added when it comes into view, and a button does the same for the keyboard. */
function More(): VNode {
  const end = useRef<HTMLDivElement>(null);
  const rows = earlier.rows.value.length;
  const isOnline = tab.connection.state.value === "online";
  const canGrow = earlier.hasMore.value && !earlier.isFetching.value && isOnline && tab.hasSettled.value;
  useEffect(() => {
    if (!canGrow || !end.current) return;
    const observer = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && earlier.showMore());
    observer.observe(end.current);
    return () => observer.disconnect();
  }, [canGrow, rows]);

  let status = "";
  if (!isSearching(earlier.search.value)) status = rows === 0 && !earlier.hasMore.value ? "Nothing yet." : "";
  else if (earlier.hasMore.value && !isOnline) status = "Offline, so only the asks in this tab were searched.";
  else if (rows === 0) status = earlier.hasMore.value ? "Searching…" : "Nothing matches.";
  return (
    <div ref={end} class="more">
      <p aria-live="polite">{status}</p>
      {earlier.hasMore.value && rows >= EARLIER_BATCH && (
        <button class="quiet" onClick={earlier.showMore}>
          Show more
        </button>
      )}
    </div>
  );
}

export function EarlierList(): VNode {
  const rows = earlier.rows.value;
  const twins = twinsIn(rows);
  return (
    <section id="earlier" class={isSearching(earlier.search.value) ? "searching" : undefined} aria-label="Earlier">
      <h2 class="spoken">Earlier</h2>
      {byDay(rows).map(([day, ofDay]) => (
        <div key={day}>
          <h3>{day === "Today" ? "Earlier today" : day}</h3>
          <ul>
            {ofDay.map((ending) => (
              <EarlierRow key={ending.id} ending={ending} hasTwin={twins.has(ending)} />
            ))}
          </ul>
        </div>
      ))}
      <More />
    </section>
  );
}
