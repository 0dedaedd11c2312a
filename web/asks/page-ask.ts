import { describeDrafts } from "../../shared/answer.ts";
import { slotsOf } from "../../shared/draft.ts";
import { createKeyGate, type KeyGate } from "../../shared/key-gate.ts";
import type { AskSnapshot, PageMessage, ServerMessage } from "../../shared/protocol.ts";
import { type Controller, createController } from "../../shared/steps/controller.ts";
import { startSteps } from "../../shared/steps/state.ts";
import type { Connection } from "../connection/connection.ts";
import { createOutbox, type Outbox } from "../connection/outbox.ts";
import { createPictures, type Pictures } from "./pictures.ts";

/** The ask on screen, and everything that this tab holds about it. */
export interface PageAsk {
  readonly snapshot: AskSnapshot;
  readonly controller: Controller;
  readonly gate: KeyGate;
  readonly outbox: Outbox;
  readonly pictures: Pictures;
  /** On this machine's clock. */
  deadline: number | null;
  /** A send or cancel is on its way, and Pi has yet to confirm it. */
  ending: boolean;
  take(message: ServerMessage): void;
  /** The user did something that is not an edit, which also holds off the timeout. */
  touch(): void;
  /** What the user has chosen and written, as plain text. */
  copy(): string;
  dispose(): void;
}

export function createPageAsk(snapshot: AskSnapshot, connection: Connection, changed: () => void): PageAsk {
  const { id, questions } = snapshot;
  const outbox = createOutbox(snapshot, connection);
  const pictures = createPictures(id, connection);
  const gate = createKeyGate(changed);

  /** Never queued: by the time a queued send arrived, the user might mean something else. */
  function end(message: PageMessage): void {
    ask.ending = connection.send(message);
    if (!ask.ending) controller.tell("Not sent, because Pi cannot be reached. Your answers are kept.");
  }

  const drafts = snapshot.drafts.map((draft, index) => outbox.pending(index) ?? draft);
  const controller = createController(startSteps(questions, drafts, snapshot.review), {
    edit: outbox.put,
    send: (sealed) => end({ type: "send", ask: id, drafts: sealed }),
    cancel: (message) => end({ type: "cancel", ask: id, message }),
    changed,
  });

  function setClock(remaining: number | null): void {
    ask.deadline = remaining === null ? null : Date.now() + remaining;
  }

  function take(message: ServerMessage): void {
    switch (message.type) {
      case "ask":
        // On a first connection or after a drop: Pi's drafts, under any edits that it has not seen.
        setClock(message.ask.remaining);
        message.ask.drafts.forEach((draft, index) => {
          if (!outbox.pending(index) && draft !== controller.steps.drafts[index]) controller.receive(index, draft);
        });
        pictures.resend(controller.steps.drafts, message.ask.drafts);
        outbox.resend();
        break;
      case "draft":
        // Our own edit is on its way, and will replace this one at Pi's end too.
        if (!outbox.pending(message.index)) controller.receive(message.index, message.draft);
        break;
      case "saved":
        outbox.saved(message.index, message.seq);
        return;
      case "clock":
        setClock(message.remaining);
        break;
      case "picture":
        pictures.arrived(message.source, message);
        return;
      case "refused":
        ask.ending = false;
        controller.tell(message.reason);
    }
    changed();
  }

  const ask: PageAsk = {
    snapshot,
    controller,
    gate,
    outbox,
    pictures,
    deadline: null,
    ending: false,
    take,
    touch: () => ask.deadline !== null && connection.send({ type: "active", ask: id }),
    copy: () => describeDrafts(slotsOf(questions), controller.steps.drafts),
    dispose() {
      outbox.clear();
      controller.dispose();
    },
  };
  return ask;
}
