import type { Given, Image, Outcome } from "../result/result.ts";
import { completedDrafts } from "./approval.ts";
import { createDeadline } from "./deadline.ts";
import type { Sources } from "./documents.ts";
import { blankDrafts } from "./draft.ts";
import type { Update } from "./edits.ts";
import { findLists } from "./lists.ts";
import { type Merged, mergeEdits } from "./merge.ts";
import { outcomeOf, type Refusal } from "./outcome.ts";
import type { Question, Questionnaire } from "./question.ts";
import type { Edit, EndRequest, Unsent } from "./schema.ts";
import type { AskState } from "./state.ts";

/** Whoever edits or sends: a page's id, or `terminal`. */
export type Source = string;

export const TERMINAL: Source = "terminal";

export type AskEvent =
  | { type: "updates"; updates: Update[] }
  | { type: "clock" | "link" | "step" | "secrets" }
  | { type: "ended"; outcome: Outcome; source?: Source };

/** How to reach the page. It is only ever drawn or notified, never stored or sent to the model. */
export interface PageLink {
  url: string;
  /** The command that makes the link work on another machine. */
  forward: string;
  /** Whether to show that command unasked. It can be wrongly false, so the command must be reachable anyway. */
  overSsh: boolean;
  /** Opens the page at the user's request. False if there is nothing to open it with. */
  open(): Promise<boolean>;
}

/** One call's questions, drafts and outcome: the one truth. It settles exactly once, and then ignores everything. */
export interface Ask {
  readonly id: string;
  readonly questionnaire: Questionnaire & Sources;
  readonly questions: Question[];
  readonly state: AskState;
  /** What the agent said just before asking. */
  readonly agentMessage: string;
  /** That message answers the user's Reply instead, and belongs in view. */
  readonly afterReply: boolean;
  /** Where the user last was, on any surface. */
  readonly step: number | undefined;
  /** The bytes of the drafts' attachments, by id. */
  readonly images: Map<string, Image>;
  readonly link: PageLink | undefined;
  /** Fires when the ask ends, however it ends. */
  readonly signal: AbortSignal;
  readonly outcome: Promise<Outcome>;
  /** Milliseconds until the timeout. */
  remaining(): number | null;
  /** The user did something, so the timeout keeps its distance. */
  touch(step?: number): void;
  /** Merges the edits that stand, and keeps the text of the others in Unsent. Says why, if one was not possible. */
  edit(edits: Edit[]): string | undefined;
  /** The questions whose secret is typed on each surface. The secrets themselves stay there until the send. */
  readonly secrets: ReadonlyMap<Source, number[]>;
  setSecrets(source: Source, steps: number[]): void;
  end(endRequest: EndRequest, source: Source): Refusal | undefined;
  /** Ends it because the user has answered in a dialog of the host's own. */
  answeredInHost(given: Given[]): void;
  abort(): void;
  /** Ends it because there is no way to reach the user. */
  giveUp(): void;
  /** Aborts it because the process is exiting. */
  interrupt(): void;
  setLink(link: PageLink): void;
  /** Adds to Unsent after the ask has ended, and says whether it could. Set by the page, which alone shows that list. */
  keepLate?(unsent: Unsent): boolean;
  /** Listeners run synchronously, and are dropped after `ended`. Returns the function that drops it sooner. */
  subscribe(listener: (event: AskEvent) => void): () => void;
}

export interface AskOptions {
  review: boolean;
  id?: string;
  /** The latest that it times out, by `performance.now()`. */
  endsAt?: number;
  /** What came back from a crash or from an earlier ask. */
  start?: Merged & Pick<AskState, "earlierAnswers" | "restored">;
  images?: Map<string, Image>;
  agentMessage?: string;
  afterReply?: boolean;
  /** Called at a send. `new`: the file has other text, which a new ask will show. `lost`: it has, and no ask will. */
  checkFile?(): "same" | "new" | "lost";
}

