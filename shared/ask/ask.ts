import type { Image, Outcome } from "../result/result.ts";
import { changeProblem, cleanChange } from "./accept.ts";
import { createDeadline } from "./deadline.ts";
import { type AskDrafts, blankDrafts, choiceOf, hasAnswer, type Offer } from "./draft.ts";
import { isShared, keyOf, stands, type Update, withChange } from "./edits.ts";
import { findLists } from "./lists.ts";
import { outcomeOf, type Refusal } from "./outcome.ts";
import type { Question, Questionnaire } from "./question.ts";
import type { Change, Edit, EndRequest } from "./schema.ts";
import type { AskState } from "./state.ts";

/** Whoever edits or sends: a page's id, or `terminal`. It tells them apart from those who must be told. */
export type Source = string;

export const TERMINAL: Source = "terminal";

export type AskEvent =
  /** No source: the ask's own correction, which everyone must be told. */
  | { type: "updates"; updates: Update[]; source?: Source }
  | { type: "clock" | "link" | "step" }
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

/** What an earlier ask left for this one. */
export interface Restored {
  drafts?: AskDrafts;
  /** The question where the user was. */
  step?: number;
  offers: Offer[];
  /** The user replied instead to the last ask. */
  afterReply?: boolean;
}

/** One call's questions, drafts and outcome: the one truth. It settles exactly once, and then ignores everything. */
export interface Ask {
  readonly id: string;
  readonly questionnaire: Questionnaire;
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
  /** Merges the edits that stand. Says why, if any was one that no user could have made. */
  edit(edits: Edit[], source: Source): string | undefined;
  end(endRequest: EndRequest, source: Source): Refusal | undefined;
  abort(): void;
  setLink(link: PageLink): void;
  /** Listeners run synchronously, and are dropped after `ended`. Returns the function that drops it sooner. */
  subscribe(listener: (event: AskEvent) => void): () => void;
}

export interface AskOptions {
  review: boolean;
  restored?: Restored;
  agentMessage?: string;
}

export function createAsk(questionnaire: Questionnaire, options: AskOptions): Ask {
  const { review, restored = { offers: [] }, agentMessage = "" } = options;
  const { questions, timeout } = questionnaire;
  const controller = new AbortController();
  const listeners = new Set<(event: AskEvent) => void>();
  const images = new Map<string, Image>();
  const deadline = createDeadline(timeout, () => settle({ status: "timed_out", drafts: state.drafts, timeout }));
  let link: PageLink | undefined;
  let step = restored.step;
  let corrections = 0;
  let state: AskState = {
    ...(restored.drafts ?? blankDrafts(questions)),
    questions,
    review,
    lists: findLists(questions),
    revisions: {},
    restored: restored.drafts && { step: step ?? null },
    offers: restored.offers,
  };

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

  function apply(change: Change, revision: string): Update {
    const revisions = { ...state.revisions, [keyOf(change)]: revision };
    state = { ...withChange(state, change), revisions, restored: undefined };
    return { change, revision };
  }

  /** One surface can empty what another has just committed. */
  function reopenEmptied(): Update[] {
    return questions.flatMap((question, of) => {
      const draft = state.drafts[of];
      if (draft?.state !== "answered" || hasAnswer(question, draft)) return [];
      return apply({ field: "choice", of, value: { ...choiceOf(draft), state: "open" } }, `ask/${++corrections}`);
    });
  }

  function edit(edits: Edit[], source: Source): string | undefined {
    if (controller.signal.aborted) return undefined;
    let refused: string | undefined;
    const updates = edits.flatMap((given) => {
      if (!isShared(questions, given.change) || !stands(given, state.revisions[keyOf(given.change)])) return [];
      const problem = changeProblem(questions, state, given.change, images);
      refused ??= problem;
      return problem ? [] : apply(cleanChange(given.change), given.revision);
    });
    const corrected = reopenEmptied();
    touch();
    if (updates.length > 0) emit({ type: "updates", updates, source });
    if (corrected.length > 0) emit({ type: "updates", updates: corrected });
    return refused;
  }

  return {
    id: crypto.randomUUID(),
    questionnaire,
    questions,
    agentMessage,
    afterReply: restored.afterReply ?? false,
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
    end(endRequest, source) {
      if (controller.signal.aborted) return { reason: "These questions have already ended." };
      const outcome = outcomeOf(state, endRequest, images);
      if ("reason" in outcome) return outcome;
      step = outcome.at?.step ?? step;
      settle(outcome, source);
      return undefined;
    },
    abort: () => settle({ status: "aborted", drafts: state.drafts }),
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
