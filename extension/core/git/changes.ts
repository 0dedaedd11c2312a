// Reads the changes that a value of `changes` stands for. It writes nothing in the repository.
import { createHash } from "node:crypto";
import { CHANGES_KEYWORDS, type Repository } from "../../../shared/review/repository/repository.ts";
import { count } from "../../../shared/text/text.ts";
import { diffTrees } from "./diff.ts";
import { readEntries } from "./entries.ts";
import { emptyTree, findWorktree, headOf, type Span, shortId, spanOfBranch, spanOfRevision } from "./revisions.ts";
import { type Git, gitIn } from "./run.ts";
import { withScratch } from "./scratch.ts";
import { type Found, stagedChanges, workingTreeChanges } from "./working-tree.ts";

export interface Changes {
  /** The absolute path of the worktree's top folder. */
  top: string;
  repository: Repository;
  /** The bytes of its files, by their ids. */
  texts: Map<string, Buffer>;
  /** The hash of its listing. */
  digest: string;
}

/** All that git says about the changes before any text is read. It has the id of each text. */
interface Listing extends Found {
  top: string;
  span: Span;
}

const digestOf = (listing: Listing): string => createHash("sha256").update(JSON.stringify(listing)).digest("hex");

async function describe(git: Git, listing: Listing): Promise<Changes> {
  const { top, span, differences, notes } = listing;
  const { base, name, message } = span;
  if (differences.length === 0) throw new Error([`no file differs (${name})`, ...notes].join(". ").replace(/\.$/, ""));
  const { files, texts } = await readEntries(git, differences);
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
  if (span.tip) {
    const differences = await diffTrees(git, span.base, span.tip);
    return use(git, { top, span, differences, notes: [] });
  }
  return withScratch(git, worktree, async (scratch) => {
    const found = await (changes === "staged"
      ? stagedChanges(scratch, span.base)
      : workingTreeChanges(scratch, top, span.base, head ?? span.base));
    return use(scratch.git, { top, span, ...found });
  });
}

/** Rejects with the cause, in words that can follow a colon. */
export function readChanges(changes: string, cwd: string, signal?: AbortSignal): Promise<Changes> {
  return withListing(changes, cwd, signal, describe);
}

/** Like `readChanges`, but it reads no text and gives undefined if the changes still have this digest. */
export function readIfChanged(changes: string, cwd: string, digest: string | undefined): Promise<Changes | undefined> {
  return withListing(changes, cwd, undefined, async (git, listing) =>
    digestOf(listing) === digest ? undefined : describe(git, listing),
  );
}
