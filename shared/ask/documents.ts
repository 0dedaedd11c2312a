// What an ask gives the user to read: its context, and the file that it names.
import { isLongText, type Questionnaire } from "./question.ts";
import type { Comment } from "./schema.ts";

export interface Document {
  source: Comment["source"];
  name: string;
  text: string;
  /** Set for a file. In any language but `markdown`, all of it is code. */
  language?: string;
}

type Sources = Pick<Questionnaire, "context" | "file" | "fileText">;

function languageOf(path: string, text: string): string {
  const ending = /\.(\w{1,12})$/.exec(path)?.[1]?.toLowerCase() ?? "";
  if (/^(md|mdx|markdown)$/.test(ending)) return "markdown";
  if (/^(diff|patch)$/.test(ending) || /^(diff --git |--- )/.test(text)) return "diff";
  return ending || "txt";
}

export function documentsOf({ context, file, fileText }: Sources): Document[] {
  const documents: Document[] = context ? [{ source: "context", name: "Context", text: context }] : [];
  if (!file || !fileText) return documents;
  return [...documents, { source: "file", name: file, text: fileText, language: languageOf(file, fileText) }];
}

export function isLong({ source, text }: Document): boolean {
  return source === "file" || isLongText(text);
}

/** A context of one short line is part of the question. Anything more is a document, which takes comments. */
export function hasDocument({ context = "", fileText }: Sources): boolean {
  return Boolean(fileText) || isLongText(context) || context.includes("\n");
}
