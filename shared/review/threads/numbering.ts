// A suggestion replaces whole lines, with their list numbers. If a step is inserted above, it must not put the old ones back.

const numberOf = (text: string): number => Number(/^ *(\d+)[.)] /.exec(text)?.[1]);

/**
 * Shifts the numbers of the list items in `text` by as much as the first number differs from `before` to `now`. Items
 * that are indented further than the first belong to another list, and keep theirs.
 */
export function renumbered(text: string, before: string, now: string): string {
  const shift = numberOf(now) - numberOf(before);
  if (!shift) return text;
  const indent = /^ */.exec(text)?.[0];
  return text.replace(/^( *)(\d+)(?=[.)] )/gm, (marker, own: string, number: string) =>
    own === indent ? own + Math.max(0, Number(number) + shift) : marker,
  );
}
