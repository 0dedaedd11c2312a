// Reads the changes that a value of `changes` stands for. It writes nothing in the repository.
import { createHash } from "node:crypto";
import { CHANGES_KEYWORDS, type Repository } from "../../../shared/review/repository/repository.ts";
import { count } from "../../../shared/text/text.ts";
import { changedSubmodules, readContents, withDifferences } from "./contents.ts";
import { emptyTree, findWorktree, headOf, type Span, shortId, spanOfBranch, spanOfRevision } from "./revisions.ts";
import { type Git, gitIn } from "./run.ts";
import type { Found } from "./working-tree.ts";

export interface Changes {
  /** The absolute path of the worktree's top folder. */
  top: string;
  repository: Repository;
  /** The bytes of its files, by their ids. */
  texts: Map<string, Buffer>;
  /** The hash of its listing. */
  digest: string;
}

/** All that git says about the changes before any text is read. It has the id of each text outside submodules. */
interface Listing extends Found {
  top: string;
  span: Span;
}

const digestOf = (listing: Listing): string => createHash("sha256").update(JSON.stringify(listing)).digest("hex");

async function describe(git: Git, listing: Listing, signal?: AbortSignal): Promise<Changes> {
  const { top, span } = listing;
  const { base, name, message } = span;
  const { files, texts, notes } = await readContents(git, top, listing, signal);
  if (files.length === 0) throw new Error([`no file differs (${name})`, ...notes].join(". ").replace(/\.$/, ""));
  const summary = `${count(new Set(files.map(({ path }) => path)).size, "file")}, ${name}`;
  return { top, repository: { base, summary, notes, message, files }, texts, digest: digestOf(listing) };
}

async function spanOfWorktree(git: Git, changes: string, head: string | undefined): Promise<Span> {
  if (head && changes === "branch") return spanOfBranch(git, head);
  const name = `${changes === "staged" ? "staged" : "uncommitted"} changes`;
  if (head) return { base: head, name: `${name} on ${shortId(head)}`, message: "" };
  return { base: await emptyTree(git), name: `${name} before the first commit`, message: "" };
}

/** The git that `use` gets can read the listed texts. */
async function withListing<T>(
  changes: string,
  cwd: string,
  signal: AbortSignal | undefined,
  use: (git: Git, listing: Listing) => Promise<T>,
): Promise<T> {
  const here = gitIn(cwd, signal);
  const isOfWorktree = CHANGES_KEYWORDS.includes(changes);
  const [worktree, head] = await Promise.all([findWorktree(here, cwd), isOfWorktree ? headOf(here) : undefined]);
  const { top } = worktree;
  const git = gitIn(top, signal);
  const span = await (isOfWorktree ? spanOfWorktree(git, changes, head) : spanOfRevision(git, changes));
  const ends = { base: span.base, tip: span.tip, head, isStaged: changes === "staged" };
  return withDifferences(worktree, ends, signal, (reader, found) => use(reader, { top, span, ...found }));
}

/** Rejects with the cause, in words that can follow a colon. */
export function readChanges(changes: string, cwd: string, signal?: AbortSignal): Promise<Changes> {
  return withListing(changes, cwd, signal, (git, listing) => describe(git, listing, signal));
}

/** Like `readChanges`, but it reads no text and gives undefined if this digest shows that the changes are the same. */
export function readIfChanged(changes: string, cwd: string, digest: string | undefined): Promise<Changes | undefined> {
  return withListing(changes, cwd, undefined, async (git, listing) =>
    digestOf(listing) === digest && changedSubmodules(listing).length === 0 ? undefined : describe(git, listing),
  );
}
