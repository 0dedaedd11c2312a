import { expect, test } from "vitest";
import { createPiAgent } from "./agent.ts";

test("refuses the entry of 0.3, which then tells its user to reload", () => {
  expect(() => createPiAgent({ pi: {}, typing: { at: 0 }, hide() {} })).toThrow("another version");
});
