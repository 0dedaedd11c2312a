// The seed and the number of runs of every property test. Vitest loads this before each test file.
import fc from "fast-check";

export const SEED = Number(process.env.PROPERTY_SEED ?? 1);
const PERCENT = Number(process.env.PROPERTY_PERCENT ?? 100);
if (!Number.isInteger(SEED) || !(PERCENT > 0))
  throw new Error("PROPERTY_SEED must be a whole number, and PROPERTY_PERCENT a number above 0.");

/** Scales a full test's number of runs, or a count that grows with the runs, by `PROPERTY_PERCENT`. */
export function scaled(count: number): number {
  return Math.ceil((count * PERCENT) / 100);
}

fc.configureGlobal({ seed: SEED });
