import fc from "fast-check";
import { expect, test } from "vitest";
import { scaled } from "../../scripts/property-runs.ts";
import { createAssembler, createFrameReader, MAX_FRAME_BYTES, toFrames, toParts } from "./frames.ts";

const long = (agent: string, text = "x") => ({ agent, text: text.repeat(70_000) });

test("two agents' messages arrive whole however their frames alternate", () => {
  const texts = fc.constantFrom("x", '"', "語", "😀", "\u0001");
  const property = fc.property(texts, texts, fc.infiniteStream(fc.boolean()), (a, b, turns) => {
    const messages = [long("a", a), long("b", b)];
    const queues = messages.map(toFrames);
    const read = createFrameReader();
    const heard = [];
    expect(Math.max(...queues.flat().map((frame) => Buffer.byteLength(frame)))).toBeLessThan(MAX_FRAME_BYTES - 1000);
    while (queues.flat().length > 0) {
      const frame = queues[Number(turns.next().value)].shift();
      if (frame) heard.push(read(frame));
    }
    expect(heard.filter(Boolean).sort((x, y) => x.agent.localeCompare(y.agent))).toEqual(messages);
  });
  fc.assert(property, { numRuns: scaled(20) });
});

test("a message whose start was missed is ignored, and one that was cut short does not spoil the next", () => {
  const assembler = createAssembler();
  const parts = toParts(long("a"));
  const heard = [...parts.slice(1), parts[0], ...parts].map((part) => assembler.take("a", part));
  expect(heard.filter(Boolean)).toEqual([long("a")]);
});

test("a long message cannot name another agent than its parts do", () => {
  const assembler = createAssembler();
  const heard = toParts(long("victim")).map((part) => assembler.take("b", { ...part, agent: "b" }));
  expect(heard.at(-1).agent).toBe("b");
});

test("the limit is for all senders together, and only the one that passes it loses its message", () => {
  const assembler = createAssembler(100_000);
  const [first, second, last] = toParts(long("a"));
  for (const part of [first, second]) assembler.take(1, part);
  assembler.take(2, first);
  expect(() => assembler.take(2, second)).toThrow("too long");
  expect(assembler.take(1, last)).toEqual(long("a"));
});
