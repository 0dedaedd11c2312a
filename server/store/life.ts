// The life of an ask: open, then ended, then delivered. Every change to a stored ask is made here, in whichever process
// has the ask: its agent, the server, or a hook. A change is saved before anyone hears of it.
import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { completedDrafts } from "../../shared/ask/approval.ts";
import { type Ask, type AskEvent, type Author, type PageLink, TERMINAL } from "../../shared/ask/ask.ts";
import { blankDrafts } from "../../shared/ask/draft.ts";
import type { Given, Outcome } from "../../shared/ask/ending.ts";
import { findLists } from "../../shared/ask/lists.ts";
import { mergeEdits } from "../../shared/ask/merge.ts";
import { outcomeOf, type Refusal } from "../../shared/ask/outcome.ts";
import type { Edit, EndRequest, Progress, WentOn } from "../../shared/ask/schema.ts";
import type { AskState } from "../../shared/ask/state.ts";
import type { Draft } from "../../shared/kinds/draft.ts";
import { writtenComments } from "../../shared/review/comments.ts";
import { reportComments } from "../../shared/review/report.ts";
import { nameOnDisk } from "../../shared/review/review.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import { advancedState, deliveryOf, goesAhead, lateRefusal, saysSomething } from "./delivery.ts";
import { endedState, overruledState, reopenedState, withLateEdits } from "./endings.ts";
import { type Ended, type SavedState, type Store, type StoredAsk, withoutDiscarded } from "./format.ts";
import { withNumbers } from "./reviews/numbers.ts";
import { loadText } from "./texts.ts";
import { waitRefusal } from "./waits.ts";

/** What an ask knows of the tool call that waits on it. */
export interface WaitingCall {
  /** How far a result has got once the call has returned it. */
  returnsAs: Progress["stage"];
  /** The milliseconds until it times out, or null if there is nothing to count down. */
  remaining(): number | null;
  /** Postpones the timeout after user activity. Returns whether the timeout moved. */
  postpone(): boolean;
}

/** `changed` is any change to an ask that has ended. After `reopened`, a new object stands for the ask. */
export type LifeEvent = AskEvent | { type: "changed" | "reopened" | "cleared" };

export interface AskLife extends Ask {
  /** The ask as it was last saved. */
  readonly stored: StoredAsk;
  /** This process holds it, as its agent. */
  readonly isHeld: boolean;
  readonly hasCall: boolean;
  /** When the user last did something in it, by `Date.now()`. 0 if they have not, in this process. */
  readonly touchedAt: number;
  /** Records that the user is about to be notified. False if they have been already, or if the ask has ended. */
  markNotified(): boolean;
  callStarted(call: WaitingCall): void;
  /** No call waits any longer, and the ask stays open. Also notes what the agent has said since. */
  goOn(wentOn: WentOn): void;
  /** What a timeout may report: the completed questions, without approvals or notes that may be half written. */
  completedDrafts(): Draft[];
  /** Ends the ask for a reason that is not the user's, such as a timeout. */
  close(outcome: Outcome): void;
  /** Ends an ask on which no call waits. Its drafts stay for a later ask. */
  dismiss(author: Author): void;
  /** A later ask has taken some of its text, and `state` is what is left. */
  emptied(state: SavedState): void;
  /** A later round shows these threads, so this ask need not be kept for them. */
  passOnThreads(ids: string[]): void;
  /** Records how far a result that is under way has got. */
  advance(progress: Progress): void;
  /** The host did not use the result, because the user had answered its own dialog or, with nothing given, dismissed it. */
  overrule(given: Given[]): void;
  /** Opens the ask again, unless the host has its result already. */
  takeBack(): void;
  /** Deletes an entry of an ended ask's Unsent. */
  discard(entry: string): void;
  /** Deletes the ask with all its text. */
  clear(): void;
}

/**
 * `new`: the disk differs, so the answer is held and a new ask shows what is there now. `outdated`: it differs, and the
 * answer goes with a warning.
 */
