import { type ReadonlySignal, signal } from "@preact/signals";
import type { Edit } from "../../shared/ask/schema.ts";
import type { PageMessage } from "../../shared/protocol/page-messages.ts";
import { putInOutbox, readOutbox, removeFromOutbox } from "./outbox.ts";
import type { PageAsk, ReportedEnding } from "./page-ask.ts";
import { removeStored, storedUnder } from "./storage.ts";

/** How an ask ended, for this tab. */
export interface Ending extends ReportedEnding {
  agent: string;
  byYou: boolean;
  /** This tab was sending too and lost, or the host did not use what a tab sent. */
  tooLate: boolean;
  /** This tab's edits that the store has not acknowledged, and the drafts with those edits as plain text. */
  undelivered?: { edits: Edit[]; text: string };
}

/** The asks that have ended, and the text of the user's that each still holds. */
export interface Endings {
  /** The last that this tab heard of comes first. */
  readonly all: ReadonlySignal<Ending[]>;
  /** Adds or updates one, and delivers the edits that it has not received. `ask` is what this tab held of it. */
  record(agent: string, reported: ReportedEnding, ask: PageAsk | undefined): Ending;
  /** Sends an edit for an ask that has ended. The outbox keeps it until it is acknowledged. */
  edit(agent: string, id: string, edit: Edit): void;
  saved(id: string, revisions: string[]): void;
  /** Takes one off the list, because it waits again or has been cleared. */
  forget(id: string): void;
  discard(ending: Ending, entry: string): void;
  /** Deletes the ask from the store and from this browser. */
  clear(ending: Ending): void;
}

/** Where 0.2 kept a tab's undelivered drafts. They are listed until the user clears them. */
const OLD_PREFIX = "pi-ask-web:unsent:2:";

export function holdsText({ unsent = {}, drafts, undelivered }: Ending): boolean {
  return Object.keys(unsent).length > 0 || Boolean(drafts || undelivered?.text);
}

/** Whether it belongs in Earlier. An idle agent or a prompt in which the user wrote nothing leaves nothing behind. */
export function isKept(ending: Ending): boolean {
  return ending.isStored !== false || holdsText(ending);
}

export function createEndings(
  isThisTab: (page?: string) => boolean,
  send: (agent: string, message: PageMessage) => boolean,
): Endings {
  const all = signal<Ending[]>(
    storedUnder<{ title: string; text: string }>(OLD_PREFIX).map(([id, { title, text }]) => {
      return { id, title, agent: "", byYou: false, tooLate: false, undelivered: { edits: [], text } };
    }),
  );

  function forget(id: string): void {
    all.value = all.value.filter((ending) => ending.id !== id);
  }

  return {
    all,
    record(agent, reported, ask) {
      const { id, key, by } = reported;
      const known = all.value.find((ending) => ending.id === id);
      const byYou = isThisTab(by);
      const wasSending = known?.tooLate ?? (!byYou && ask !== undefined && ask.sending.value !== "idle");
      const tooLate = reported.tooLate ?? wasSending;
      ask?.dispose();
      const unsaved = ask?.unsaved() ?? [];
      const undelivered =
        ask && (unsaved.length > 0 || !key) ? { edits: unsaved, text: ask.copy() } : known?.undelivered;
      const isOpen = !key || (undelivered?.edits.length ?? 0) > 0;
      const ending = { ...reported, agent, byYou, tooLate, undelivered: isOpen ? undelivered : undefined };
      all.value = known ? all.value.map((other) => (other === known ? ending : other)) : [ending, ...all.value];
      const edits = [...(undelivered?.edits ?? []), ...(key ? readOutbox(id, key) : [])];
      if (edits.length > 0) send(agent, { type: "edit", ask: id, edits });
      return ending;
    },
    edit(agent, id, edit) {
      const key = all.peek().find((ending) => ending.id === id)?.key;
      if (key) putInOutbox(id, key, [edit]);
      send(agent, { type: "edit", ask: id, edits: [edit] });
    },
    saved(id, revisions) {
      const isDelivered = ({ id: own, undelivered }: Ending): boolean =>
        own === id && undelivered?.edits.every(({ revision }) => revisions.includes(revision)) === true;
      if (all.value.some(isDelivered))
        all.value = all.value.map((ending) => (isDelivered(ending) ? { ...ending, undelivered: undefined } : ending));
    },
    forget,
    discard: ({ agent, id }, entry) => send(agent, { type: "discard", ask: id, id: entry }),
    clear({ agent, id, key }) {
      if (id.startsWith(OLD_PREFIX)) removeStored(id);
      else send(agent, { type: "clear", ask: id });
      removeFromOutbox(id);
      // One that is in the store goes once the store says that it is deleted.
      if (!key) forget(id);
    },
  };
}