export function createAsk(questionnaire: Ask["questionnaire"], options: AskOptions): Ask {
  const { review, id = crypto.randomUUID(), images = new Map(), agentMessage = "", afterReply = false } = options;
  const { questions, timeout } = questionnaire;
  const controller = new AbortController();
  const listeners = new Set<(event: AskEvent) => void>();
  const secrets = new Map<Source, number[]>();
  /** The questions that this ask has not seen committed since their note was written. That note may be half written. */
  const openNotes = new Set(questions.keys());
  const deadline = createDeadline(timeout, options.endsAt, () => {
    const drafts = state.drafts.map((draft, index) => (openNotes.has(index) ? { ...draft, note: "" } : draft));
    settle({ status: "timed_out", drafts: completedDrafts(questions, drafts), timeout });
  });
  const start = options.start ?? { ...blankDrafts(questions), revisions: {}, received: {}, earlierAnswers: {} };
  let state: AskState = { ...start, questions, review, lists: findLists(questions) };
  let link: PageLink | undefined;
  let step = state.restored?.step;

  function emit(event: AskEvent): void {
    for (const listener of listeners) {
      try {
        listener(event);
      } catch {
        // One broken surface must not keep the others from closing, or the blocked count from dropping.
      }
    }
  }

  function settle(outcome: Outcome, source?: Source): void {
    if (controller.signal.aborted) return;
    deadline.stop();
    controller.abort();
    emit({ type: "ended", outcome, source });
    listeners.clear();
  }

  function touch(at = step): void {
    if (deadline.postpone()) emit({ type: "clock" });
    if (at === step) return;
    step = at;
    emit({ type: "step" });
  }

  function secretElsewhere(at: number, sender: Source): string | undefined {
    const [holder] = [...secrets].find(([source, steps]) => source !== sender && steps.includes(at)) ?? [];
    if (!holder) return undefined;
    return holder === TERMINAL ? "in the terminal" : sender === TERMINAL ? "on the page" : "in another tab";
  }

  function edit(edits: Edit[]): string | undefined {
    if (controller.signal.aborted) return undefined;
    const { state: merged, updates, refused } = mergeEdits(questions, state, edits, images);
    state = updates.length > 0 ? { ...merged, restored: undefined } : merged;
    for (const { change } of updates) {
      if (change.field === "note") openNotes.add(change.of);
      else if (change.field === "choice") openNotes.delete(change.of);
    }
    touch();
    if (updates.length > 0) emit({ type: "updates", updates });
    return refused;
  }

  return {
    id,
    questionnaire,
    questions,
    agentMessage,
    afterReply,
    secrets,
    images,
    get state(): AskState {
      return state;
    },
    get step(): number | undefined {
      return step;
    },
    get link(): PageLink | undefined {
      return link;
    },
    signal: controller.signal,
    outcome: new Promise((resolve) => listeners.add((event) => event.type === "ended" && resolve(event.outcome))),
    remaining: deadline.remaining,
    touch,
    edit,
    setSecrets(source, steps) {
      secrets.set(source, steps);
      emit({ type: "secrets" });
    },
    end(endRequest, source) {
      if (controller.signal.aborted) return { reason: "These questions have already ended." };
      const outcome = outcomeOf(state, endRequest, images, (step) => secretElsewhere(step, source));
      if ("reason" in outcome) return outcome;
      step = outcome.at?.step ?? step;
      const file = outcome.status === "answered" ? options.checkFile?.() : undefined;
      if (questionnaire.file) outcome.hasFile = true;
      if (file === "lost") outcome.fileChanged = true;
      settle(file === "new" ? { status: "aborted", drafts: state.drafts, superseded: true } : outcome, source);
      return undefined;
    },
    answeredInHost: (inHost) => settle({ status: "answered", drafts: blankDrafts(questions).drafts, inHost }, TERMINAL),
    abort: () => settle({ status: "aborted", drafts: state.drafts }),
    giveUp: () => settle({ status: "unavailable", drafts: state.drafts }),
    interrupt: () => settle({ status: "aborted", drafts: state.drafts, interrupted: true }),
    setLink(value) {
      link = value;
      emit({ type: "link" });
    },
    subscribe(listener) {
      if (!controller.signal.aborted) listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
