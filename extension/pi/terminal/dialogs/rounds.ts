// Counting a round's changes needs the markdown parser, so this file loads only for a later round.
import { documentsOf, type Sources } from "../../../../shared/ask/documents.ts";
import { prepareRound } from "../../../../shared/diff/prepare.ts";
import { roundLines } from "../round-lines.ts";

export async function roundSummaries(sources: Sources): Promise<string[]> {
  const documents = documentsOf(sources);
  const lines: string[] = [];
  for (const document of documents.filter(({ round }) => round))
    lines.push(...roundLines(document, (await prepareRound(document)).summary, documents.length > 1));
  return lines;
}
