// What one surface shows of a repository's changes. It loads the texts that the surface asks for, and gives a new review
// after each change. A file that has not changed is the same object in that review, and no row ever changes its line.
import { type DiffFile, type DiffRow, filesIn } from "../diff.ts";
import type { Review } from "../review.ts";
import type { Place } from "../schema.ts";
import { listsOf, unloadedFile } from "./files.ts";
import { linesOfFile, stretchesOf, type Text } from "./lines.ts";
import { type Entry, isSameContent, keyOf, type LoadedText, type LoadTexts, loadableIds } from "./repository.ts";
import { compareWithEarlier } from "./round.ts";
import { allRowsOf, CONTEXT, type Revealed, shownRowsOf } from "./rows.ts";

export interface ViewOptions {
  /** Shows only what has changed since the user's last review. */
  since: boolean;
  hidesWhitespace: boolean;
}

/** `up` shows the hidden lines just above a hunk, and `down` those just below the hunk before it. */
export type Expansion = "up" | "down" | "all";

export interface RepositoryView {
  readonly review: Review;
  readonly options: ViewOptions;
  /** Whether there is an earlier review to compare with. */
  readonly hasEarlier: boolean;
  /** `listener` runs whenever `review` is a new object. Returns the function that drops it. */
  subscribe(listener: () => void): () => void;
  /** Loads those of the files that are pending, or whose last load failed. */
  load(files: DiffFile[]): Promise<void>;
  /** Gives each file with its rows, a few at a time, and leaves `review` as it is. It is meant for a search. */
  peek(files: DiffFile[]): AsyncGenerator<DiffFile[]>;
  /** The two sides of a file whose entry is an image. */
  pictures(file: DiffFile): Promise<{ old?: LoadedText; next?: LoadedText }>;
  /** Shows more of the lines that a hunk's row hides. */
  expand(file: DiffFile, hunk: DiffRow, how: Expansion): void;
  expandFile(file: DiffFile): void;
  /**
   * Resolves once the files that were loaded are loaded in the new form too, which is when `review` changes. If `drawn`
   * is given, it waits only for those files.
   */
  switchTo(options: Partial<ViewOptions>, drawn?: DiffFile[]): Promise<void>;
  /** The places of all comments and threads. Their files stay listed, and their lines are shown. */
  showPlaces(places: Place[]): void;
}

/** How many more lines one expansion shows. */
export const EXPAND_LINES = 20;
/** One request holds this many bytes, or one larger file. Other work runs between requests. */
const BATCH_BYTES = 400_000;
const BATCH_FILES = 200;

/** A file under one choice of options. `all` is set once it is loaded. */
interface Slot {
  entry: Entry;
  file: DiffFile;
  all?: DiffRow[];
}

function batchesOf(slots: Slot[]): Slot[][] {
  const batches: Slot[][] = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const slot of slots) {
    const size = (slot.entry.old?.size ?? 0) + (slot.entry.next?.size ?? 0);
    if (bytes + size > BATCH_BYTES || batches.at(-1)?.length === BATCH_FILES) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(slot);
    bytes += size;
  }
  return batches;
}

