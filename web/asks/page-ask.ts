import { type ReadonlySignal, signal } from "@preact/signals";
import { keyOf, partsOf } from "../../shared/ask/edits.ts";
import { unsentIdOf } from "../../shared/ask/merge.ts";
import type { Edit, EndRequest, WentOn } from "../../shared/ask/schema.ts";
import { textsIn } from "../../shared/ask/unsent.ts";
import { isTerminalOnly } from "../../shared/ask/wait.ts";
import type { AskMessage, AskSnapshot, EndedAsk } from "../../shared/protocol/messages.ts";
import type { PageMessage } from "../../shared/protocol/page-messages.ts";
import { randomId } from "../../shared/protocol/proof.ts";
import { describeDrafts } from "../../shared/result/to-answer.ts";
import type { LoadTexts } from "../../shared/review/repository/repository.ts";
import type { Action } from "../../shared/steps/actions.ts";
import { createController, typedSecrets } from "../../shared/steps/controller.ts";
import type { Steps } from "../../shared/steps/state.ts";
import { continueWriting, isWritten, textOf } from "../../shared/steps/written.ts";
import { putInOutbox, readOutbox } from "./outbox.ts";
import { createPictures, type Pictures } from "./pictures.ts";
import { createSender, type Sending } from "./sender.ts";
import { createTextLoader } from "./texts.ts";

/** Without `status`, its agent went away and never said how it ended. */
export type ReportedEnding = Pick<EndedAsk, "id" | "title"> & Partial<EndedAsk>;

/** Which process holds an open ask. If nobody does, the server takes its edits and its send. */
export type Holder = "agent" | "suspended agent" | "nobody";

/** One ask, and everything that this tab holds about it. Components that read it are redrawn when it changes. */
export interface PageAsk {
  readonly agent: string;
  /** As it first arrived, except for `noImages` and `lateRoute`. */
  readonly snapshot: AskSnapshot;
  /** By this machine's clock, like the deadline. */
  readonly askedAt: number;
  readonly deadline: ReadonlySignal<number | null>;
  /** Its agent holds it, as far as this tab has heard. */
  readonly isHeld: ReadonlySignal<boolean>;
  readonly wentOn: ReadonlySignal<WentOn | undefined>;
  /** Set if it has ended, and is on screen only until the user stops typing. */
  readonly ending: ReadonlySignal<ReportedEnding | undefined>;
  readonly steps: Steps;
  readonly sending: ReadonlySignal<Sending>;
  /** It is only read: an ask from Earlier, or a wait that only its terminal can answer. */
  readonly isReadOnly: boolean;
  /** Nothing may change while a send is on its way. */
  readonly locked: boolean;
  /** How many images are being read and shrunk. */
  readonly attaching: ReadonlySignal<number>;
  readonly pictures: Pictures;
  readonly loadTexts: LoadTexts;
  dispatch(action: Action): void;
  /** Holds back Next and Send until `work` is done, and drops them if it gives false. */
  whileAttaching(work: Promise<boolean>): Promise<void>;
  /** The user did something that is not an edit, which also holds off the timeout. */
  touch(): void;
  send(message: PageMessage): boolean;
  take(message: AskMessage): void;
  catchUp(snapshot: AskSnapshot, holder: Holder): void;
  ended(reported: ReportedEnding): void;
  /** Moves what was typed here after the end into the ask that has taken over the drafts, where that has a box for it. */
  passOn(successor: PageAsk): void;
  agentGone(): void;
  /** Takes over what other tabs have left in the outbox, and sends all that is not acknowledged. */
  deliver(): void;
  /** The agent is out of reach, or the tab is about to close. */
  dropped(): void;
  unsaved(): Edit[];
  /** What the user has chosen and written, as plain text. */
  copy(): string;
  /** Set while the ask is on screen: moves the typing that its guard holds back to Unsent. */
  releaseGuard?(): void;
  dispose(): void;
}

