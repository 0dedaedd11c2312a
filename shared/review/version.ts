// One version of what is reviewed. This is the edge at which a text, and a patch too, becomes files.
import { markDistinctly, marksIn } from "../text/hidden.ts";
import { withoutBlankEnd, withoutReturn, withoutReturnsInProse, withPlainLineEnds } from "../text/line-ends.ts";
import { type DiffPart, filesIn } from "./diff.ts";
import type { VersionFile } from "./file.ts";
import { withoutGitColours } from "./patch/git-colours.ts";
import { parseDiff } from "./patch/parse.ts";
import { listsOf, unloadedFile } from "./repository/files.ts";
import type { Repository } from "./repository/repository.ts";
import type { Source } from "./schema.ts";

/** What a review is about. `name` is the path or the value of `changes` that the model gave, or "Context". */
export interface Subject {
  source: Source;
  name: string;
}

export interface Version {
  /** The document's own text, and then each file that it changes. A patch's own text is what stands between its files. */
  files: [own: VersionFile, ...changed: VersionFile[]];
  /** As the model or the file gave it. It may hold control characters, so it is only ever compared and stored. */
  saved: string;
  /** The same lines, with a mark in place of each hidden character. */
  text: string;
  /** Set for a file. In any language but `markdown`, all of it is code. */
  language?: string;
  /** Set if it is drawn as a diff: the files with their hunks, and the stretches of its own text, in order. */
  parts?: DiffPart[];
  /** Set for a repository's changes. `saved` is then this as JSON, and `text` is the commit's message. */
  repository?: Repository;
}

/** How `git show` and `git format-patch` start. */
const GIT_OUTPUT = /^(?:commit|From) [\da-f]{7}/;

/** How `git diff --word-diff` marks a changed word: with brackets, or with red or green that starts at no row's sign. */
const CHANGED_WORD = /\[-[^\n]{1,200}?-\]|\{\+[^\n]{1,200}?\+\}|‹U\+001B›\[3[12]m[^-+\s]/;

/** Whether a context is too long to stand above the question. */
export function isLongText(text: string): boolean {
  return text.length > 1200 || text.split("\n").length > 14;
}

function languageOf(path: string, text: string): string {
  const ending = /\.(\w{1,12})$/.exec(path)?.[1]?.toLowerCase() ?? "";
  if (/^(md|mdx|markdown)$/.test(ending)) return "markdown";
  if (/^(diff|patch)$/.test(ending) || /^(diff --git |--- |@@ -\d)/.test(text)) return "diff";
  return ending || "txt";
}

/** A plan or a program that only quotes a diff is not one. A context is, since the model has no other way to give one. */
function partsOf(text: string, language?: string): DiffPart[] | undefined {
  if (!/^(?:diff --|\+\+\+ |Submodule )/m.test(text) || (!language && !isLongText(text))) return undefined;
  const parts = parseDiff(text);
  const inFiles = filesIn(parts).reduce((sum, { line, lastLine }) => sum + lastLine - line + 1, 0);
  const isDiff = !language || language === "diff" || GIT_OUTPUT.test(text) || 2 * inFiles >= text.split("\n").length;
  return inFiles > 0 && isDiff ? parts : undefined;
}

/** `saved` is the repository as JSON. */
export function versionOfRepository(repository: Repository, saved = JSON.stringify(repository)): Version {
  const text = markDistinctly(withoutBlankEnd(withPlainLineEnds(repository.message)));
  return { ...listsOf(text, repository.files.map(unloadedFile)), saved, text, language: "diff", repository };
}

export function versionOf({ source, name }: Subject, saved: string): Version {
  if (source === "changes") return versionOfRepository(JSON.parse(saved), saved);
  const plain = withPlainLineEnds(saved);
  let text = markDistinctly(withoutGitColours(plain));
  const language = source === "file" ? languageOf(name, text) : undefined;
  const parts = partsOf(text, language);
  if (parts) {
    const own = { text: parts.filter((part) => part.type === "text") };
    return { files: [own, ...filesIn(parts)], saved, text, language, parts };
  }
  // In a file that only quotes a coloured diff, the colour codes are part of the file.
  if (language && language !== "diff" && plain.includes("\x1b")) text = markDistinctly(plain);
  if (!language || language === "markdown") text = withoutReturnsInProse(text);
  return { files: [{ text: [{ line: 1, text }] }], saved, text, language };
}

/** The language of the document's own text. Undefined is the markdown of a message. */
export function languageOfText({ language, parts }: Version): string | undefined {
  return parts && language && language !== "markdown" ? "txt" : language;
}

/** A word diff's rows have no signs, so they are read as text after a file, or as a file whose counts are wrong. */
function isWordDiff(parts: DiffPart[] = []): boolean {
  return parts.some((part, at) => {
    const unread = part.type === "text" ? (at > 0 ? [part] : []) : part.unnumbered ? part.rows : [];
    return unread.some(({ text }) => CHANGED_WORD.test(text));
  });
}

/** Explains the marks in a version. Empty if it has none. The header of each file in a diff has its own remarks too. */
export function noticeOn({ source }: Subject, { text, saved, parts }: Version): string {
  const { characters, bytes } = marksIn(text.split("\n").map(withoutReturn).join("\n"));
  const hasMixedEnds = !parts && /\r(?:\n|$)/.test(withPlainLineEnds(saved));
  const sentences = [
    isWordDiff(parts) &&
      `This ${source} looks like the output of git diff --word-diff. Only a plain diff has line numbers.`,
    bytes && `This ${source} is not UTF-8. Its invalid bytes are shown as marks, such as ${bytes}.`,
    characters && `This ${source} has hidden characters. They are shown as marks, such as ${characters}.`,
    hasMixedEnds && `This ${source} has mixed line endings: only some of its lines end in CRLF.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
