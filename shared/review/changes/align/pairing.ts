// The units of two versions of a text, and which of them have been paired so far.

/** How firmly a unit belongs with the unit above it. A repeated unit goes where its firmest neighbour went. */
export const TIE = { none: 0, weak: 1, plain: 2, firm: 3 } as const;
export type Tie = (typeof TIE)[keyof typeof TIE];

/** The smallest thing that is paired, such as a sentence, a block of markdown or a line of code. */
export interface Unit {
  /** Its text without its layout. Units with equal keys read the same. */
  key: string;
  tie: Tie;
  indent: number;
  /** The heading, list item or line of code that it stands under. */
  parent?: Unit;
}

/** In place of a partner's index: the unit has none, or it could have either of several. */
export const UNPAIRED = -1;
export const DOUBTFUL = -2;

export interface Pairing {
  /** Each list has an empty unit at either end, and those are paired from the start. */
  old: Unit[];
  next: Unit[];
  /** The index of each unit's partner. */
  nextOf: Int32Array;
  oldOf: Int32Array;
  /** The index of each unit that is a parent, in its own version. */
  indexOfParent: Map<Unit, number>;
  /** In doubt it takes the likelier partner, and leaves no unit `DOUBTFUL`. */
  guesses: boolean;
}

const EDGE: Unit = { key: "", tie: TIE.none, indent: 0 };

export function pair({ nextOf, oldOf }: Pairing, old: number, next: number): void {
  nextOf[old] = next;
  oldOf[next] = old;
}

export function areUnpaired({ nextOf, oldOf }: Pairing, old: number, next: number): boolean {
  return nextOf[old] === UNPAIRED && oldOf[next] === UNPAIRED;
}

export function createPairing(olds: Unit[], nexts: Unit[], guesses: boolean): Pairing {
  const old = [EDGE].concat(olds, EDGE);
  const next = [EDGE].concat(nexts, EDGE);
  const nextOf = new Int32Array(old.length).fill(UNPAIRED);
  const oldOf = new Int32Array(next.length).fill(UNPAIRED);
  const indexOfParent = new Map<Unit, number>();
  // A parent's first child comes right after it.
  for (const units of [old, next])
    for (const [at, unit] of units.entries()) if (units[at + 1]?.parent === unit) indexOfParent.set(unit, at);
  const pairing = { old, next, nextOf, oldOf, indexOfParent, guesses };
  pair(pairing, 0, 0);
  pair(pairing, old.length - 1, next.length - 1);
  return pairing;
}

/** The index of the first unit of a run, and the index after its last. */
export type Run = [from: number, to: number];

/** A run of unpaired old units, and the unpaired new units at the same place. */
export interface Gap {
  olds: Run;
  /** Those that follow the partner of the unit above, and those that lead up to the partner of the unit below. */
  afterAbove?: Run;
  beforeBelow?: Run;
  /** Both are the same run, so the new units have replaced the old ones. */
  isEnclosed: boolean;
}

export function gapsOf({ nextOf, oldOf }: Pairing): Gap[] {
  function endOfRun(partners: Int32Array, from: number, step: 1 | -1): number {
    let at = from;
    while (partners[at] === UNPAIRED) at += step;
    return at;
  }

  const gaps: Gap[] = [];
  for (let from = nextOf.indexOf(UNPAIRED); from >= 0; ) {
    const to = endOfRun(nextOf, from, 1);
    const above = nextOf[from - 1] ?? DOUBTFUL;
    const below = nextOf[to] ?? DOUBTFUL;
    const afterAbove: Run | undefined = above < 0 ? undefined : [above + 1, endOfRun(oldOf, above + 1, 1)];
    const beforeBelow: Run | undefined = below < 0 ? undefined : [endOfRun(oldOf, below - 1, -1) + 1, below];
    gaps.push({ olds: [from, to], afterAbove, beforeBelow, isEnclosed: afterAbove?.[1] === below });
    from = nextOf.indexOf(UNPAIRED, to);
  }
  return gaps;
}

/** How many letters and digits a text has. */
export function weightOf(text: string): number {
  return text.replace(/[^\p{L}\p{N}]+/gu, "").length;
}

/** A unit with fewer letters, such as `return;`, is often written again elsewhere, so it is not known by its text alone. */
export const TELLING_LETTERS = 20;

/** Whether the new unit stands under the old one's parent, either directly or inside something new such as a `try`. */
export function isUnderSameParent(
  { old, next, nextOf, oldOf, indexOfParent }: Pairing,
  oldAt: number,
  nextAt: number,
): boolean {
  const parent = old[oldAt]?.parent;
  const wanted = parent && (next[nextOf[indexOfParent.get(parent) ?? 0] ?? UNPAIRED] ?? EDGE);
  let found = next[nextAt]?.parent;
  while (found && oldOf[indexOfParent.get(found) ?? 0] === UNPAIRED) found = found.parent;
  return found === wanted;
}
