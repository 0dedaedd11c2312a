// A review is what the user judges besides the questions: a subject, its versions, and the threads on it. An ask has
// one review for its context, and one for its file or for changes in a repository.
import { INVALID_BYTES } from "../text/hidden.ts";
import { count } from "../text/text.ts";
import { isSameRepository, type Repository } from "./repository/repository.ts";
import type { Reply, SavedRound, Thread } from "./schema.ts";
import { isLongText, type Subject, type Version, versionOf, versionOfRepository } from "./version.ts";

export interface Review {
  subject: Subject;
  /** The version that the ask shows. */
  version: Version;
  /** Set if the user has reviewed an earlier version. */
  round?: Round;
  threads: Thread[];
}

export interface Round extends Pick<SavedRound, "hunks" | "held"> {
  /** The version that the user last reviewed, or nothing if it was saved exactly like the new one. Parses it anew. */
  earlier?(): Version;
  /** The file has invalid bytes. They all read alike, so a change among them cannot be seen. */
  hasInvalidBytes?: boolean;
}

/** The form in which an ask's reviews are stored and sent to the page. */
export interface Documents {
  /** As the model wrote it. Like `fileText`, it may hold control characters, so show it only through `reviewsOf`. */
  context?: string;
  /** The path of a markdown, diff or text file to show like `context`. */
  file?: string;
  /** Its contents, once they have been read. */
  fileText?: string;
  /** Which changes in the repository to show, such as `uncommitted` or a commit. */
  changes?: string;
  /** Those changes, once git has listed them. */
  repository?: Repository;
  /** One for each document that the user has reviewed before. */
  rounds?: SavedRound[];
  /** The agent's replies that belong to none of the ask's threads. They are shown above the documents. */
  looseReplies?: Reply[];
}

function reviewOf(subject: Subject, shown: string | Repository, rounds: SavedRound[] = []): Review {
  const version = typeof shown === "string" ? versionOf(subject, shown) : versionOfRepository(shown);
  const saved = rounds.find(({ source }) => source === subject.source);
  if (!saved || saved.anew) return { subject, version, threads: saved?.threads ?? [] };
  const { earlierText, hunks, held, threads } = saved;
  const earlier = earlierText ? () => versionOf(subject, earlierText) : undefined;
  const hasInvalidBytes = version.saved.includes(INVALID_BYTES);
  return { subject, version, round: { earlier, hunks, held, hasInvalidBytes }, threads };
}

/** An ask's documents never change, and a large patch is slow to parse. */
const parsed = new WeakMap<Documents, Review[]>();

/** The review of the context and then that of the file or the changes, if the ask has them. */
export function reviewsOf(documents: Documents): Review[] {
  const known = parsed.get(documents);
  if (known) return known;
  const { context, file, fileText, changes, repository, rounds } = documents;
  const reviews: Review[] = [];
  if (context) reviews.push(reviewOf({ source: "context", name: "Context" }, context, rounds));
  if (file && fileText) reviews.push(reviewOf({ source: "file", name: file }, fileText, rounds));
  if (changes && repository) reviews.push(reviewOf({ source: "changes", name: changes }, repository, rounds));
  parsed.set(documents, reviews);
  return reviews;
}

/** Whether the user has reviewed one of the documents before. The ask then has all that the agent has said since. */
export function isLaterRound({ rounds = [] }: Documents): boolean {
  return rounds.length > 0;
}

/** The name of the ask's file or changes, as the model gave it. */
export const nameOnDisk = ({ file, changes }: Documents): string | undefined => file ?? changes;

/** Whether two asks show the same text of a file, or the same changes, or neither. */
export function isSameOnDisk(a: Documents, b: Documents): boolean {
  return a.fileText === b.fileText && isSameRepository(a.repository, b.repository);
}

/** Whether it is too long to stand above the question, and so opens in the reader. */
export function isLong({ subject, version }: Review): boolean {
  return subject.source !== "context" || isLongText(version.text);
}

/** A context of one short line is part of the question. Anything more is a document, which takes comments. */
export function hasDocument(documents: Documents): boolean {
  if (documents.fileText || documents.repository) return true;
  return reviewsOf(documents).some((review) => isLong(review) || review.version.text.includes("\n"));
}

/** The line that announces a round. `changes` counts its marked blocks, or a diff's files. */
export function describeRound(
  { earlier, hunks, held, hasInvalidBytes }: Round,
  changes: number,
  noun = "change",
): string {
  let what = "Nothing changed";
  if (changes > 0) what = noun === "change" ? count(changes, noun) : `${count(changes, noun)} changed`;
  else if (hasInvalidBytes) what = "Only invalid bytes or spacing can have changed";
  else if (hunks.length > 0) what = "Only spacing or numbering changed";
  else if (earlier) what = "Only line endings or git's colours changed";
  const summary = `${what} since your last review`;
  return held ? `Not sent: the file changed on disk. ${summary}` : summary;
}
