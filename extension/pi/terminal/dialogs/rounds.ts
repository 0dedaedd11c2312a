// Counting a round's changes needs the markdown parser, so this file loads only for a later round.
import { documentsOf, type Sources } from "../../../../shared/ask/documents.ts";
import { prepareDocument } from "../../../../shared/diff/prepare.ts";
import { roundLines } from "../round-lines.ts";

export function roundSummaries(sources: Sources): string[] {
  return documentsOf(sources).flatMap((document, _, all) =>
    document.round ? roundLines(document, prepareDocument(document).summary, all.length > 1) : [],
  );
}
