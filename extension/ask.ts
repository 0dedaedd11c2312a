import { randomUUID } from "node:crypto";
import type { Draft } from "../shared/draft.ts";
import type { Question, Questionnaire } from "../shared/question.ts";
import type { Image, Outcome } from "../shared/result.ts";
import type { ControllerPorts } from "../shared/steps/controller.ts";

/** Whoever edits or sends: a page's id, or `terminal`. It tells them apart from those who must be told. */
export type Source = string;

export type AskEvent =
  | { type: "draft"; index: number; draft: Draft; source: Source }
  | { type: "clock" }
  | { type: "link" }
  | { type: "ended"; outcome: Outcome; source?: Source };

/** How to reach the page. It is only ever drawn or notified, never stored or sent to the model. */
export interface PageLink {
  url: string;
  /** Over SSH, the command that makes the link work. */
  forward?: string;
  /** Opens the page at the user's request. False if there is nothing to open it with. */
  open(): Promise<boolean>;
}

/** One call's questions, drafts and outcome. It settles exactly once, and then ignores everything. */
export interface Ask {
  readonly id: string;
  readonly questions: Question[];
  readonly context: string;
  readonly review: boolean;
  /** One a question, then the draft of Reply instead. */
  readonly drafts: Draft[];
  /** The bytes of the drafts' attachments, by id. */
  readonly images: Map<string, Image>;
  readonly link: PageLink | undefined;
  /** Fires when the ask ends, however it ends. */
  readonly signal: AbortSignal;
  readonly outcome: Promise<Outcome>;
  /** Milliseconds until the timeout. */
  remaining(): number | null;
  /** The user did something, so the timeout keeps its distance. */
  touch(): void;
  edit(index: number, draft: Draft, source: Source): void;
  send(drafts: Draft[], source: Source): void;
  cancel(source: Source, message?: string): void;
  abort(): void;
  setLink(link: PageLink): void;
  /** Listeners run synchronously, and are dropped after `ended`. */
  subscribe(listener: (event: AskEvent) => void): void;
}

export const TERMINAL: Source = "terminal";

const GRACE_MS = 30_000;
/** A longer `setTimeout` fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export function createAsk(questionnaire: Questionnaire, drafts: Draft[], review: boolean): Ask {
  const controller = new AbortController();
  const listeners = new Set<(event: AskEvent) => void>();
  const images = new Map<string, Image>();
  let link: PageLink | undefined;
  let deadline = questionnaire.timeout ? performance.now() + questionnaire.timeout : undefined;
  let timer: NodeJS.Timeout | undefined;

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
    clearTimeout(timer);
    controller.abort();
    emit({ type: "ended", outcome, source });
    listeners.clear();
  }

  const remaining = (): number | null => (deadline === undefined ? null : Math.max(0, deadline - performance.now()));

  function watchClock(): void {
    const left = remaining();
    if (left === 0) settle({ status: "timed_out", drafts });
    else if (left !== null) timer = setTimeout(watchClock, Math.min(left, MAX_TIMER_MS));
  }

  function touch(): void {
    if (deadline === undefined || deadline >= performance.now() + GRACE_MS) return;
    deadline = performance.now() + GRACE_MS;
    emit({ type: "clock" });
  }

  const outcome = new Promise<Outcome>((resolve) => {
    listeners.add((event) => event.type === "ended" && resolve(event.outcome));
  });
  watchClock();

  return {
    id: randomUUID(),
    questions: questionnaire.questions,
    context: questionnaire.context ?? "",
    review,
    drafts,
    images,
    get link(): PageLink | undefined {
      return link;
    },
    signal: controller.signal,
    outcome,
    remaining,
    touch,
    edit(index, draft, source) {
      if (controller.signal.aborted) return;
      drafts[index] = draft;
      touch();
      emit({ type: "draft", index, draft, source });
    },
    send(sent, source) {
      const attached = sent.flatMap((draft) => draft.images.flatMap(({ id }) => images.get(id) ?? []));
      settle({ status: "answered", drafts: sent, images: attached }, source);
    },
    cancel: (source, message) => settle({ status: "cancelled", drafts, message }, source),
    abort: () => settle({ status: "aborted", drafts }),
    setLink(value) {
      link = value;
      emit({ type: "link" });
    },
    subscribe(listener) {
      if (!controller.signal.aborted) listeners.add(listener);
    },
  };
}

/** Connects a controller in the terminal to its ask. */
export function terminalPorts(ask: Ask, changed: () => void): ControllerPorts {
  return {
    edit: (index, draft) => ask.edit(index, draft, TERMINAL),
    send: (drafts) => ask.send(drafts, TERMINAL),
    cancel: (message) => ask.cancel(TERMINAL, message),
    changed,
  };
}
