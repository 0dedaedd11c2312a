// The changes in a git repository, as an ask stores them and sends them to a surface. The texts of the files are not in
// here. They are known by their ids, and load when they are needed.

/** The values of `changes` that end in the working tree or the index. Git reads any other value as a revision. */
export const CHANGES_KEYWORDS = ["uncommitted", "staged", "branch"];

/** One side of a changed file. */
export interface Content {
  /** Git's id of the bytes, or of a submodule's commit. A file too large to read has an id made of its size and times. */
  id: string;
  /** Git's mode, such as `100644`. */
  mode: string;
  size: number;
}

export interface Entry {
  /** From the top of the worktree, with a mark in place of each hidden character. */
  path: string;
  /** Set if the file was renamed. */
  oldPath?: string;
  /** `old` is absent for a new file, and `next` for a deleted file. */
  old?: Content;
  next?: Content;
  /** Git's counts of lines. */
  added: number;
  removed: number;
  /** Why its lines are not shown, if they are not. The two sides of an `image` can be loaded as pictures. */
  unshown?: "binary" | "image" | "large" | "submodule";
  /** What git's status says of it, such as `staged` or `untracked`. */
  status?: string;
  /**
   * The index differs from both HEAD and the working file. This entry is from HEAD to the index, and comes after the
   * entry for the working file.
   */
  isStagedText?: true;
}

export interface Repository {
  /** The commit, or the empty tree, that the changes start from. */
  base: string;
  /** Such as `12 files, uncommitted changes on a1b2c3d`. */
  summary: string;
  /** Sentences about the review as a whole, such as how many changed files are left out. */
  notes: string[];
  /** The message of the commit, or the subjects of a range's commits, as git has them. */
  message: string;
  files: Entry[];
}

/** The bytes that an id stands for, as a surface gets them. `encoding` is set unless they are plain UTF-8. */
export type LoadedText = { text: string; encoding?: string } | { image: string } | { error: string };

/** Gives an answer for each id, in order. Never rejects. */
export type LoadTexts = (ids: string[]) => Promise<LoadedText[]>;

/** The ids that a surface may load for this file. */
export function loadableIds({ old, next, unshown }: Entry): string[] {
  return unshown && unshown !== "image" ? [] : [old, next].flatMap((content) => content?.id ?? []);
}

export function isSameContent(a: Content | undefined, b: Content | undefined): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

/** Tells a file from every other in its review, and stays the same from round to round. No path has a newline. */
export function keyOf({ path, isStagedText }: Pick<Entry, "path" | "isStagedText">): string {
  return isStagedText ? `${path}\nstaged` : path;
}

export function pathOfKey(key: string): string {
  return key.replace(/\nstaged$/, "");
}

/** It also compares what is staged, the notes and the message, so any change that an approval would cover makes it false. */
export function isSameRepository(a: Repository | undefined, b: Repository | undefined): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
