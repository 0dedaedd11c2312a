// Finds what has become of each unit of a text: kept, moved, reworded or gone. Threads and marks both rest on this.
import { createPairing, TIE, type Unit } from "./pairing.ts";
import { pairEqualGaps, pairNeighbours } from "./repeated.ts";
import { createReworded } from "./reworded.ts";
import { pairStrays, pairUnique } from "./unique.ts";

/** For each unit of a version: the index of its partner in the other, `UNPAIRED` or `DOUBTFUL`. */
export interface Alignment {
  nextOf: Int32Array;
  oldOf: Int32Array;
}

/** Each pair makes the gaps beside it smaller, which can settle further pairs. */
const PASSES = 4;

/**
 * The surest evidence is used first. A wrong pair would put a thread on another passage, so a unit is left unpaired or
 * doubtful unless its partner is clear. Marks must show something for every unit, and pass `guesses`.
 */
export function align(olds: Unit[], nexts: Unit[], { guesses = false } = {}): Alignment {
  const pairing = createPairing(olds, nexts, guesses);
  const strays = pairUnique(pairing);
  const reworded = createReworded(pairing, strays.flat());

  function pairByPlace(ties: (keyof typeof TIE)[]): void {
    for (let pass = 0; pass < PASSES; pass++) {
      pairEqualGaps(pairing);
      for (const tie of ties) pairNeighbours(pairing, TIE[tie]);
      if (!reworded.pairInPlace()) return;
    }
  }

  pairByPlace(["firm"]);
  pairByPlace(["firm", "plain"]);
  pairStrays(pairing, strays);
  pairByPlace(["firm", "plain", "weak"]);
  // The parents of some strays have only now been paired.
  pairStrays(pairing, strays);
  reworded.pairElsewhere();
  pairByPlace(["firm", "plain", "weak"]);

  const withoutEdges = (partners: Int32Array): Int32Array => partners.slice(1, -1).map((at) => (at < 0 ? at : at - 1));
  return { nextOf: withoutEdges(pairing.nextOf), oldOf: withoutEdges(pairing.oldOf) };
}
