// Finds the repository, and the commits that a value of `changes` stands for.
import { resolve } from "node:path";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { count } from "../../../shared/text/text.ts";
import { type Git, GitError, linesOf, unlessRefused } from "./run.ts";

export interface Worktree {
  /** The absolute paths of its top folder, its index and the repository's objects. */
  top: string;
  index: string;
  objects: string;
}

/** Two trees to compare, and what to call the difference. */
export interface Span {
  base: string;
  /** Absent if the changes end in the index or in the working tree. */
  tip?: string;
  name: string;
  message: string;
}

const DEFAULT_BRANCHES = ["main", "master", "trunk", "develop"];
const VALUES = '"uncommitted", "staged", "branch", a commit, A..B or A...B';
const LISTED_COMMITS = 50;

export const shortId = (id: string): string => id.slice(0, 7);

export async function findWorktree(git: Git, cwd: string): Promise<Worktree> {
  try {
    const found = await git(["rev-parse", "--show-toplevel", "--git-path", "index", "--git-path", "objects"]);
    const [top = "", index = "", objects = ""] = linesOf(found).map((path) => resolve(cwd, path));
    return { top, index, objects };
  } catch (error) {
    const isOutside = error instanceof GitError && /not a git repository|work tree/.test(error.message);
    throw isOutside ? new Error(`${cwd} is not in a git repository's working tree`) : error;
  }
}

async function commitOf(git: Git, revision: string): Promise<string | undefined> {
  const found = await git(["rev-parse", "--verify", "--quiet", `${revision}^{commit}`]).catch(unlessRefused);
  return found?.toString().trim();
}

/** Undefined before the first commit. */
export const headOf = (git: Git): Promise<string | undefined> => commitOf(git, "HEAD");

/** Its id depends on the repository's hash function. */
export async function emptyTree(git: Git): Promise<string> {
  return (await git(["hash-object", "-t", "tree", "--stdin"])).toString().trim();
}

async function subjectsBetween(git: Git, base: string, tip: string): Promise<string> {
  const listed = await git([
    "rev-list",
    "--oneline",
    "--abbrev=7",
    "--encoding=UTF-8",
    "--no-color",
    `${base}..${tip}`,
  ]);
  const subjects = linesOf(listed);
  const left = subjects.length - LISTED_COMMITS;
  const more = left > 0 ? [`(${count(left, "earlier commit")})`] : [];
  return [...more, ...subjects.slice(0, LISTED_COMMITS).reverse()].join("\n");
}

/** The default branch's name, and its local and remote references. Either one may be ahead of the other. */
async function defaultBranch(git: Git): Promise<{ name: string; references: string[] }> {
  const format = "--format=%(refname) %(symref) %(HEAD)";
  const listed = linesOf(await git(["for-each-ref", format, "refs/heads", "refs/remotes/origin"]));
  const all = listed.map((line) => {
    const [reference = "", target = "", mark] = line.split(" ");
    return { reference, target, isCurrent: mark === "*" };
  });
  const remote = "refs/remotes/origin/";
  const declared = all.find(({ reference }) => reference === `${remote}HEAD`)?.target.slice(remote.length);
  for (const name of [declared ?? [], DEFAULT_BRANCHES].flat()) {
    const found = all.filter(({ reference }) => reference === remote + name || reference === `refs/heads/${name}`);
    // On the default branch itself, the work is what has not been pushed.
    const others = found.length > 1 ? found.filter(({ isCurrent }) => !isCurrent) : found;
    if (others.length > 0) return { name, references: others.map(({ reference }) => reference) };
  }
  throw new Error('there is no default branch such as main. Name the range, as in "BRANCH...HEAD"');
}

export async function spanOfBranch(git: Git, head: string): Promise<Span> {
  const { name, references } = await defaultBranch(git);
  const base = (await git(["merge-base", head, ...references]).catch(unlessRefused))?.toString().trim();
  if (!base) throw new Error(`this branch has no commit in common with ${name}`);
  return { base, name: `changes since ${name} at ${shortId(base)}`, message: await subjectsBetween(git, base, head) };
}

async function spanOfCommit(git: Git, tip: string): Promise<Span> {
  const described = await git(["rev-list", "--max-count=1", "--encoding=UTF-8", "--format=%P%n%B", tip]);
  const [, parents = "", ...message] = described.toString().split("\n");
  const [first, second] = parents.split(" ");
  const name = second ? `merge ${shortId(tip)} against its first parent` : `commit ${shortId(tip)}`;
  return { base: first || (await emptyTree(git)), tip, name, message: message.join("\n").trim() };
}

/** A commit, `A..B` or `A...B`, as `git show` and `git diff` read them. */
export async function spanOfRevision(git: Git, revision: string): Promise<Span> {
  const unknown = new Error(`${JSON.stringify(excerpt(revision, 60))} is no revision. Use ${VALUES}`);
  // Git would read it as an option.
  if (revision.startsWith("-")) throw unknown;
  const parsed = await git(["rev-parse", revision, "--"]).catch(unlessRefused);
  const ends = parsed ? linesOf(parsed).filter((line) => line !== "--") : [];
  const included = ends.filter((end) => !end.startsWith("^"));
  const excluded = ends.find((end) => end.startsWith("^"))?.slice(1);
  if (included.length > 1 && !excluded && revision.includes("...")) throw new Error("they have no commit in common");

  // For `A...B`, git lists B, A and then their merge base.
  const tip = included[0] && (await commitOf(git, included[0]));
  if (!tip || (included.length > 1 && !excluded)) throw unknown;
  if (!excluded) return spanOfCommit(git, tip);
  const base = await commitOf(git, excluded);
  if (!base) throw unknown;
  const name = `changes from ${shortId(base)} to ${shortId(tip)}`;
  return { base, tip, name, message: await subjectsBetween(git, base, tip) };
}
