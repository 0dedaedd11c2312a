// What the page says when it has no question, or no connection.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Session } from "../asks/tab.ts";
import type { Connection } from "../connection/connection.ts";
import { takeFocus } from "./focus.ts";

type Words = [mark: string, title: string, detail: string];

const NOT_APPROVED = "Nothing was approved.";

function wordsFor({ ending, connection, place }: Session): Words {
  if (connection.state === "badLink")
    return ["!", "This link does not work", "Copy the whole link from Pi, with the part after the #."];
  if (!ending) {
    if (connection.state === "gone") return ["–", "Pi is gone", "When it asks again, it will show a new link."];
    return place && connection.state === "online" ? ["…", "No question right now", ""] : ["…", "Connecting to Pi", ""];
  }
  const late = ending.tooLate ? "What you sent here came too late and was not used." : "";
  switch (ending.status) {
    case "answered":
      if (ending.byYou) return ["✓", "Sent", "Pi has your answers."];
      return ["✓", "Answered elsewhere", late || "Pi has the answers from the terminal or another tab."];
    case "cancelled":
      return ["–", ending.byYou ? "Cancelled" : "Cancelled elsewhere", late || NOT_APPROVED];
    case "timed_out":
      return ["–", "Timed out", late || NOT_APPROVED];
    default:
      return ["–", "These questions have ended", late || (ending.status ? NOT_APPROVED : "")];
  }
}

/** Text to take away. It is selectable too, since an embedded pane may have no clipboard. */
export function Copyable({ text }: { text: string }): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const [copied, setCopied] = useState("");
  function copy(): void {
    box.current?.select();
    if (document.execCommand("copy")) setCopied(text);
    else navigator.clipboard?.writeText(text).then(() => setCopied(text), Boolean);
  }
  return (
    <div class="copyable">
      <textarea
        ref={box}
        readOnly
        rows={Math.min(8, text.split("\n").length + 1)}
        aria-label="What you wrote"
        value={text}
      />
      <button type="button" onClick={copy}>
        {copied === text ? "Copied" : "Copy"}
      </button>
    </div>
  );
}

export function Notice({ session }: { session: Session }): VNode {
  const [mark, title, detail] = wordsFor(session);
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => takeFocus(heading.current), [title]);
  const { state } = session.connection;
  const next =
    state === "online"
      ? "Waiting for the next question. Keep this tab open to see it here."
      : "You can close this tab.";
  return (
    <main class="notice">
      <span class={mark === "✓" ? "mark done" : "mark"} aria-hidden="true">
        {mark}
      </span>
      <h1 ref={heading} tabIndex={-1}>
        {title}
      </h1>
      {detail && <p>{detail}</p>}
      {session.unsent && <Copyable text={session.unsent} />}
      {(session.ending || (session.place && state === "online")) && <p class="aside">{next}</p>}
    </main>
  );
}

export function OfflineBanner({ connection, text }: { connection: Connection; text: string }): VNode {
  const gone = connection.state === "gone";
  return (
    <div class="banner">
      <p role="alert">
        <strong>{gone ? "Pi is gone." : "Pi cannot be reached. Reconnecting…"}</strong> What you typed is kept here.
      </p>
      {gone && (
        <button type="button" onClick={connection.retry}>
          Try again
        </button>
      )}
      {text && <Copyable text={text} />}
    </div>
  );
}