/** `first` is the review that `reviewsOf` gave for an ask's `changes`. */
export function createRepositoryView(first: Review, loadTexts: LoadTexts): RepositoryView {
  const { repository } = first.version;
  const { round } = first;
  const threadPlaces = new Set(first.threads.map(({ place }) => place));
  const listeners = new Set<() => void>();
  /** By id. They are kept for the files on screen, so that a switch has little to load. */
  const texts = new Map<string, Promise<LoadedText | undefined>>();
  /** Both are by the key of a file, and hold under all options. */
  const expanded = new Map<string, Revealed[]>();
  let commented = new Map<string, Revealed[]>();
  const slotsByOptions = new Map<string, Slot[]>();
  let options: ViewOptions = { since: false, hidesWhitespace: false };
  let wanted = options;
  let review = first;

  function slotsFor({ since, hidesWhitespace }: ViewOptions): Slot[] {
    const name = `${since} ${hidesWhitespace}`;
    const known = slotsByOptions.get(name);
    if (known) return known;
    const files =
      since && round && repository
        ? compareWithEarlier(round, repository).entries.map((entry, at): DiffFile => {
            const isFromBase = entry === repository.files[at];
            return { ...unloadedFile(entry, at), ...(!isFromBase && { isSinceReview: true }) };
          })
        : filesIn(first.version.parts);
    const slots = files.flatMap((file) => (file.entry ? { entry: file.entry, file } : []));
    slotsByOptions.set(name, slots);
    return slots;
  }

  function slotsOf(files: DiffFile[]): Slot[] {
    const lines = new Set(files.map(({ line }) => line));
    return slotsFor(options).filter(({ file }) => lines.has(file.line));
  }

  function isListed({ entry, file }: Slot): boolean {
    const isAsReviewed = file.isSinceReview && !entry.oldPath && isSameContent(entry.old, entry.next);
    return !isAsReviewed || commented.has(keyOf(entry));
  }

  function publish(): void {
    const files = slotsFor(options)
      .filter(isListed)
      .map(({ file }) => file);
    review = { ...first, version: { ...first.version, ...listsOf(first.version.text, files) } };
    for (const listener of listeners) listener();
  }

  function withRows(slot: Slot): DiffFile {
    const { entry, file, all } = slot;
    if (!all) return file;
    const revealed = [...(expanded.get(keyOf(entry)) ?? []), ...(commented.get(keyOf(entry)) ?? [])];
    // Since the last review, the old numbers are not those of the base, which a comment on the old side has.
    const rows = shownRowsOf(all, file.isSinceReview ? revealed.filter(({ side }) => side === "new") : revealed);
    const isSame = rows.length === file.rows.length && rows.every(({ line }, at) => line === file.rows[at]?.line);
    return isSame ? file : { ...file, rows };
  }

  /** Shows what has been revealed in these files, under all options. */
  function redraw(keys: Set<string>): boolean {
    let hasChanged = false;
    for (const slot of [...slotsByOptions.values()].flat()) {
      const file = keys.has(keyOf(slot.entry)) ? withRows(slot) : slot.file;
      hasChanged ||= file !== slot.file;
      slot.file = file;
    }
    return hasChanged;
  }

  /** Each of the slots as it is once loaded. `keeps`: its texts stay in memory. */
  async function read(slots: Slot[], { hidesWhitespace }: ViewOptions, keeps: boolean): Promise<Slot[]> {
    const ids = [...new Set(slots.flatMap(({ entry }) => loadableIds(entry)))];
    const missing = ids.filter((id) => !texts.has(id));
    const request = missing.length > 0 ? loadTexts(missing) : undefined;
    const requested = new Map(missing.map((id, at) => [id, request?.then((all) => all[at])]));
    for (const [id, text] of requested) if (keeps && text) texts.set(id, text);
    const answers = await Promise.all(ids.map((id) => texts.get(id) ?? requested.get(id)));
    const loaded = new Map(ids.map((id, at) => [id, answers[at]]));
    for (const [id, answer] of loaded) if (!answer || "error" in answer) texts.delete(id);

    return slots.map(({ entry, file: { pending: _, error: __, ...file } }): Slot => {
      const [old, next] = [entry.old, entry.next].map((content) => content && loaded.get(content.id));
      const failed = loadableIds(entry)
        .map((id) => loaded.get(id) ?? { error: "no answer" })
        .find((answer) => !("text" in answer));
      if (failed) return { entry, file: { ...file, error: "error" in failed ? failed.error : "it is not text" } };
      const lines = linesOfFile(old as Text | undefined, next as Text | undefined);
      const all = allRowsOf(lines, file.line, hidesWhitespace);
      const countOf = (kind: DiffRow["kind"]): number => all.filter((row) => row.kind === kind).length;
      const filled: DiffFile = {
        ...file,
        text: stretchesOf(lines.next),
        oldText: stretchesOf(lines.old),
        lineEnds: lines.lineEnds,
        encoding: lines.encoding,
        added: countOf("added"),
        removed: countOf("removed"),
        lastLine: all.at(-1)?.line ?? file.line,
      };
      return { entry, all, file: withRows({ entry, all, file: filled }) };
    });
  }

  const needsLoading = ({ file }: Slot): boolean => file.pending === true || file.error !== undefined;

  async function fill(slots: Slot[], under: ViewOptions): Promise<void> {
    for (const batch of batchesOf(slots.filter(needsLoading))) {
      const loaded = await read(batch.filter(needsLoading), under, true);
      const byLine = new Map(loaded.map((slot) => [slot.file.line, slot]));
      // Another call may have loaded the file meanwhile, and the surface has drawn that object.
      const unfilled = batch.filter((slot) => needsLoading(slot) && byLine.has(slot.file.line));
      for (const slot of unfilled) Object.assign(slot, byLine.get(slot.file.line));
      if (unfilled.length > 0 && slotsFor(under) === slotsFor(options)) publish();
    }
  }

  function reveal(file: DiffFile, first: number, last: number): void {
    if (!file.entry) return;
    const key = keyOf(file.entry);
    expanded.set(key, [...(expanded.get(key) ?? []), { side: "new", first, last }]);
    if (redraw(new Set([key]))) publish();
  }

  return {
    hasEarlier: round !== undefined,
    get review(): Review {
      return review;
    },
    get options(): ViewOptions {
      return options;
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    load: (files) => fill(slotsOf(files), options),
    async *peek(files) {
      const batches = batchesOf(slotsOf(files));
      const start = (batch: Slot[] = []): Promise<Slot[]> => read(batch.filter(needsLoading), options, false);
      let reading = start(batches[0]);
      for (const [at, batch] of batches.entries()) {
        // The next batch is fetched while this one is compared.
        const present = reading;
        reading = start(batches[at + 1]);
        const loaded = await present;
        const byLine = new Map(loaded.map(({ file }) => [file.line, file]));
        yield batch.map(({ file }) => byLine.get(file.line) ?? file);
      }
    },
    async pictures({ entry }) {
      const answers = entry ? await loadTexts([...new Set(loadableIds(entry))]) : [];
      return { old: entry?.old && answers[0], next: entry?.next && answers.at(-1) };
    },
    expand(file, { hidden }, how) {
      if (!hidden) return;
      const { first, last } = hidden;
      const from = how === "up" ? Math.max(first, last - EXPAND_LINES + 1) : first;
      const to = how === "down" ? Math.min(last, first + EXPAND_LINES - 1) : last;
      reveal(file, from, to);
    },
    expandFile: (file) => reveal(file, 1, Number.POSITIVE_INFINITY),
    async switchTo(changed, drawn) {
      const next = { ...wanted, ...changed };
      wanted = next;
      const loaded = new Set(
        (drawn ? slotsOf(drawn) : slotsFor(options)).flatMap(({ entry, all }) => (all ? keyOf(entry) : [])),
      );
      await fill(
        slotsFor(next).filter((slot) => loaded.has(keyOf(slot.entry)) && isListed(slot)),
        next,
      );
      if (wanted !== next) return;
      options = next;
      publish();
    },
    showPlaces(places) {
      const before = commented;
      commented = new Map();
      for (const place of places) {
        const { source, path, occurrence, side, line, lastLine, gone } = place;
        if (source !== first.subject.source || path === undefined) continue;
        const renamed = side === "old" ? repository?.files.find(({ oldPath }) => oldPath === path) : undefined;
        const key = keyOf({ path: renamed?.path ?? path, isStagedText: occurrence ? true : undefined });
        // A thread comes with the lines around it. A new comment does not, since rows would move as its box opens.
        const around = threadPlaces.has(place) ? CONTEXT : 0;
        const lines =
          side && line && !gone ? [{ side, first: Math.max(1, line - around), last: (lastLine ?? line) + around }] : [];
        commented.set(key, [...(commented.get(key) ?? []), ...lines]);
      }
      const differs = (key: string): boolean => JSON.stringify(before.get(key)) !== JSON.stringify(commented.get(key));
      const keys = new Set([...before.keys(), ...commented.keys()].filter(differs));
      if (keys.size > 0 && (redraw(keys) || options.since)) publish();
    },
  };
}
