// Reviews on disk: a folder for each, with its subject, its versions, and a round for each ask that refers to it. Every
// file is written once, by the agent that opens the ask. So any process can end an ask without touching its review.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Type } from "typebox";
import { SavedRound, type Source } from "../../../shared/review/schema.ts";
import { ASK_ID, type SavedState, type StoredDocuments, StoredRepository } from "../format.ts";
import { readJson, writeJson } from "../json.ts";

export interface ReviewFiles {
  /** Stores the ask's round in each of its reviews. Returns what is left of its documents, for the ask's own folder. */
  addRounds(state: SavedState, documents: StoredDocuments): StoredDocuments;
  /** The reverse: puts an ask's documents together again. Throws if a file is missing or damaged. */
  withRounds(state: SavedState, own: StoredDocuments): StoredDocuments;
  /** Deletes an ask's rounds, and each review that has no round left. Without `reviews`, it searches all of them. */
  removeRounds(ask: string, reviews?: string[]): void;
  /** Deletes what a killed process has left: each round whose ask is gone. It yields after each review, and never rejects. */
  sweep(hasAsk: (id: string) => boolean): Promise<void>;
}

/** The field of an ask's documents that holds each source's version. */
const FIELDS = { context: "context", file: "fileText", changes: "repository" } as const satisfies Record<
  Source,
  string
>;
const SOURCES = Object.keys(FIELDS) as Source[];

const Hash = Type.String({ pattern: "^[\\da-f]{32}$" });
const StoredVersion = Type.Object({ shown: Type.Union([Type.String(), StoredRepository]) });
const StoredRound = Type.Object({
  /** The version that the ask shows, and the one that the user last reviewed if that is another. */
  shown: Hash,
  earlier: Type.Optional(Hash),
  /** Absent in a first round. Its `earlierText` is empty here. */
  round: Type.Optional(SavedRound),
});

const roundFile = (ask: string): string => `round-${ask}.json`;
const versionFile = (hash: string): string => `version-${hash}.json`;
const textOf = (shown: string | object): string => (typeof shown === "string" ? shown : JSON.stringify(shown));

/** It hashes the text's code units, since a text with invalid bytes holds lone surrogates. */
const hashOf = (text: string): string => createHash("sha256").update(text, "utf16le").digest("hex").slice(0, 32);

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

export function createReviewFiles(privateFolder: string): ReviewFiles {
  const root = join(privateFolder, "reviews");
  const list = (): string[] => namesIn(root).filter((name) => ASK_ID.test(name));

  function addRound(review: string, source: Source, state: SavedState, documents: StoredDocuments): void {
    const folder = join(root, review);
    const shown = documents[FIELDS[source]] ?? "";
    const round = documents.rounds?.find((each) => each.source === source);
    const earlierText = round?.earlierText;
    const hashes = { shown: hashOf(textOf(shown)), earlier: earlierText ? hashOf(earlierText) : undefined };
    function add(name: string, content: () => object): void {
      if (!existsSync(join(folder, name))) writeJson(join(folder, name), content());
    }

    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // The round comes first, since another process deletes a review that has none.
    add(roundFile(state.id), () => ({ ...hashes, round: round && { ...round, earlierText: "" } }));
    const path = source === "context" ? undefined : state.path;
    add("review.json", () => ({ agent: state.agent, subject: { source, path, changes: documents.changes } }));
    add(versionFile(hashes.shown), () => ({ shown }));
    // The review lacks the earlier version only if 0.3 stored it, or if its round was never saved.
    if (earlierText && hashes.earlier)
      add(versionFile(hashes.earlier), () => ({ shown: source === "changes" ? JSON.parse(earlierText) : earlierText }));
  }

  function removeIfUnused(review: string): void {
    const isUsed = namesIn(join(root, review)).some((name) => name.startsWith("round-"));
    if (!isUsed) rmSync(join(root, review), { recursive: true, force: true });
  }

  return {
    addRounds(state, documents) {
      if (!state.reviews) return documents;
      const own = { ...documents, rounds: undefined };
      for (const source of SOURCES) {
        const review = state.reviews[source];
        if (!review) continue;
        addRound(review, source, state, documents);
        own[FIELDS[source]] = undefined;
      }
      return own;
    },
    withRounds({ id, reviews }, own) {
      if (!reviews) return own;
      const rounds: SavedRound[] = [];
      const documents = { ...own, rounds };
      for (const source of SOURCES) {
        const review = reviews[source];
        if (!review) continue;
        const version = (hash: string) => readJson(join(root, review, versionFile(hash)), StoredVersion).shown;
        const { shown, earlier, round } = readJson(join(root, review, roundFile(id)), StoredRound);
        Object.assign(documents, { [FIELDS[source]]: version(shown) });
        if (round) rounds.push({ ...round, earlierText: earlier ? textOf(version(earlier)) : "" });
      }
      return documents;
    },
    removeRounds(ask, reviews = list()) {
      for (const review of reviews) {
        for (const name of namesIn(join(root, review)))
          if (name.startsWith(roundFile(ask))) rmSync(join(root, review, name), { force: true });
        removeIfUnused(review);
      }
    },
    async sweep(hasAsk) {
      try {
        for (const review of list()) {
          await nextTurn();
          for (const name of namesIn(join(root, review))) {
            const ask = /^round-([\w-]+)\./.exec(name)?.[1];
            if (ask && !hasAsk(ask)) rmSync(join(root, review, name), { force: true });
          }
          removeIfUnused(review);
        }
      } catch {
        // Another process removed it first, or the disk is read-only. The next sweep tries again.
      }
    },
  };
}
