// Decides which of an agent's asks has Pi's terminal. The TUI shows one at a time, and counts the others above the prompt.
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { AskLife } from "../../../server/store/life.ts";
import { TERMINAL } from "../../../shared/ask/ask.ts";
import type { ReviewSubject } from "../../../shared/ask/started.ts";
import { CUT_OFF } from "../../../shared/steps/guard.ts";
import { continueWriting } from "../../../shared/steps/written.ts";
import { describeError } from "../../../shared/text/excerpt.ts";
import { onDemand } from "../../core/load.ts";
import { quietly } from "../../core/quietly.ts";
import type { Runtime } from "../../core/runtime.ts";
import type { Settings } from "../../core/settings.ts";
import { interruptOnExit } from "../exit.ts";
import { isTui } from "../lines.ts";
import type { PiSession } from "../session.ts";
import { warn } from "../warn.ts";
import { connectTerminal } from "./controller.ts";
import { restoreEditorFile } from "./editor-file.ts";
import type { EndedBox } from "./ended-box.ts";
import { isOpen, linesFor, nextLine, STARTING_LINE, showLines } from "./open-asks.ts";
import { createShowing, type Folding, type Showing } from "./showing.ts";
import { askInTerminal, prepareAsk } from "./surface.ts";

const loadMenu = onDemand(() => import("./menu.ts"));
const loadEndedBox = onDemand(() => import("./ended-box.ts"));

const NO_LINES = JSON.stringify([[], undefined]);

/** Where and how to show asks. */
export interface Place {
  ctx: ExtensionContext;
  settings: Settings;
}

/** What the menu needs to offer reviews. */
export interface Reviews {
  lastMessage: string;
  /** Rejects with the reason if there is nothing to show. */
  start(subject: ReviewSubject): Promise<AskLife>;
}

export interface Terminal {
  /** Shows an ask on which a call waits, as soon as the user is not typing in another. Rejects if it cannot. */
  present(ask: AskLife, place: Place): Promise<void>;
  /** Counts an ask without a call in the line above the prompt. */
  list(ask: AskLife, place: Place): void;
  /** For Alt+R. */
  openMenu(ctx: ExtensionContext, reviews: Reviews): Promise<void>;
  /** Removes the menu and the lines, and opens nothing more. The runtime's shutdown closes the asks. */
  stop(): void;
}

/** An ask that is to be shown, or is being shown. */
interface Request extends Place {
  ask: AskLife;
  /** The user expects the ask, so it takes their very next key. */
  isExpected?: boolean;
  /** It stays on screen without a call, until the user folds it. */
  stays?: boolean;
  failed(error: unknown): void;
}

/** What the user typed as the ask appeared was meant for their prompt, and returns there. */
function returnToPrompt({ ask, controller, ctx }: Showing): void {
  // An edited ask takes over what was saved by then, and returns it later.
  const takenOver = ask.stored.state.ended?.continued ? ask.state.unsent : {};
  const entries = Object.entries(controller.steps.unsent).filter(([id, { forPrompt }]) => forPrompt && !takenOver[id]);
  if (entries.length === 0) return;
  ctx.ui.pasteToEditor(entries.map(([, { text }]) => text).join("\n"));
  if (isOpen(ask)) for (const [id] of entries) controller.dispatch({ type: "discardUnsent", id });
}

