import { type Tool, validateToolArguments } from "@mariozechner/pi-ai";
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { blankDraft, slotsOf } from "../shared/draft.ts";
import { repairArguments } from "../shared/repair/index.ts";
import { formatResult } from "../shared/result.ts";
import { reduce } from "../shared/steps/reduce.ts";
import { startSteps } from "../shared/steps/state.ts";
import { isTui } from "./host.ts";
import { readInput } from "./wizard/keys.ts";
import { createScreen } from "./wizard/screen.ts";

const SAMPLE = { questions: [{ question: "Which?", header: "A", options: [{ label: "B", description: "*C*" }] }] };

/** Runs the pure parts of an ask on a sample and shows nothing. Compiling them is most of what a first ask costs. */
export function rehearse(tool: Tool, ctx: ExtensionContext): void {
  const screen = isTui(ctx)
    ? createScreen({ context: "", link: undefined, remaining: () => null }, ctx.ui.theme)
    : undefined;
  // Twice, since V8 compiles a regular expression on its second use.
  for (const key of ["1", "\r"]) {
    const { questions } = repairArguments(SAMPLE);
    const start = startSteps(questions, slotsOf(questions).map(blankDraft), false);
    const steps = reduce(reduce(start, { type: "key", key: "1" }), { type: "next" });
    // Pi keeps the validator that it compiles for a schema.
    validateToolArguments(tool, { type: "toolCall", id: "", name: tool.name, arguments: { questions } });
    readInput(key);
    formatResult(questions, { status: "answered", drafts: steps.drafts });
    screen?.render({ steps, help: false, listening: true, box: undefined, focused: false }, 80, 24);
    screen?.invalidate();
  }
}
