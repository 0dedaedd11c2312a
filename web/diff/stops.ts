import type { PreparedDocument } from "../../shared/diff/prepare.ts";

/** The lines that Next change goes to. In a changed file of a diff, those are where each changed stretch starts. */
export function stopsIn({ changes, fileChanges }: PreparedDocument): number[] {
  if (!fileChanges) return changes;
  const { files, rows, dropped } = fileChanges;
  const marked = new Set([...rows, ...dropped.keys()]);
  const starts = [...marked].filter((line) => !marked.has(line - 1));
  const withStarts = [...files.keys()].filter((file) => starts.some((at) => file.line <= at && at <= file.lastLine));
  const replaced = new Set(withStarts.map(({ line }) => line));
  return [...changes.filter((line) => !replaced.has(line)), ...starts].sort((a, b) => a - b);
}
