// Reads the changes that a value of `changes` stands for. It writes nothing in the repository.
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
}

async function describe(git: Git, { base, name, message }: Span, found: Found): Promise<Omit<Changes, "top">> {
  const { differences, notes } = found;
  if (differences.length === 0) throw new Error([`no file differs (${name})`, ...notes].join(". ").replace(/\.$/, ""));
  const { files, texts } = await readEntries(git, differences);
  const summary = `${count(new Set(files.map(({ path }) => path)).size, "file")}, ${name}`;
  return { repository: { base, summary, notes, message, files }, texts };
}

async function spanOfWorktree(git: Git, changes: string, head: string | undefined): Promise<Span> {
  if (head && changes === "branch") return spanOfBranch(git, head);
  const name = `${changes === "staged" ? "staged" : "uncommitted"} changes`;
  if (head) return { base: head, name: `${name} on ${shortId(head)}`, message: "" };
  return { base: await emptyTree(git), name: `${name} before the first commit`, message: "" };
}

/** Rejects with the cause, in words that can follow a colon. */
export async function readChanges(changes: string, cwd: string, signal?: AbortSignal): Promise<Changes> {
  const here = gitIn(cwd, signal);
  const isOfWorktree = CHANGES_KEYWORDS.includes(changes);
  const [worktree, head] = await Promise.all([findWorktree(here, cwd), isOfWorktree ? headOf(here) : undefined]);
  const { top } = worktree;
  const git = gitIn(top, signal);
  const span = await (isOfWorktree ? spanOfWorktree(git, changes, head) : spanOfRevision(git, changes));
  if (span.tip) {
    const differences = await diffTrees(git, span.base, span.tip);
    return { top, ...(await describe(git, span, { differences, notes: [] })) };
  }
  return withScratch(git, worktree, async (scratch) => {
    const found = await (changes === "staged"
      ? stagedChanges(scratch, span.base)
      : workingTreeChanges(scratch, top, span.base, head ?? span.base));
    return { top, ...(await describe(scratch.git, span, found)) };
  });
}
