import { createHash } from "node:crypto";
import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import { acceptDraft, blankDraft, type Draft, slotsOf, withoutChoice } from "../../shared/draft.ts";
import type { Question } from "../../shared/question.ts";
import { isFields } from "../../shared/repair/values.ts";
import type { Ask } from "../ask.ts";

export const DRAFTS_ENTRY = "ask-web-drafts";

/** Pi stores these, so every later release must read version 1. */
export interface DraftsEntry {
  version: 1;
  /** A hash of the questions, so that the same questions find their drafts whichever call asks them. */
  key: string;
  /** By draft index, the fields that changed since the entry before. */
  changes?: Record<string, Partial<Omit<Draft, "images">>>;
  /** The user answered or cancelled: earlier entries with this key are spent. */
  closed?: true;
}

const SAVE_MS = 1000;
const SAVED_FIELDS = ["state", "selected", "other", "text", "note"] as const;
const STATES = ["open", "answered", "skipped", "delegated"] as const;

/** Only what the drafts refer to, so that a model that rewords a description still finds them. */
function keyOf(questions: Question[]): string {
  const shape = questions.map(({ question, type, options }) => [question, type, options.map(({ label }) => label)]);
  return createHash("sha256").update(JSON.stringify(shape)).digest("hex").slice(0, 16);
}

function withChanges(draft: Draft, changes: unknown): Draft {
  if (!isFields(changes)) return draft;
  const { state, selected, other, text, note } = changes;
  return {
    state: STATES.find((known) => known === state) ?? draft.state,
    selected: Array.isArray(selected) ? selected : draft.selected,
    other: typeof other === "boolean" ? other : draft.other,
    text: typeof text === "string" ? text : draft.text,
    note: typeof note === "string" ? note : draft.note,
    images: [],
  };
}

export interface Journal {
  /** The drafts that these questions had when they were last interrupted, or blank ones. */
  drafts: Draft[];
  /** Saves the ask's edits until it ends. */
  keep(ask: Ask, append: (entry: DraftsEntry) => void): void;
}

/** Saves drafts in Pi's session, where they outlive a crash. */
export function openJournal(questions: Question[], branch: SessionEntry[]): Journal {
  const slots = slotsOf(questions);
  let knownKey: string | undefined;
  const key = (): string => {
    knownKey ??= keyOf(questions);
    return knownKey;
  };
  let saved = slots.map(blankDraft);
  let hasEntries = false;
  for (const entry of branch) {
    if (entry.type !== "custom" || entry.customType !== DRAFTS_ENTRY || !isFields(entry.data)) continue;
    const { version, closed, changes } = entry.data;
    if (version !== 1 || entry.data.key !== key()) continue;
    hasEntries = !closed;
    if (closed) saved = slots.map(blankDraft);
    else if (isFields(changes)) saved = saved.map((draft, index) => withChanges(draft, changes[index]));
  }

  const drafts = slots.map((question, index) => {
    const draft = acceptDraft(question, saved[index] ?? blankDraft(question)) ?? blankDraft(question);
    // There, a single Enter on a restored choice would approve something.
    return question.type === "confirm" || questions.length === 1 ? withoutChoice(draft, "open") : draft;
  });

  function keep(ask: Ask, append: (entry: DraftsEntry) => void): void {
    const edited = new Map<number, Draft>();
    let timer: NodeJS.Timeout | undefined;

    function save(): void {
      timer = undefined;
      const changes: DraftsEntry["changes"] = {};
      for (const [index, draft] of edited) {
        const fields = SAVED_FIELDS.filter((field) => String(draft[field]) !== String(saved[index]?.[field]));
        if (fields.length > 0) changes[index] = Object.fromEntries(fields.map((field) => [field, draft[field]]));
        saved[index] = draft;
      }
      edited.clear();
      if (Object.keys(changes).length === 0) return;
      hasEntries = true;
      append({ version: 1, key: key(), changes });
    }

    ask.subscribe((event) => {
      if (event.type === "draft") {
        edited.set(event.index, event.draft);
        timer ??= setTimeout(save, SAVE_MS);
      } else if (event.type === "ended") {
        clearTimeout(timer);
        const { status } = event.outcome;
        if (status !== "answered" && status !== "cancelled") save();
        else if (hasEntries) append({ version: 1, key: key(), closed: true });
      }
    });
  }

  return { drafts, keep };
}
