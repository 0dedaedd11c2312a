// Whatever becomes of a review's asks, and in whichever order, its threads hold exactly what the model was told.
import fc from "fast-check";
import { expect, test } from "vitest";
import { act, NEXT, NO, reply } from "../../../e2e/support/fake-agent.ts";
import { scaled } from "../../../scripts/property-runs.ts";
import { repairArguments } from "../../../shared/repair/index.ts";
import { placeAt } from "../../../shared/review/pointing.ts";
import { reviewsOf } from "../../../shared/review/review.ts";
import { answerTo, newComment, resolveThread, writeComment } from "../../../shared/steps/commenting.ts";
import { NO_HISTORY } from "../history.ts";
import { openAsk } from "../open.ts";
import { asksInMemory, FACTS } from "../testing.ts";

const { questions } = repairArguments({ question: "Go ahead?", type: "confirm" });
const PLAN = "Copy the rows into their own table.\n\nRetry each batch three times.\n\nDrop the old column at night.";
const TEXTS = [
  PLAN,
  `Warn support first.\n\n${PLAN}`,
  PLAN.replace("three", "five"),
  "Rotate every signing key.\n\n".repeat(4),
];
const STEPS = "open open comment comment answer resolve send send reply deliver deliver takeBack cancel abort".split(
  " ",
);

function play(steps: [string, number][]) {
  const asks = asksInMemory();
  const earlier = [];
  const history = {
    ...NO_HISTORY,
    earlier,
    record: (ask) => earlier.unshift({ ask, promptSince: false, revised: false }),
  };
  const facts = { ...FACTS, hasRecap: false, path: "/plan.md", lateRoute: { waitsFor: "a turn" } };
  const open = (fileText) =>
    openAsk(asks, {
      questionnaire: { questions, file: "plan.md", fileText },
      facts,
      history,
      unreadable: expect.unreachable,
    });
  const threadsOf = (ask) => reviewsOf(ask.questionnaire)[0].threads;
  /** Each comment that has reached the model, as `#1 text`. */
  const told: string[] = [];
  const resolved = new Set<number>();

  open(PLAN);
  for (const [at, [step, pick]] of steps.entries()) {
    const needsEnded = step === "deliver" || step === "takeBack";
    const candidates = asks.held().filter(({ signal }) => signal.aborted === needsEnded);
    const ask = candidates[pick % candidates.length];
    const thread = ask && threadsOf(ask)[pick % threadsOf(ask).length];
    if (step === "open") open(TEXTS[pick % TEXTS.length]);
    else if (!ask) continue;
    else if (step === "comment") {
      const place = placeAt(reviewsOf(ask.questionnaire)[0], { from: 1 + 2 * (pick % 3) });
      act(ask, writeComment(newComment(place), `Comment ${at}`));
    } else if (step === "answer" && thread)
      act(ask, writeComment(answerTo(thread, ask.state.comments), `Answer ${at}`));
    else if (step === "resolve" && thread) {
      resolved.add(thread.number);
      act(ask, resolveThread(thread, true));
    } else if (step === "send") act(ask, NO, NEXT);
    else if (step === "reply") act(ask, ...reply("Hm."));
    else if (step === "cancel") ask.end({ type: "cancel" }, "user");
    else if (step === "abort") ask.abort();
    else if (step === "takeBack") ask.takeBack();
    else if (step === "deliver") {
      told.push(...ask.stored.state.ended.outcome.comments.map(({ id, text }) => `#${id} ${text}`));
      ask.advance({ stage: "delivered" });
    }
  }
  const shown = threadsOf(open(PLAN));
  return { told, resolved, shown };
}

test("a thread has every comment that the model got under its number, until it is resolved, and nothing else", () => {
  let comments = 0;
  const steps = fc.array(fc.tuple(fc.constantFrom(...STEPS), fc.nat(11)), { minLength: 20, maxLength: 45 });
  const property = fc.property(steps, (given) => {
    const { told, resolved, shown } = play(given);
    const inThreads = shown.flatMap(({ number, messages }) => messages.map(({ text }) => `#${number} ${text}`));
    const isOpen = (line) => !resolved.has(Number.parseInt(line.slice(1), 10));
    expect(inThreads.filter(isOpen).sort()).toEqual(told.filter(isOpen).sort());
    expect(inThreads.filter((line) => !told.includes(line))).toEqual([]);
    expect(new Set(shown.map(({ number }) => number)).size).toBe(shown.length);
    comments += told.length;
  });
  fc.assert(property, { numRuns: scaled(1000) });
  expect(comments).toBeGreaterThan(scaled(300));
});
