// The rows of Earlier. A tab starts with the latest asks, and fetches older ones as the user scrolls or searches.
import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { EARLIER_BATCH, isFound } from "../../shared/protocol/earlier.ts";
import type { Search, ServerRequest } from "../../shared/protocol/page-messages.ts";
import { randomId } from "../../shared/protocol/proof.ts";
import { type Ending, isKept } from "./endings.ts";

export interface Earlier {
  readonly search: ReadonlySignal<Search>;
  /** Those that match, by when they were asked, newest first. */
  readonly rows: ReadonlySignal<Ending[]>;
  /** The tab or the store may have further rows. */
  readonly hasMore: ReadonlySignal<boolean>;
  readonly isFetching: ReadonlySignal<boolean>;
  setSearch(search: Search): void;
  showMore(): void;
  /** The server has sent all that it found for this request. */
  fetched(request: string, before: string | undefined): void;
  /** A request on the last connection gets no reply, and asks may have ended while the tab was offline. */
  reconnected(): void;
}

/** How far the store has been read for the present search. */
interface Progress {
  batches: number;
  before?: string;
  isComplete: boolean;
}

const NOT_STARTED: Progress = { batches: 0, isComplete: false };

export const isSearching = ({ text, session }: Search): boolean => text.trim() !== "" || session !== undefined;

export function createEarlier(
  endings: ReadonlySignal<Ending[]>,
  request: (message: ServerRequest) => boolean,
): Earlier {
  const search = signal<Search>({ text: "" });
  const shownBatches = signal(1);
  const progress = signal(NOT_STARTED);
  const pending = signal<string | undefined>(undefined);
  // An id starts with the time at which its ask was made, and the store is read in that order too.
  const found = computed(() =>
    endings.value
      .filter((ending) => isKept(ending) && isFound(search.value, ending, ending.agent))
      .sort((a, b) => (a.id < b.id ? 1 : -1)),
  );
  const rows = computed(() => found.value.slice(0, shownBatches.value * EARLIER_BATCH));

  function fetchMissing(): void {
    const { batches, before, isComplete } = progress.value;
    if (pending.value || isComplete || batches >= shownBatches.value) return;
    const id = randomId();
    if (request({ type: "earlier", request: id, search: search.value, before })) pending.value = id;
  }

  function startOver(): void {
    progress.value = NOT_STARTED;
    pending.value = undefined;
    // The server's greeting has brought the first batch of all asks.
    if (isSearching(search.value) || shownBatches.value > 1) fetchMissing();
  }

  return {
    search,
    rows,
    hasMore: computed(() => !progress.value.isComplete || found.value.length > rows.value.length),
    isFetching: computed(() => pending.value !== undefined),
    setSearch(next) {
      search.value = next;
      shownBatches.value = 1;
      startOver();
    },
    showMore() {
      if (rows.value.length === shownBatches.value * EARLIER_BATCH || progress.value.batches >= shownBatches.value)
        shownBatches.value++;
      fetchMissing();
    },
    fetched(id, before) {
      if (id !== pending.value) return;
      pending.value = undefined;
      progress.value = { batches: progress.value.batches + 1, before, isComplete: before === undefined };
      fetchMissing();
    },
    reconnected: startOver,
  };
}