export type Finding = "same" | "new" | "outdated" | Refusal;

export interface LifeOptions {
  store: Pick<Store, "read" | "write" | "remove" | "takeNumbers">;
  /** Hears every event after the ask's own listeners, and also the events after the end. */
  announce?(event: LifeEvent): void;
  isHeld?: boolean;
  restored?: AskState["restored"];
  /** Compares the ask's file or changes with the disk, at a send or a reply. */
  checkDisk?(mayGoAhead: boolean): Finding | Promise<Finding>;
}

/** Throws, here and in every method, if the store does. The ask is then as it was. */
export function createLife(first: StoredAsk, options: LifeOptions): AskLife {
  const { store, announce, checkDisk, isHeld = false } = options;
  let { restored } = options;
  const { questions } = first;
  const { id } = first.state;
  const over = new AbortController();
  const listeners = new Set<(event: AskEvent) => void>();
  const secrets = new Map<Author, number[]>();
  /** The questions that this ask has not seen committed since their note was written. That note may be half written. */
  const openNotes = new Set(questions.keys());
  const fixed = { questions, lists: findLists(questions), hasRecap: first.state.hasRecap };
  let stored = first;
  let state = surfaceState(first.state);
  let questionnaire: Ask["questionnaire"] | undefined;
  let call: WaitingCall | undefined;
  let link: PageLink | undefined;
  let touchedAt = 0;
  if (first.state.ended) over.abort();

  function surfaceState(saved: SavedState): AskState {
    const { drafts, reply, comments, viewed, resolved, unsent, revisions, received, earlierAnswers } = saved;
    return {
      ...fixed,
      drafts,
      reply,
      comments,
      viewed,
      resolved,
      unsent,
      revisions,
      received,
      earlierAnswers,
      restored,
    };
  }

  function save(saved: SavedState): void {
    const next = { ...stored, state: withoutDiscarded(saved) };
    store.write(next);
    stored = next;
  }

  function emit(event: AskEvent): void {
    for (const listener of listeners) {
      try {
        listener(event);
      } catch {
        // One broken surface must not keep the others from closing, or the blocked count from dropping.
      }
    }
    if (event.type === "ended") listeners.clear();
    announce?.(event);
  }

  /** Makes a change to the open ask that leaves its drafts alone. */
  function note(fields: Partial<SavedState>, event: AskEvent): void {
    if (over.signal.aborted) return;
    save({ ...stored.state, ...fields });
    emit(event);
  }

  /** Changes the ended ask. It is read again first, since another object may have changed it after this one ended. */
  function changeEnded(change: (ask: StoredAsk, ended: Ended) => SavedState | undefined): boolean {
    const latest = store.read(id);
    if (!latest?.state.ended) return false;
    const next = change(latest, latest.state.ended);
    if (!next || next === latest.state) return false;
    stored = latest;
    save(next);
    announce?.({ type: next.ended ? "changed" : "reopened" });
    return true;
  }

  function finish(outcome: Outcome, saved: SavedState | undefined, author?: Author): void {
    if (over.signal.aborted) return;
    if (saved) save(saved);
    call = undefined;
    over.abort();
    emit({ type: "ended", outcome: { ...outcome, ask: id }, author });
  }

  /** `result` is what the model is to get, if the user ended the ask. */
  function close(outcome: Outcome, author?: Author, result?: Outcome): void {
    if (over.signal.aborted) return;
    const saved = endedState(stored, outcome, author);
    finish(
      outcome,
      { ...saved, ended: { ...saved.ended, ...(result && deliveryOf(saved, result, call?.returnsAs)) } },
      author,
    );
  }

  function touch(step = stored.state.step): void {
    touchedAt = Date.now();
    if (call?.postpone()) emit({ type: "call" });
    if (step !== stored.state.step) note({ step }, { type: "step" });
  }

  function edit(edits: Edit[]): string | undefined {
    if (over.signal.aborted) {
      changeEnded((ask) => withLateEdits(ask, edits));
      return undefined;
    }
    const { state: merged, updates, refused } = mergeEdits(questions, stored.state, edits, stored.images());
    save(merged);
    if (updates.length > 0) restored = undefined;
    state = surfaceState(merged);
    for (const { change } of updates) {
      if (change.field === "note") openNotes.add(change.of);
      else if (change.field === "choice") openNotes.delete(change.of);
    }
    touch();
    if (updates.length > 0) emit({ type: "updates", updates });
    return refused;
  }

  function secretElsewhere(step: number, sender: Author): string | undefined {
    const [holder] = [...secrets].find(([author, steps]) => author !== sender && steps.includes(step)) ?? [];
    if (!holder) return undefined;
    return holder === TERMINAL ? "in the terminal" : sender === TERMINAL ? "on the page" : "in another tab";
  }

  /** Gives each comment the number of its thread. The numbers are saved with the ending. */
  function withComments(outcome: Outcome): Outcome {
    const numbered = withNumbers(stored, store);
    const threads = [...new Set([...(numbered.threads ?? []), ...Object.keys(writtenComments(numbered.comments))])];
    stored = { ...stored, state: { ...numbered, threads } };
    const comments = reportComments(numbered.comments, stored.documents(), numbered.numbers);
    return { ...outcome, comments, ...(numbered.noReplies && { noReplies: true }) };
  }

  function outcomeFor(endRequest: EndRequest, author: Author): Outcome | Refusal {
    if (over.signal.aborted) return { reason: "These questions have already ended." };
    const outcome = outcomeOf(state, endRequest, stored.images(), (step) => secretElsewhere(step, author));
    if ("reason" in outcome) return outcome;
    const tooLate = call || endRequest.type === "cancel" ? undefined : lateRefusal(stored, outcome);
    return waitRefusal(stored, outcome) ?? tooLate ?? outcome;
  }

  function conclude(outcome: Outcome | Refusal, finding: Finding, author: Author): Refusal | undefined {
    if ("reason" in outcome) return outcome;
    if (typeof finding === "object") return finding;
    if (outcome.at) stored = { ...stored, state: { ...stored.state, step: outcome.at.step } };
    const documents = stored.documents();
    if (nameOnDisk(documents)) outcome.hasFile = true;
    if (documents.repository && saysSomething(outcome)) outcome.reviewed = documents.repository.summary;
    if (finding === "outdated") outcome.fileChanged = true;
    if (finding === "new") close({ status: "aborted", drafts: state.drafts, superseded: true }, author);
    else {
      const result = saysSomething(outcome) ? withComments(outcome) : outcome;
      close(result, author, result);
    }
    return undefined;
  }

  function end(endRequest: EndRequest, author: Author): ReturnType<Ask["end"]> {
    const outcome = outcomeFor(endRequest, author);
    if ("reason" in outcome) return outcome;
    const finding = (saysSomething(outcome) && checkDisk?.(goesAhead(stored, outcome))) || "same";
    if (!(finding instanceof Promise)) return conclude(outcome, finding, author);
    // While git runs, the ask can end, or another surface can change what the user meant to send.
    return finding
      .then((found) => conclude(outcomeFor(endRequest, author), found, author))
      .catch((error: unknown) => ({ reason: `Not sent: ${describeError(error)}` }));
  }

  return {
    id,
    questions,
    isHeld,
    secrets,
    signal: over.signal,
    outcome: new Promise((resolve) => listeners.add((event) => event.type === "ended" && resolve(event.outcome))),
    get stored(): StoredAsk {
      return stored;
    },
    get state(): AskState {
      return state;
    },
    get questionnaire(): Ask["questionnaire"] {
      questionnaire ??= { ...stored.documents(), questions };
      return questionnaire;
    },
    get agentMessage(): string {
      return stored.documents().agentMessage;
    },
    get afterReply(): boolean {
      return stored.documents().afterReply;
    },
    get images(): Ask["images"] {
      return stored.images();
    },
    get step(): number | undefined {
      return stored.state.step;
    },
    get link(): PageLink | undefined {
      return link;
    },
    get wentOn(): WentOn | undefined {
      return stored.state.wentOn;
    },
    get hasCall(): boolean {
      return call !== undefined;
    },
    async loadTexts(ids) {
      // A surface loads one batch after another, and the agent must respond in between.
      await nextTurn();
      return ids.map((text) => loadText(stored.texts, text));
    },
    get touchedAt(): number {
      return touchedAt;
    },
    subscribe(listener) {
      if (!over.signal.aborted) listeners.add(listener);
      return () => listeners.delete(listener);
    },

    // While it is open.
    remaining: () => call?.remaining() ?? null,
    touch,
    edit,
    keep(value) {
      const author = randomUUID();
      edit([{ change: { field: "unsent", of: `u${author}`, value }, revision: `${author}/1`, seen: "" }]);
      return `u${author}` in stored.state.unsent;
    },
    setSecrets(author, steps) {
      secrets.set(author, steps);
      note({ secrets: [...new Set([...stored.state.secrets, ...steps])] }, { type: "secrets" });
    },
    setLink(value) {
      link = value;
      emit({ type: "link" });
    },
    markNotified() {
      if (over.signal.aborted || stored.state.notified) return false;
      save({ ...stored.state, notified: true });
      return true;
    },
    othersChanged: () => emit({ type: "others" }),
    callStarted(started) {
      call = started;
      if (stored.state.wentOn) note({ wentOn: undefined }, { type: "call" });
      else emit({ type: "call" });
    },
    goOn(wentOn) {
      call = undefined;
      note({ wentOn }, { type: "call" });
    },
    completedDrafts() {
      const drafts = state.drafts.map((draft, step) => (openNotes.has(step) ? { ...draft, note: "" } : draft));
      return completedDrafts(questions, drafts);
    },

    // The ways to end it.
    end,
    close,
    abort: () => close({ status: "aborted", drafts: state.drafts }),
    giveUp: () => close({ status: "unavailable", drafts: state.drafts }),
    answeredInHost: (inHost) => close({ status: "answered", drafts: blankDrafts(questions).drafts, inHost }, TERMINAL),
    dismissedInHost: () => close({ status: "aborted", drafts: state.drafts }, TERMINAL),
    dismiss(author) {
      if (!call) close({ status: "aborted", drafts: state.drafts }, author, { status: "cancelled", drafts: [] });
    },
    interrupt: () => finish({ status: "aborted", drafts: state.drafts, interrupted: true }, undefined),
    emptied(left) {
      if (over.signal.aborted) changeEnded(() => left);
      else finish({ status: "aborted", drafts: [] }, left);
    },
    passOnThreads(ids) {
      const without = (saved: SavedState): SavedState => ({
        ...saved,
        threads: saved.threads?.filter((thread) => !ids.includes(thread)),
      });
      if (over.signal.aborted) changeEnded((ask) => without(ask.state));
      else save(without(stored.state));
    },

    // After its end.
    advance: (progress) => changeEnded((ask) => advancedState(ask.state, progress)),
    overrule(given) {
      // On a full disk, the stored copy of an ask that has ended can still be open.
      if (over.signal.aborted) changeEnded((ask) => overruledState(ask, given));
      else finish({ status: "aborted", drafts: [] }, overruledState(stored, given), TERMINAL);
    },
    takeBack: () => changeEnded((ask, { progress }) => (progress?.stage === "sent" ? reopenedState(ask) : undefined)),
    discard: (entry) =>
      changeEnded(({ state: saved }) => {
        const { [entry]: _, ...unsent } = saved.unsent;
        return { ...saved, unsent };
      }),
    clear() {
      if (call) return;
      finish({ status: "aborted", drafts: [] }, undefined);
      store.remove(id);
      announce?.({ type: "cleared" });
    },
  };
}
