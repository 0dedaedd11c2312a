import fc from "fast-check";
import { expect, test } from "vitest";
import { scaled } from "../../../scripts/property-runs.ts";
import { compareLines } from "./lines.ts";
import { commonItems } from "./sequences.ts";

const lines = fc.array(fc.constantFrom("", "", "}", "a", "b", "c", "d", "e", "f", "g"), { maxLength: 40, size: "max" });

test("the hunks are in order, do not touch, and turn the old lines into the new ones", () => {
  fc.assert(
    fc.property(lines, lines, (old, next) => {
      const rebuilt = [];
      let from = 1;
      for (const hunk of compareLines(old, next)) {
        expect(hunk.old[0]).toBeGreaterThanOrEqual(rebuilt.length === 0 && from === 1 ? 1 : from + 1);
        rebuilt.push(...old.slice(from - 1, hunk.old[0] - 1));
        expect(hunk.next[0]).toBe(rebuilt.length + 1);
        rebuilt.push(...next.slice(hunk.next[0] - 1, hunk.next[1] - 1));
        from = hunk.old[1];
      }
      expect([...rebuilt, ...old.slice(from - 1)]).toEqual(next);
    }),
    { numRuns: scaled(3000) },
  );
});

function mostInCommon(old, next) {
  let row = Array(next.length + 1).fill(0);
  for (const item of old) {
    const above = row;
    row = [0];
    for (const [at, other] of next.entries())
      row.push(item === other ? above[at] + 1 : Math.max(row[at], above[at + 1]));
  }
  return row.at(-1);
}

test("common items are equal and in order at any reach, and within reach there are as many as can be", () => {
  fc.assert(
    fc.property(lines, lines, fc.constantFrom(1, 3, 100), (old, next, reach) => {
      const found = commonItems(old, next, reach);
      for (const [at, [a, b]] of found.entries()) {
        expect(old[a]).toBe(next[b] ?? "no such item");
        if (at > 0) expect([a > found[at - 1][0], b > found[at - 1][1]]).toEqual([true, true]);
      }
      if (reach === 100) expect(found).toHaveLength(mostInCommon(old, next));
    }),
    { numRuns: scaled(3000) },
  );
});

test("a new function is one hunk from its first line, although the next one starts alike", () => {
  const definition = (name) => ["/**", ` * Does ${name}.`, " */", `function ${name}() {`, "}", ""];
  const hunks = compareLines(["a", "c"].flatMap(definition), ["a", "b", "c"].flatMap(definition));
  expect(hunks).toEqual([{ old: [7, 7], next: [7, 13] }]);
});

test("in 100,000 lines of which none is unique, 1,000 edits are found one by one", () => {
  const old = Array.from({ length: 100_000 }, (_, at) => `value ${(at * at) % 97}`);
  const hunks = compareLines(
    old,
    old.filter((_, at) => at % 100 !== 50),
  );
  const linesOn = (side) => hunks.reduce((sum, hunk) => sum + hunk[side][1] - hunk[side][0], 0);
  expect([linesOn("old"), linesOn("next")]).toEqual([1000, 0]);
});
