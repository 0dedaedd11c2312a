// The moves through a document that both surfaces have: their keys, and where each one leads.

import type { FileChanges } from "./changes/file-changes.ts";
import type { PreparedDocument } from "./changes/prepare.ts";
import type { Review } from "./review.ts";

export const MOVE_KEYS = {
  nextFile: "n",
  previousFile: "p",
  viewed: "v",
  fold: "x",
  nextChange: "]",
  previousChange: "[",
  nextThread: "t",
  previousThread: "T",
  /** Between Changes and Clean. */
  clean: "c",
  /** Between All changes and Since my last review. */
  since: "a",
  expand: "e",
  expandFile: "E",
} as const;

export type Move = keyof typeof MOVE_KEYS;

/** 1 is towards the end of the document, and -1 towards its start. */
export type Direction = 1 | -1;

function hasUse(move: Move, { subject, version, round, threads }: Review): boolean {
  const isFromGit = subject.source === "changes";
  switch (move) {
    case "nextFile":
    case "previousFile":
    case "viewed":
    case "fold":
      return version.parts !== undefined;
    case "nextChange":
    case "previousChange":
    case "clean":
      return round !== undefined;
    case "nextThread":
    case "previousThread":
      return threads.length > 0;
    case "since":
      return isFromGit && round !== undefined;
    case "expand":
    case "expandFile":
      return isFromGit;
  }
}

/** The move that a key makes. A key whose move has no use in these documents makes none, and so is ordinary text. */
export function moveFor(key: string, reviews: Review[]): Move | undefined {
  const move = (Object.keys(MOVE_KEYS) as Move[]).find((name) => MOVE_KEYS[name] === key);
  return move && reviews.some((review) => hasUse(move, review)) ? move : undefined;
}

/** Where a stop is as seen from the user: negative if it is above them, 0 if they are at it, and positive if below. */
export type Offset<Stop> = (stop: Stop, index: number) => number;

/** The nearest stop in a direction, such as the next file. `stops` are in the document's order. */
export function nextStop<Stop>(stops: Stop[], direction: Direction, offsetOf: Offset<Stop>): Stop | undefined {
  if (direction > 0) return stops.find((stop, index) => offsetOf(stop, index) > 0);
  return stops.findLast((stop, index) => offsetOf(stop, index) < 0);
}

/** The nearest change or earlier comment in a direction. Unlike files, these go on from the other end after the last. */
export function nextChange<Stop>(stops: Stop[], direction: Direction, offsetOf: Offset<Stop>): Stop | undefined {
  return nextStop(stops, direction, offsetOf) ?? stops.at(direction > 0 ? 0 : -1);
}

/** The first line of each stretch of a diff's rows that differs from the last round. */
export function changedStretches({ rows, dropped }: FileChanges): number[] {
  const marked = new Set([...rows, ...dropped.keys()]);
  return [...marked].filter((line) => !marked.has(line - 1));
}

/** The line of each change since the last round, in order. A diff's file with changed stretches gives one for each. */
export function changeLines({ changes, fileChanges }: PreparedDocument): number[] {
  if (!fileChanges) return changes;
  const stretches = changedStretches(fileChanges);
  const filesWithStretches = [...fileChanges.files.keys()].filter((file) =>
    stretches.some((line) => file.line <= line && line <= file.lastLine),
  );
  const headers = new Set(filesWithStretches.map(({ line }) => line));
  return [...changes.filter((line) => !headers.has(line)), ...stretches].sort((a, b) => a - b);
}
