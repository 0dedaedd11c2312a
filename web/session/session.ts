import type { Status } from "../../shared/answer.ts";
import type { Place, ServerMessage } from "../../shared/protocol.ts";
import { type Line, openLine } from "./line.ts";
import { createLiveAsk, type LiveAsk } from "./live-ask.ts";

export interface Ending {
  /** Unknown if it ended while this tab was away, and another ask has come and gone since. */
  status: Status | undefined;
  byYou: boolean;
  /** This tab was sending too, and lost. */
  tooLate: boolean;
}

/** What this tab knows, across all the asks that it shows. */
export interface Session {
  readonly line: Line;
  place?: Place;
  ask?: LiveAsk;
  ending?: Ending;
  /** What the user wrote for an earlier ask and Pi never got. It stays on offer until they send something. */
  unsent: string;
  onChange(): void;
}

export function createSession(token: string): Session {
  const changed = (): void => session.onChange();

  function finish(status: Status | undefined, byYou: boolean): void {
    const { ask } = session;
    if (!ask) return;
    const unseen = ask.snapshot.questions.some((_, index) => ask.outbox.pending(index));
    const delivered = status === "answered" && (byYou || !(ask.ending || unseen));
    session.unsent = delivered ? "" : ask.copy() || session.unsent;
    session.ending = { status, byYou, tooLate: ask.ending && !byYou };
    session.ask = undefined;
    ask.dispose();
    changed();
  }

  function receive(message: ServerMessage): void {
    if (message.type === "ask") {
      if (message.ask.id !== session.ask?.snapshot.id) {
        finish(undefined, false);
        session.ask = createLiveAsk(message.ask, line, changed);
      }
      session.place = message.ask.place;
      session.ask?.take(message);
    } else if (message.type === "idle") {
      finish(undefined, false);
      session.place = message.place;
      changed();
    } else if (message.ask === session.ask?.snapshot.id) {
      if (message.type === "ended") finish(message.status, message.byYou);
      else session.ask.take(message);
    }
  }

  const line = openLine(token, receive, () => {
    if (line.state !== "online" && session.ask?.ending) {
      session.ask.ending = false;
      session.ask.desk.tell("The connection dropped before Pi confirmed. Your answers are kept.");
    }
    changed();
  });
  addEventListener("pagehide", () => session.ask?.outbox.stash());

  const session: Session = { line, unsent: "", onChange() {} };
  return session;
}
