import type { Status } from "../../shared/answer.ts";
import type { Place, ServerMessage } from "../../shared/protocol.ts";
import { type Connection, openConnection } from "../connection/connection.ts";
import { createPageAsk, type PageAsk } from "./page-ask.ts";

export interface Ending {
  /** Unknown if it ended while this tab was away, and another ask has come and gone since. */
  status: Status | undefined;
  byYou: boolean;
  /** This tab was sending too, and lost. */
  tooLate: boolean;
}

/** What this tab knows, across all the asks that it shows. */
export interface Session {
  readonly connection: Connection;
  place?: Place;
  ask?: PageAsk;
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
        session.ask = createPageAsk(message.ask, connection, changed);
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

  const connection = openConnection(token, receive, () => {
    if (connection.state !== "online" && session.ask?.ending) {
      session.ask.ending = false;
      session.ask.controller.tell("The connection dropped before Pi confirmed. Your answers are kept.");
    }
    changed();
  });
  addEventListener("pagehide", () => session.ask?.outbox.stash());

  const session: Session = { connection, unsent: "", onChange() {} };
  return session;
}
