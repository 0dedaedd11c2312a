import { expect, test } from "vitest";
import { repairArguments } from "./index.ts";
import { first } from "./testing.ts";

test.each([
  [
    { content: { source: "- a\n+ b", lang: "diff", file: "a.ts", highlights: [1] } },
    "**file:** a.ts\n\n```diff\n- a\n+ b\n```",
  ],
  [{ content: { source: "# Plan", lang: "md" } }, "# Plan"],
  [{ code: "a ``` b", language: "js" }, "````js\na ``` b\n````"],
  [{ command: "rm -r *" }, "**Command:**\n\n```sh\nrm -r *\n```"],
  [{ media: { type: "table", table: { headers: ["A"], rows: [["a|b", 0]] } } }, "| A |  |\n|---|---|\n| a\\|b | 0 |"],
  [{ media: [{ type: "image", src: "my a.png", alt: "A", position: "side" }] }, "![A](<my a.png>)"],
  [{ media: { type: "mermaid", mermaid: "pie" } }, "```mermaid\npie\n```"],
  [
    {
      details: [
        { id: 1, file: "a", lines: 2 },
        { id: 2, file: "b", lines: 3 },
      ],
    },
    "| file | lines |\n|---|---|\n| a | 2 |\n| b | 3 |",
  ],
  [{ openRisks: ["Slow", "Costly"] }, "**Open risks:**\n\n- Slow\n- Costly"],
  [{ paint: { id: "p1", color: "red", coats: [1, 2] } }, "**Paint:**\n\n- **color:** red\n- **coats:**\n  - 1\n  - 2"],
  [
    { steps: [{ run: "a", then_run: "b" }, [["c", "d"], "e"]] },
    "**Steps:**\n\n- **run:** a\n  - **then_run:** b\n- - c\n    - d\n  - e",
  ],
  [{ context: { strict: true } }, "**strict:** true"],
  [{ context: "First.", prompt: "Second.", text: "Go?" }, "First.\n\nSecond."],
  [{ size: "2GB", mode: "Deletes everything" }, "**Size:** 2GB\n\n**Mode:** Deletes everything"],
  [{ options: ["A"], default: "B" }, "**Default:** B"],
])("a question's %j is shown", (fields, context) => {
  expect(first({ question: "Go?", ...fields }).context).toBe(context);
});

test("an option's short text joins its description, and its blocks its preview", () => {
  const option = {
    title: "A",
    text: "Long form.",
    cost: 5,
    pros: ["Fast", "Small"],
    preview: { source: "a()", lang: "js" },
  };
  expect(first({ question: "Go?", options: [option] }).options).toEqual([
    {
      label: "A",
      description: "Long form.\n\n**Cost:** 5",
      preview: "**Pros:**\n\n- Fast\n- Small\n\n```js\na()\n```",
    },
  ]);
});

test("an ask's title leads its context, and what repeated options add follows", () => {
  const questions = [{ question: "Go?", options: ["A"] }];
  const call = { questions, context: "Why.", title: "Trip", options: [{ label: "A", description: "By air." }] };
  expect(repairArguments(call).context).toBe("**Trip**\n\nWhy.\n\n**A:**\n\nBy air.");
});

test("ids, flags, display hints and answers stay hidden", () => {
  const option = { label: "A", id: "a", mode: "code", icon: "🚀", disabled: false };
  const question = {
    question: "Go?",
    name: "go",
    weight: "critical",
    required: "true",
    recommended: 0,
    options: [option],
  };
  const call = { questions: [question], answers: { "Go?": "A" }, metadata: { source: "plan" }, autoResolutionMs: 9 };
  expect(repairArguments(call)).toEqual({
    questions: [{ question: "Go?", type: "select", options: [{ label: "A" }] }],
  });
});
