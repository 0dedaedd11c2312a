import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Ask } from "../../../../shared/ask/ask.ts";
import type { Update } from "../../../../shared/ask/edits.ts";
import { kindOf } from "../../../../shared/kinds/index.ts";
import type { Action } from "../../../../shared/steps/actions.ts";
import { fieldText, isMasked } from "../../../../shared/steps/choosing.ts";
import { isTextSelected } from "../../../../shared/steps/replacing.ts";
import { current, type Field, lastStep, onReview, restingField, type Steps } from "../../../../shared/steps/state.ts";
import { onDemand } from "../../../core/load.ts";
import type { TerminalController } from "../controller.ts";
import { guardDialogs } from "./guard.ts";
import { backgroundOf, previewsTitle, questionRows, questionTitle, reviewRows, reviewTitle } from "./menus.ts";
import { showNotices } from "./notices.ts";
import { createPrompts, type Prompts } from "./prompts.ts";
import { askAboutUnsent } from "./unsent.ts";

const loadRounds = onDemand(() => import("./rounds.ts"));

const CAPTIONS = { text: "Other: type your answer", note: "Note", filter: "Filter the options" } as const;

const USE_THE_PAGE = "Enter it on the page, which hides it. The link comes in a notice of its own.";

/** A question's dialog is about its answer. What the user adds elsewhere meanwhile goes along, unless it is open here. */
function goesAlong(steps: Steps, { change: { field, of } }: Update): boolean {
  if (onReview(steps) || field === "choice" || field === "text" || field === "reply") return false;
  return !(field === steps.field && of === steps.step);
}

/** Asks through `prompts`, one after another, until the ask ends. `rounds` says what changed since the last review. */
export async function runDialogs(
  ask: Ask,
  controller: TerminalController,
  prompts: Prompts,
  rounds: string[] = [],
): Promise<void> {
  const firstStep = controller.steps.step;
  const doneElsewhere = new Set<number>();
  const backgroundAt = ({ step }: Steps): string[] => [
    ...(step === firstStep ? rounds : []),
    ...backgroundOf(ask, step === firstStep),
  ];
  let page = 0;
  controller.dispatch({ type: "separateLists" });

  /** Such a box opens only if the user picks it. */
  const showsSecret = (steps: Steps): boolean => !prompts.masks && isMasked(steps);

  function apply(...actions: Action[]): void {
    for (const action of actions) controller.dispatch(action);
  }

  /** Esc at the first question cancels, after asking if there is anything to lose. */
  function back(): void {
    apply({ type: "escape" });
    if (controller.steps.prompt?.type === "cancel") apply({ type: "cancel" });
  }

  async function askToCancel(): Promise<void> {
    const rows = [
      ["Keep answering", false],
      ["Cancel the questions", true],
    ] as const;
    const cancels = (await prompts.choose("Cancel these questions? Your answers will not be sent.", [...rows])) ?? true;
    if (cancels !== "idle") apply({ type: cancels ? "confirmCancel" : "escape" });
  }

  async function askForReply({ hint, reply }: Steps): Promise<void> {
    const title = `Reply instead. Only this message is sent, and your answers wait. ${hint}`.trim();
    const text = await prompts.write(title, reply, (typed) => apply({ type: "editReply", text: typed }));
    if (text?.trim()) apply({ type: "editReply", text }, { type: "next" });
    else apply({ type: "escape" });
  }

  async function askForText(steps: Steps, field: Field): Promise<void> {
    const isAnswer = field === restingField(steps);
    const background = isAnswer ? backgroundAt(steps) : [];
    const title = questionTitle(steps, background) + (isAnswer ? "" : `\n\n${CAPTIONS[field]}`);
    const edit = (text: string): void => apply({ type: "edit", field, text, at: 0 });
    // A secret's box may also open again in one visit, after Esc.
    const look = { secret: isMasked(steps), selected: isMasked(steps) || isTextSelected(steps) };
    const text = await prompts.write(title, fieldText(steps, field), edit, look);
    // Esc leads to the rows, where there is more to do than to answer.
    if (
      text === undefined &&
      isAnswer &&
      !steps.restored &&
      Object.keys(steps.unsent).length === 0 &&
      !showsSecret(steps)
    )
      return back();
    if (text !== undefined && (text || fieldText(controller.steps, field))) edit(text);
    const answers = field === "text" && kindOf(current(steps).question).input !== "several" && text?.trim();
    apply(answers ? { type: "next" } : { type: "focus", field: null });
  }

  async function askForChoice(steps: Steps): Promise<void> {
    const paging = { page, size: prompts.pageSize() };
    const pointer = !onReview(steps) && !prompts.masks && kindOf(current(steps).question).local ? [USE_THE_PAGE] : [];
    const choice = await (onReview(steps)
      ? prompts.choose(reviewTitle(steps), reviewRows(steps, paging))
      : prompts.choose(
          questionTitle(steps, [...backgroundAt(steps), ...pointer]),
          questionRows(steps, paging, prompts.masks),
        ));
    if (choice === "more") page++;
    else if (choice === "previews") await prompts.choose(previewsTitle(steps), [["Back", "back"]]);
    else if (choice === "unsent") await askAboutUnsent(controller, prompts);
    else if (choice === "unmasked") await askForText({ ...steps, field: "text" }, "text");
    else if (choice === undefined) back();
    else if (choice !== "idle") apply(...choice);
  }

  while (!ask.signal.aborted) {
    const { steps } = controller;
    controller.hold((update) => goesAlong(steps, update));
    if (steps.prompt) await (steps.prompt.type === "cancel" ? askToCancel() : askForReply(steps));
    else await (steps.field && !showsSecret(steps) ? askForText(steps, steps.field) : askForChoice(steps));
    const seen = controller.steps.drafts;
    controller.release();
    controller.steps.drafts.forEach(({ state }, index) => {
      if (state === "open") doneElsewhere.delete(index);
      else if (seen[index]?.state === "open") doneElsewhere.add(index);
    });
    if (controller.steps.step !== steps.step) page = 0;
    const passes = ({ step, ...rest }: Steps): boolean =>
      step > steps.step && step < lastStep(rest) && doneElsewhere.has(step);
    while (passes(controller.steps) && !controller.steps.fromReview) apply({ type: "turn", by: 1 });
    if (controller.steps.step !== steps.step) ask.touch(controller.steps.step);
  }
}

export async function askInDialogs(
  ask: Ask,
  controller: TerminalController,
  ctx: ExtensionContext,
  typedAt: number,
): Promise<void> {
  // First, since the guard must count from when the dialog appears.
  const rounds = ask.questionnaire.rounds?.length ? await (await loadRounds()).roundSummaries(ask.questionnaire) : [];
  if (ask.signal.aborted) return;
  const guard = guardDialogs(ask, controller, ctx, typedAt);
  const prompts = createPrompts(ask, ctx, guard);
  showNotices(ask, ctx, guard, prompts.reopen);
  return runDialogs(ask, controller, prompts, rounds);
}