export function createTerminal(asks: Runtime["asks"], typing: PiSession["typing"]): Terminal {
  /** An RPC client is not told when a dialog is withdrawn, so its asks stay open side by side. The TUI has one at most. */
  const shown = new Map<AskLife, { request: Request; showing: Folding }>();
  let queue: Request[] = [];
  let latest: Place | undefined;
  let menu: AbortController | undefined;
  let endedBox: EndedBox | undefined;
  /** The ask that left the screen by itself while the user was at work in it. */
  let cutOff: AskLife | undefined;
  /** How many reviews have been started and are not ready yet. */
  let starting = 0;
  let shownLines = NO_LINES;
  let isStopped = false;

  const isWanted = ({ ask, stays }: Request): boolean => isOpen(ask) && (ask.hasCall || stays === true);
  const nextCall = (): Request | undefined => queue.find(({ ask }) => ask.hasCall);
  const isOnScreen = (ask: AskLife): boolean => shown.get(ask)?.showing.closed.aborted === false;
  const isBusy = (): boolean => shown.size > 0 || menu !== undefined;

  function requestFor(ask: AskLife, place: Place, more: Partial<Request>): Request {
    const failed = (error: unknown): void => warn(place.ctx, `The terminal cannot ask: ${describeError(error)}`);
    return { ask, ctx: place.ctx, settings: place.settings, failed, ...more };
  }

  /** Returns whether there is a terminal or a client to show the ask in. */
  function receive(ask: AskLife, place: Place): boolean {
    interruptOnExit(ask, place.ctx);
    try {
      restoreEditorFile(ask);
    } catch (error) {
      warn(place.ctx, `What you saved in your editor cannot be restored: ${describeError(error)}`);
    }
    if (place.ctx.hasUI) latest = place;
    return place.ctx.hasUI;
  }

  function updateLines(ctx: ExtensionContext): void {
    const held = asks.held().filter((ask) => !ask.hasCall);
    const waiting = nextCall();
    let lines = starting > 0 ? [STARTING_LINE] : linesFor(held);
    if (isTui(ctx) && isBusy()) lines = waiting ? [nextLine(waiting.ask)] : [];
    const link = isTui(ctx) || lines.length === 0 ? undefined : held.find((ask) => ask.link)?.link?.url;
    const now = JSON.stringify([lines, link]);
    if (now !== shownLines) quietly(() => showLines(ctx, lines, link));
    shownLines = now;
  }

  function update(): void {
    if (!latest || isStopped) return;
    queue = queue.filter((request) => isWanted(request) && !isOnScreen(request.ask));
    if (!isTui(latest.ctx)) for (const request of queue.splice(0)) void show(request);
    else if (!isBusy()) {
      const next = nextCall() ?? queue[0];
      // The others stay in the line above the prompt, and do not open later by surprise.
      queue = [];
      if (next) void show(next);
    } else {
      if (nextCall()) menu?.abort();
      for (const { request, showing } of shown.values()) {
        showing.foldWhenQuiet(() => !request.ask.hasCall && (!request.stays || nextCall() !== undefined));
      }
    }
    updateLines(latest.ctx);
  }

  /** The ask that has taken the place of an ended one: an edited ask, or the next round of its document. */
  function successorOf(ended: Request): Request | undefined {
    const { ask } = ended;
    const { continued, held } = ask.stored.state.ended ?? {};
    // A call that waits presents the next round by itself.
    const successor = continued || (held && ask.wentOn) ? asks.held().at(-1) : undefined;
    if (!successor || !isOpen(successor)) return undefined;
    const request = queue.find((queued) => queued.ask === successor) ?? requestFor(successor, ended, {});
    if (!queue.includes(request)) queue.push(request);
    return Object.assign(request, { stays: !successor.hasCall });
  }

  /** Keeps reading the user's keys after their ask has ended, until they pause or its successor can take them. */
  async function finishTyping(showing: Showing, successor: Request | undefined): Promise<void> {
    const { typing: last } = showing.controller;
    const box = last && (await loadEndedBox()).openEndedBox(showing, last);
    if (!box) return;
    endedBox = box;
    if (successor && last.written) {
      // A failure to load shows when the successor is asked.
      await prepareAsk(successor.ask, successor.ctx, successor.settings).catch(() => {});
      const canGoOn = box.isOpen() && isWanted(successor);
      successor.isExpected = canGoOn && continueWriting(connectTerminal(successor.ask), last.written, box.text());
      if (successor.isExpected) box.handOver();
    }
    await box.closed;
    // The call that ended this ask waits with other questions, which must not get the rest of the sentence.
    if (successor && !successor.isExpected) noteCutOff(showing.ask);
  }

  /** The user may go on with their sentence after any pause. Their next typing at the prompt replaces this note. */
  function noteCutOff(ask: AskLife | undefined): void {
    cutOff = ask;
    typing.at = CUT_OFF;
  }

  function typedAtFor({ ask, isExpected, stays }: Request): Showing["typedAt"] {
    if (isExpected) return undefined;
    // The sentence belongs in this ask, or the user has chosen the ask themselves.
    if (typing.at === CUT_OFF && (ask === cutOff || stays)) return 0;
    return typing.at;
  }

  async function afterShowing(request: Request, showing: Folding): Promise<void> {
    const { ended } = request.ask.stored.state;
    // The keys that answered or folded the ask were not typing meant for something else.
    if (ended?.by === TERMINAL || isOpen(request.ask) || typing.at === CUT_OFF) typing.at = 0;
    const wasInUse = request.stays || showing.controller.typing !== undefined || showing.typedAt === CUT_OFF;
    // An ask that only held keys back has no claim to the sentence.
    const owner = showing.typedAt === CUT_OFF && !showing.controller.typing ? cutOff : request.ask;
    if (showing.hasFoldedItself && wasInUse && isTui(showing.ctx)) noteCutOff(owner);
    showing.controller.release();
    returnToPrompt(showing);
    const successor = successorOf(request);
    if (ended && ended.by !== TERMINAL && isTui(showing.ctx) && !isStopped) await finishTyping(showing, successor);
  }

  async function show(request: Request): Promise<void> {
    const { ask, ctx, settings } = request;
    const controller = connectTerminal(ask);
    const showing = createShowing({ ask, ctx, controller, typedAt: typedAtFor(request) });
    shown.set(ask, { request, showing });
    const closed = new Promise((resolve) => showing.closed.addEventListener("abort", resolve));
    const asked = askInTerminal(showing, settings);
    // Loaded now, so that no key can slip past it to the prompt.
    if (isTui(ctx)) loadEndedBox().catch(() => {});
    // Pi can leave a closed dialog's promise pending forever.
    await Promise.race([closed, asked]).catch((error: unknown) => request.failed(error));
    showing.fold();
    await afterShowing(request, showing).catch(() => {});
    if (shown.get(ask)?.showing === showing) shown.delete(ask);
    update();
  }

  function openChosen(id: string, ctx: ExtensionContext): void {
    const ask = asks.held().find((one) => one.id === id && isOpen(one));
    if (ask && latest) queue.push(requestFor(ask, { ...latest, ctx }, { stays: true }));
    else ctx.ui.notify("That ask has ended meanwhile.", "info");
  }

  /** Git can take seconds. Meanwhile the prompt works, and a call can take the terminal. */
  async function openReview(started: Promise<AskLife>, ctx: ExtensionContext): Promise<void> {
    starting++;
    try {
      const { id } = await started;
      if (!isStopped) openChosen(id, ctx);
    } catch (error) {
      if (!isStopped) warn(ctx, describeError(error));
    }
    starting--;
    update();
    if (!isStopped) updateLines(ctx);
  }

  // A moment later, since an ask that has just opened gets its call in the same tick.
  asks.subscribe(() => queueMicrotask(update));

  return {
    async present(ask, place) {
      if (!receive(ask, place)) return;
      return new Promise((resolve, reject) => {
        ask.outcome.then(() => resolve());
        const current = shown.get(ask);
        if (current) current.request.failed = reject;
        queue.push(requestFor(ask, place, { failed: reject }));
        update();
      });
    },
    list(ask, place) {
      if (!receive(ask, place)) return;
      // An RPC client has no Alt+R, so without a page nothing else could open the ask.
      if (!isTui(place.ctx) && !place.settings.page) queue.push(requestFor(ask, place, { stays: true }));
      // Loaded now, so that the keys after Alt+R reach the ask. A failure shows when the ask is opened.
      if (isTui(place.ctx) && isOpen(ask))
        Promise.all([loadMenu(), prepareAsk(ask, place.ctx, place.settings)]).catch(() => {});
      update();
    },
    async openMenu(ctx, { lastMessage, start }) {
      if (isBusy()) return;
      const own = new AbortController();
      menu = own;
      try {
        update();
        await (await loadMenu()).runMenu({
          ctx,
          closed: own.signal,
          held: asks.held,
          open: (id) => openChosen(id, ctx),
          lastMessage,
          review: (subject) => void openReview(start(subject), ctx),
        });
      } finally {
        menu = undefined;
        update();
        if (!isStopped) updateLines(ctx);
      }
    },
    stop() {
      isStopped = true;
      menu?.abort();
      endedBox?.close();
      if (shownLines !== NO_LINES) quietly(() => latest && showLines(latest.ctx, [], undefined));
    },
  };
}
