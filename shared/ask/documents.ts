// What an ask gives the user to read: its context, and the file that it names.
import { withoutGitColours } from "../diff/git-colours.ts";
import { type DiffFile, type DiffPart, filesIn } from "../diff/model.ts";
import { parseDiff } from "../diff/parse.ts";
import type { Round } from "../diff/round.ts";
import { markDistinctly, marksIn } from "../text/hidden.ts";
import { withoutReturn, withoutReturnsInProse, withPlainLineEnds } from "../text/line-ends.ts";
import { isLongText, type Questionnaire } from "./question.ts";
import type { Comment } from "./schema.ts";

export interface Document {
  source: Comment["source"];
  name: string;
  /** What the user reads: the same lines as `saved`, with a mark in place of each hidden character. */
  text: string;
  /** As the model or the file gave it. It may hold control characters, so it is only ever compared and stored. */
  saved: string;
  /** Set for a file. In any language but `markdown`, all of it is code. */
  language?: string;
  /** Set if it is shown as a diff. The text parts of a context or a markdown file are markdown. */
  parts?: DiffPart[];
  /** Set if the user has reviewed an earlier version. */
  round?: Round;
}

export interface Sources extends Pick<Questionnaire, "context" | "file" | "fileText"> {
  /** For each document that the user has reviewed before, what has changed since. */
  rounds?: Round[];
}

/** How `git show` and `git format-patch` start. */
const GIT_OUTPUT = /^(?:commit|From) [\da-f]{7}/;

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

/** Parses a diff anew at each call, so keep the result. */
export function documentOf(source: Document["source"], name: string, saved: string): Document {
  const plain = withPlainLineEnds(saved);
  const uncoloured = markDistinctly(withoutGitColours(plain));
  const language = source === "file" ? languageOf(name, uncoloured) : undefined;
  const parts = partsOf(uncoloured, language);
  const document = { source, name, saved, language, parts };
  if (parts || language === "diff") return { ...document, text: uncoloured };
  if (language === undefined) return { ...document, text: withoutReturnsInProse(uncoloured) };
  // In a file that only quotes a coloured diff, the colour codes are part of the file.
  const text = plain.includes("\x1b") ? markDistinctly(plain) : uncoloured;
  return { ...document, text: language === "markdown" ? withoutReturnsInProse(text) : text };
}

/** The context and then the file, if the ask has them. */
export function documentsOf({ context, file, fileText, rounds = [] }: Sources): Document[] {
  const documents = context ? [documentOf("context", "Context", context)] : [];
  if (file && fileText) documents.push(documentOf("file", file, fileText));
  return documents.map((document) => ({ ...document, round: rounds.find(({ source }) => source === document.source) }));
}

/** Explains the marks in a document. Empty if it has none. The header of each file in a diff has its own remarks too. */
export function noticeOn({ source, text, saved, parts }: Document): string {
  const { characters, bytes } = marksIn(text.split("\n").map(withoutReturn).join("\n"));
  const hasMixedEnds = !parts && /\r(?:\n|$)/.test(withPlainLineEnds(saved));
  const sentences = [
    bytes && `This ${source} is not UTF-8. Its invalid bytes are shown as marks, such as ${bytes}.`,
    characters && `This ${source} has hidden characters. They are shown as marks, such as ${characters}.`,
    hasMixedEnds && `This ${source} has mixed line endings: only some of its lines end in CRLF.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** The language of a diff's text parts. Undefined is the markdown of a message. */
export function languageOfText({ language }: Document): string | undefined {
  return language === undefined || language === "markdown" ? language : "txt";
}

/** The key of a diff's file in an ask's `viewed`. */
export function viewedId({ source }: Pick<Document, "source">, { line }: DiffFile): string {
  return `${source}:${line}`;
}

export function isLong({ source, text }: Document): boolean {
  return source === "file" || isLongText(text);
}

/** A context of one short line is part of the question. Anything more is a document, which takes comments. */
export function hasDocument({ context = "", fileText }: Sources): boolean {
  if (fileText) return true;
  const text = markDistinctly(withPlainLineEnds(context));
  return isLongText(text) || text.includes("\n");
}
