/** A place among the reader's items, by line. */
export interface Position {
  index: number;
  line: number;
}

/** Moves by lines, through items whose heights are only found as they are passed. Stops at either end. */
export function moved(
  { index, line }: Position,
  by: number,
  count: number,
  heightOf: (index: number) => number,
): Position {
  let [at, offset] = [Math.min(index, count - 1), line + by];
  while (offset < 0 && at > 0) offset += heightOf(--at);
  while (at < count - 1 && offset >= heightOf(at)) offset -= heightOf(at++);
  return { index: at, line: Math.max(0, Math.min(offset, heightOf(at) - 1)) };
}

export function isBefore(a: Position, b: Position): boolean {
  return a.index < b.index || (a.index === b.index && a.line < b.line);
}
