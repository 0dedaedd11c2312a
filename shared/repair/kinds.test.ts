import { expect, test } from "vitest";
import { repairArguments } from "./index.ts";
import { first } from "./testing.ts";

const DATABASE = {
  id: "db",
  question: "Which?",
  options: ["SQLite", { label: "Postgres (Recommended)", value: "pg" }],
};
const EARLIER = [{ type: "info", text: "Hello." }, DATABASE, { question: "Sure?", type: "confirm" }, "Name?"];

test.each([
  [{ question: 2, is: ["Postgres"] }, [2, "Postgres"]],
  [{ question: "2", is: "postgres (Recommended)" }, [2, "Postgres"]],
  [{ question: "db", is: ["pg", "Mongo", "SQLite"] }, [2, "SQLite", "Postgres"]],
  ['{"question":3,"is":["no"]}', [3, "No"]],
  [{ id: 3, equals: false }, [3, "No"]],
  [{ questionId: "db", operator: "equals", value: "SQLite" }, [2, "SQLite"]],
  [{ questionId: "db", op: "==", value: "SQLite" }, [2, "SQLite"]],
  [{ questionId: "db", operator: "notEquals", value: "SQLite" }, []],
  [{ questionId: "db", op: "!=", value: "SQLite" }, []],
  [{ question: 2, is: ["SQLite"], negate: true }, []],
  [{ question: 2, in: ["SQLite"], or: { question: 3, is: "yes" } }, []],
  [{ question: 1, is: ["SQLite"] }, []],
  [{ question: 2, is: ["Mongo"] }, []],
  [{ question: 4, is: ["Ada"] }, []],
  [{ question: 5, is: ["yes"] }, []],
  [{ question: 0, is: [] }, []],
])("when %j is %j", (when, [question, ...is]) => {
  const repaired = repairArguments({ questions: [...EARLIER, { question: "Then?", type: "confirm", when }] });
  expect(repaired.questions.at(-1).when).toEqual(question && { question, is });
  expect(repaired.questions.at(-1).context).toBeUndefined();
  expect(repairArguments(repaired)).toEqual(repaired);
});

test("a condition in prose is shown", () => {
  expect(first({ question: "Who hosts it?", when: "if Postgres" }).context).toContain("if Postgres");
});

test.each([{ secret: true }, { isSecret: "true" }, { type: "password" }, { type: "text", inputType: "password" }])(
  "%j is a secret",
  (fields) => {
    expect(first({ question: "Key?", ...fields })).toEqual({ question: "Key?", type: "secret", options: [] });
  },
);

test("a secret has no prefill and no options", () => {
  expect(first({ question: "Key?", secret: true, default: "changeme" }).default).toBeUndefined();
  expect(first({ ...DATABASE, isSecret: false }).type).toBe("select");
  expect(() => first({ ...DATABASE, isSecret: true })).toThrow("questions[0].options cannot go with a secret");
});

test("annotations are shown", () => {
  const annotations = { "Drop it?": { preview: "It holds nine rows" } };
  expect(repairArguments({ questions: ["Drop it?"], annotations }).context).toContain("It holds nine rows");
});
