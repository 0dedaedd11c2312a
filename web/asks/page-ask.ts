import { type ReadonlySignal, signal } from "@preact/signals";
import type { AskMessage, AskSnapshot } from "../../shared/protocol/messages.ts";
import type { PageMessage } from "../../shared/protocol/page-messages.ts";
import { randomId } from "../../shared/protocol/proof.ts";
import { describeDrafts } from "../../shared/result/to-answer.ts";
import type { Action } from "../../shared/steps/actions.ts";
import { createController } from "../../shared/steps/controller.ts";
import type { Steps } from "../../shared/steps/state.ts";
import { createPictures, type Pictures } from "./pictures.ts";
import { createSender, type Sending } from "./sender.ts";
import { putStash, takeStashes } from "./stash.ts";

/** One ask, and everything that this tab holds about it. Components that read it are redrawn when it changes. */
export interface PageAsk {
  readonly agent: string;
  readonly snapshot: AskSnapshot;
  /** By this machine's clock, like the deadline. */
  readonly askedAt: number;
  readonly deadline: ReadonlySignal<number | null>;
  readonly steps: Steps;
  readonly sending: ReadonlySignal<Sending>;
  /** Nothing may change while a send is on its way. */
  readonly locked: boolean;
  /** How many images are being read and shrunk. */
  readonly attaching: ReadonlySignal<number>;
  readonly pictures: Pictures;
  dispatch(action: Action): void;
  /** Holds back Next and Send until `work` is done, and drops them if it gives false. */
  whileAttaching(work: Promise<boolean>): Promise<void>;
  /** The user did something that is not an edit, which also holds off the timeout. */
  touch(): void;
  send(message: PageMessage): boolean;
  take(message: AskMessage): void;
  catchUp(snapshot: AskSnapshot): void;
  /** The agent is out of reach, or the tab is about to close. */
  dropped(): void;
  hasUnsaved(): boolean;
  /** What the user has chosen and written, as plain text. */
  copy(): string;
  /** Set while the ask is on screen: has its guard offer the typing that it holds back. */
  releaseGuard?(): void;
  dispose(): void;
}

export function createPageAsk(agent: string, snapshot: AskSnapshot, send: PageAsk["send"]): PageAsk {
  const { id, questions, title } = snapshot;
  const author = randomId();
  const pictures = createPictures(id, send);
  const sender = createSender(id, send, pictures.isUploading);
  const deadline = signal<number | null>(null);
  const attaching = signal(0);
  let postponed: Action | undefined;
  let stashed = false;

  const controller = createController(snapshot, author, {
    edit: (edits) => send({ type: "edit", ask: id, edits }) || stash(),
    end: sender.end,
    changed(changed) {
      steps.value = changed;
    },
  });
  const steps = signal(controller.steps);
  const copy = (): string => describeDrafts(questions, controller.steps);

  function stash(): void {
    const edits = controller.unsaved();
    if (stashed || edits.length > 0)
      putStash(author, edits.length > 0 ? { agent, ask: id, title, edits, text: copy() } : undefined);
    stashed = edits.length > 0;
  }

  function setClock(remaining: number | null): void {
    deadline.value = remaining === null ? null : Date.now() + remaining;
  }

  function dispatch(action: Action): void {
    const isNews = action.type === "tell" || action.type === "offer" || action.type === "images";
    if (ask.locked && !isNews) return;
    if (!isNews) postponed = undefined;
    if (attaching.value > 0 && (action.type === "next" || action.type === "skip" || action.type === "delegate")) {
      postponed = action;
      return;
    }
    const { step } = controller.steps;
    if (action.type === "pick" || action.type === "key" || action.type === "edit") sender.dismiss();
    controller.dispatch(action);
    if (controller.steps.step !== step) send({ type: "active", ask: id, step: controller.steps.step });
  }

  function take(message: AskMessage): void {
    switch (message.type) {
      case "updates":
        controller.receive(message.updates);
        break;
      case "saved":
        controller.saved(message.revisions);
        break;
      case "attached":
        pictures.uploaded(message.id);
        sender.uploaded();
        break;
      case "ticket":
        sender.gotTicket(message.request, message.ticket);
        break;
      case "clock":
        setClock(message.remaining);
        break;
      case "picture":
        pictures.arrived(message.source, message);
        break;
      case "refused":
        if (!message.ticket || sender.refused(message.ticket)) controller.refused(message);
    }
    if (stashed) stash();
  }

  for (const { edits } of takeStashes((found) => found.ask === id)) {
    // The bytes of its images went with the tab that held them.
    controller.adopt(edits.filter(({ change }) => change.field !== "images"));
    stashed = true;
  }

  const ask: PageAsk = {
    agent,
    snapshot,
    askedAt: Date.now() - snapshot.age,
    deadline,
    sending: sender.state,
    attaching,
    pictures,
    get steps(): Steps {
      return steps.value;
    },
    get locked(): boolean {
      return sender.state.value === "fetching" || sender.state.value === "sent";
    },
    dispatch,
    async whileAttaching(work) {
      attaching.value++;
      if (!(await work)) postponed = undefined;
      if (--attaching.value === 0 && postponed) dispatch(postponed);
    },
    touch: () => deadline.value !== null && send({ type: "active", ask: id, step: controller.steps.step }),
    send,
    take,
    catchUp(state) {
      setClock(state.remaining);
      controller.catchUp(state);
      pictures.resend(controller.steps.drafts, state.drafts);
      const edits = controller.unsaved();
      if (edits.length > 0) send({ type: "edit", ask: id, edits });
      if (stashed) stash();
      sender.reconnected();
    },
    dropped() {
      sender.dropped();
      stash();
    },
    hasUnsaved: () => controller.unsaved().length > 0,
    copy,
    dispose() {
      ask.releaseGuard?.();
      sender.dispose();
      if (stashed) putStash(author, undefined);
    },
  };
  return ask;
}