/** `post` sends to the agent or, if that has gone, to the store. It gives false while the tab is offline. */
export function createPageAsk(
  agent: string,
  snapshot: AskSnapshot,
  post: PageAsk["send"],
  { isReadOnly = isTerminalOnly(snapshot) } = {},
): PageAsk {
  const { id, questions, key } = snapshot;
  /** The agent has sent this ask on the present connection, and has not gone since. */
  let reachable = false;
  /** The edits that are on their way to the agent. */
  let inFlight = new WeakSet<Edit>();
  const isHeld = signal(false);
  const wentOn = signal<WentOn | undefined>(undefined);
  const ending = signal<ReportedEnding | undefined>(undefined);
  /** For the messages that only the agent can answer. */
  const send: PageAsk["send"] = (message) => isHeld.peek() && post(message);
  const author = randomId();
  const pictures = createPictures(id, send);
  const texts = createTextLoader(id, post);
  const sender = createSender(id, post, pictures.isUploading);
  const deadline = signal<number | null>(null);
  const attaching = signal(0);
  let postponed: Action | undefined;

  const controller = createController(snapshot, author, {
    edit: sendEdits,
    secrets: (typed) => send({ type: "secrets", ask: id, steps: typed }),
    end,
    changed(changed) {
      steps.value = changed;
    },
  });
  const steps = signal(controller.steps);
  const copy = (): string =>
    [describeDrafts(questions, controller.steps), ...Object.values(controller.steps.unsent).map(({ text }) => text)]
      .filter(Boolean)
      .join("\n\n");

  function fillOutbox(): void {
    putInOutbox(
      id,
      key,
      controller.unsaved().filter(({ revision }) => partsOf(revision)[0] === author),
    );
  }

  /** Sends every edit that is not on its way yet, since the ask needs each author's edits in order. */
  function sendEdits(): void {
    // Only the agent takes an image's bytes.
    const edits = controller
      .unsaved()
      .filter((edit) => !inFlight.has(edit) && (reachable || edit.change.field !== "images"));
    if (edits.length === 0) return;
    if (post({ type: "edit", ask: id, edits }) && reachable) for (const edit of edits) inFlight.add(edit);
    else fillOutbox();
  }

  function end(endRequest: EndRequest): void {
    const lacksImage = !isHeld.peek() && controller.unsaved().some(({ change }) => change.field === "images");
    if (ending.peek()) controller.refused({ reason: "Not sent: these questions have ended." });
    else if (lacksImage && endRequest.type === "send")
      controller.refused({ reason: "Not sent: an image can be added only while the agent runs. Remove it first." });
    else sender.end(endRequest);
  }

  function dropped(): void {
    reachable = false;
    inFlight = new WeakSet();
    sender.dropped();
    fillOutbox();
  }

  function deliver(): void {
    controller.adopt(readOutbox(id, key));
    sendEdits();
  }

  function setClock(remaining: number | null): void {
    deadline.value = remaining === null ? null : Date.now() + remaining;
  }

  function dispatch(action: Action): void {
    const isNews = action.type === "tell" || action.type === "stray" || action.type === "images";
    if (isReadOnly || (ask.locked && !isNews)) return;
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
        // An ended ask keeps these edits in Unsent and not in their fields, so the boxes would lose them.
        if (!ending.peek()) controller.saved(message.revisions);
        break;
      case "attached":
        pictures.uploaded(message.id);
        sender.uploaded();
        break;
      case "ticket":
        sender.gotTicket(message.request, message.ticket);
        break;
      case "call":
        setClock(message.remaining);
        wentOn.value = message.wentOn;
        break;
      case "picture":
        pictures.arrived(message.source, message);
        break;
      case "texts":
        texts.arrived(message.request, message.texts);
        break;
      case "refused":
        if (!message.ticket || sender.refused(message.ticket)) controller.refused(message);
    }
  }

  const ask: PageAsk = {
    agent,
    snapshot,
    askedAt: Date.now() - snapshot.age,
    deadline,
    isHeld,
    wentOn,
    ending,
    isReadOnly,
    sending: sender.state,
    attaching,
    pictures,
    loadTexts: texts.load,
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
    catchUp(state, holder) {
      reachable = holder === "agent";
      inFlight = new WeakSet();
      isHeld.value = holder !== "nobody";
      ending.value = undefined;
      wentOn.value = state.wentOn;
      snapshot.lateRoute = state.lateRoute;
      // The store does not know it, and a session can resume with another model.
      if (reachable) snapshot.noImages = state.noImages;
      setClock(state.remaining);
      controller.catchUp(state);
      pictures.resend(controller.steps.drafts, state.drafts);
      texts.resend();
      deliver();
      const typed = typedSecrets(controller.steps);
      if (typed.length > 0) send({ type: "secrets", ask: id, steps: typed });
      sender.reconnected();
    },
    deliver,
    dropped,
    ended(reported) {
      ending.value = reported;
      isHeld.value = false;
      setClock(null);
    },
    passOn(successor) {
      const carried = textsIn(questions, controller.confirmed).filter(isWritten);
      for (const edit of controller.unsaved()) {
        const before = carried.find((text) => keyOf(text) === keyOf(edit.change));
        if (before && isWritten(edit.change) && continueWriting(successor, before, textOf(edit.change)))
          post({ type: "discard", ask: id, id: unsentIdOf(edit) });
      }
    },
    agentGone() {
      isHeld.value = false;
      setClock(null);
      dropped();
      deliver();
    },
    unsaved: controller.unsaved,
    copy,
    dispose() {
      ask.releaseGuard?.();
      sender.dispose();
      fillOutbox();
    },
  };
  return ask;
}
