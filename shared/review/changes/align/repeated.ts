// Pairs equal units that stand several times in a text, such as `}` or "Run the tests.", by the units around them.
import type { Match } from "../sequences.ts";
import {
  areUnpaired,
  DOUBTFUL,
  type Gap,
  gapsOf,
  isUnderSameParent,
  type Pairing,
  pair,
  TIE,
  type Tie,
  type Unit,
} from "./pairing.ts";

type Step = 1 | -1;

/** The equal units that go on from the pair at one end of a gap, for as long as `goesOn` agrees. */
function equalRun(pairing: Pairing, { olds }: Gap, step: Step, goesOn = (_: Match): boolean => true): Match[] {
  const { old, next, nextOf } = pairing;
  const start = step > 0 ? olds[0] - 1 : olds[1];
  const partner = nextOf[start] ?? DOUBTFUL;
  const run: Match[] = [];
  if (partner < 0) return run;
  for (let far = step as number; areUnpaired(pairing, start + far, partner + far); far += step) {
    const match: Match = [start + far, partner + far];
    if (old[match[0]]?.key !== next[match[1]]?.key || !goesOn(match)) break;
    run.push(match);
  }
  return run;
}

/** Pairs the units of each gap that reads as before. If some now stand twice in a row, the first copy is the old one. */
export function pairEqualGaps(pairing: Pairing): void {
  for (const gap of gapsOf(pairing)) {
    const [from, to] = (gap.isEnclosed && gap.afterAbove) || [0, 0];
    if (to - from < gap.olds[1] - gap.olds[0]) continue;
    const matches = equalRun(pairing, gap, 1).concat(equalRun(pairing, gap, -1));
    if (matches.length < to - from) continue;
    // Of several closing braces in a row, the old one is the one with its indentation.
    const isShifted = ([old, next]: Match): number => Number(pairing.old[old]?.indent !== pairing.next[next]?.indent);
    if (to - from > gap.olds[1] - gap.olds[0]) matches.sort((a, b) => isShifted(a) - isShifted(b));
    for (const [old, next] of matches) if (areUnpaired(pairing, old, next)) pair(pairing, old, next);
  }
}

/** Carries each pair on to the equal units beside it that are tied to it at least this firmly. */
export function pairNeighbours(pairing: Pairing, least: Tie): void {
  const { old, next, nextOf, oldOf, guesses } = pairing;
  const shiftOf = (oldAt: number, nextAt: number): number => (next[nextAt]?.indent ?? 0) - (old[oldAt]?.indent ?? 0);

  function isTied([oldAt, nextAt]: Match, step: Step): boolean {
    const tieOf = (units: Unit[], at: number): Tie => units[step > 0 ? at : at + 1]?.tie ?? TIE.none;
    const keepsIndent = shiftOf(oldAt, nextAt) === shiftOf(oldAt - step, nextAt - step);
    // A closing brace belongs to its opening line, so the line below it cannot take it to another block.
    const closesBlock = step < 0 && /^[)\]}]/.test(old[oldAt]?.key ?? "");
    if (closesBlock && !guesses && !isUnderSameParent(pairing, oldAt, nextAt)) return false;
    return tieOf(old, oldAt) >= least && tieOf(next, nextAt) >= least && (keepsIndent || least === TIE.weak);
  }

  const gaps = gapsOf(pairing);
  const offers = ([1, -1] as const).flatMap((step) =>
    gaps.flatMap((gap) => equalRun(pairing, gap, step, (match) => isTied(match, step))),
  );
  const refused: Match[] = [];
  for (const [oldAt, nextAt] of offers) {
    if (areUnpaired(pairing, oldAt, nextAt)) pair(pairing, oldAt, nextAt);
    else if (nextOf[oldAt] !== nextAt && !guesses)
      refused.push([oldAt, nextAt], [oldOf[nextAt] ?? -1, nextOf[oldAt] ?? -1]);
  }
  // The neighbours above and below disagree, so neither is believed.
  for (const [oldAt, nextAt] of refused) {
    if (oldAt >= 0) nextOf[oldAt] = DOUBTFUL;
    if (nextAt >= 0) oldOf[nextAt] = DOUBTFUL;
  }
}
