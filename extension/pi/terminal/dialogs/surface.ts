import { mayGoAhead } from "../../../../shared/ask/approval.ts";
import type { Update } from "../../../../shared/ask/edits.ts";
import { kindOf } from "../../../../shared/kinds/index.ts";
import type { Action } from "../../../../shared/steps/actions.ts";
import { fieldText, isMasked } from "../../../../shared/steps/choosing.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import { reduce } from "../../../../shared/steps/reduce.ts";
import { isTextSelected } from "../../../../shared/steps/replacing.ts";
import { current, type Field, lastStep, onRecap, restingField, type Steps } from "../../../../shared/steps/state.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { truncate } from "../../../../shared/text/truncate.ts";
import { onDemand } from "../../../core/load.ts";
import type { Showing } from "../showing.ts";
import { guardDialogs } from "./guard.ts";
import type { Row } from "./kinds/view.ts";
import {
  backgroundOf,
  previewsTitle,
  questionRows,
  questionTitle,
  recapRows,
  recapTitle,
  reviewRows,
} from "./menus.ts";
import { showNotices } from "./notices.ts";
import { createPrompts, type Prompts } from "./prompts.ts";
import { createReading } from "./reading.ts";
import { askAboutThreads, threadsLabel } from "./threads.ts";

const loadRounds = onDemand(() => import("./rounds.ts"));

const CAPTIONS = { text: "Other: type your answer", note: "Note", filter: "Filter the options" } as const;

const USE_THE_PAGE = "Enter it on the page, which hides it. The link comes in a notice of its own.";

/**
 * Whether an edit from another surface is taken in while a question's dialog is open. Edits to answers are not, and
 * neither is an edit to the field that is open here.
 */
function goesAlong(steps: Steps, { change: { field, of } }: Update): boolean {
  if (onRecap(steps) || field === "choice" || field === "text" || field === "reply") return false;
  return !(field === steps.field && of === steps.step);
}

/** Lets the user pick an entry of Unsent, and then what to do with it. */
async function askAboutUnsent(controller: Controller, prompts: Prompts): Promise<void> {
  const { unsent } = controller.steps;
  const rows = Object.entries(unsent).map(
    ([id, { reason, text }]): Row<string> => [`${reason}: ${excerpt(text, 80)}`, id],
  );
  const id = await prompts.choose("Unsent", [...rows.reverse().slice(0, prompts.pageSize()), ["Back", "back"]]);
  const entry = id && Object.hasOwn(unsent, id) && unsent[id];
  if (!entry) return;
  const actions = ["Use", "Copy", "Discard", "Back"].map((name): Row<string> => [name, name]);
  const action = await prompts.choose(`${entry.reason}:\n\n${truncate(entry.text, 1200)}`, actions);
  if (action === "Copy") await prompts.copy(entry.text);
  else if (action === "Use" || action === "Discard")
    controller.dispatch({ type: action === "Use" ? "useUnsent" : "discardUnsent", id });
}

/** Asks through `prompts`, one after another, until `closed`. `rounds` says what changed in each review. */
export async function runDialogs(
  { ask, controller, closed, fold }: Pick<Showing, "ask" | "controller" | "closed" | "fold">,
  prompts: Prompts,
  rounds: (string | undefined)[] = [],
): Promise<void> {
  const firstStep = controller.steps.step;
  const doneElsewhere = new Set<number>();
  const backgroundAt = (steps: Steps): string[] => backgroundOf(ask, steps, steps.step === firstStep, rounds);
  const reading = createReading(ask, controller, prompts);
  let page = 0;
  controller.dispatch({ type: "separateLists" });

  /** A box that would show a secret unmasked opens only if the user picks its row. */
  const showsSecret = (steps: Steps): boolean => !prompts.masks && isMasked(steps);

  function apply(...actions: Action[]): void {
    // A dialog that was closed for the user is not their Esc.
    for (const action of actions) if (!closed.aborted) controller.dispatch(action);
  }

  /** Applies actions that may send. An approval of changes that the dialogs have not shown is confirmed first. */
  async function submit(...actions: Action[]): Promise<void> {
    const after = actions.reduce(reduce, controller.steps);
    const approves = after.endRequest === "send" && mayGoAhead(after.questions, after.drafts);
    if (!approves || (await reading.confirmApproval())) apply(...actions);
  }

  /** Esc at the first question cancels, after asking if there is anything to lose. Without a call, Esc folds the ask. */
  function back(): void {
    if (!ask.hasCall) fold();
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
    // Esc in the box leads to the question's rows, if they offer more than answering.
    if (
      text === undefined &&
      isAnswer &&
      !steps.restored &&
      Object.keys(steps.unsent).length === 0 &&
      !showsSecret(steps) &&
      !ask.questionnaire.repository &&
      !threadsLabel(ask, steps)
    )
      return back();
    if (text !== undefined && (text || fieldText(controller.steps, field))) edit(text);
    const answers = field === "text" && kindOf(current(steps).question).input !== "several" && text?.trim();
    await submit(answers ? { type: "next" } : { type: "focus", field: null });
  }

  async function askForChoice(steps: Steps): Promise<void> {
    const paging = { page, size: prompts.pageSize() };
    const pointer = !onRecap(steps) && !prompts.masks && kindOf(current(steps).question).local ? [USE_THE_PAGE] : [];
    const choice = await (onRecap(steps)
      ? prompts.choose(recapTitle(steps), recapRows(steps, paging, reviewRows(ask, steps)))
      : prompts.choose(
          questionTitle(steps, [...backgroundAt(steps), ...pointer]),
          questionRows(steps, paging, prompts.masks, reviewRows(ask, steps)),
        ));
    if (choice === "more") page++;
    else if (choice === "previews") await prompts.choose(previewsTitle(steps), [["Back", "back"]]);
    else if (choice === "unsent") await askAboutUnsent(controller, prompts);
    else if (choice === "unmasked") await askForText({ ...steps, field: "text" }, "text");
    else if (choice === undefined) back();
    else if (choice === "threads") await askAboutThreads(ask, controller, prompts);
    else if (Array.isArray(choice)) await submit(...choice);
    else if (choice !== "idle") await reading.read(choice.read);
  }

  while (!closed.aborted) {
    const { steps } = controller;
    controller.hold((update) => goesAlong(steps, update));
    if (steps.prompt) await (steps.prompt.type === "cancel" ? askToCancel() : askForReply(steps));
    else await (steps.field && !showsSecret(steps) ? askForText(steps, steps.field) : askForChoice(steps));
    await controller.sending;
    const seen = controller.steps.drafts;
    controller.release();
    controller.steps.drafts.forEach(({ state }, index) => {
      if (state === "open") doneElsewhere.delete(index);
      else if (seen[index]?.state === "open") doneElsewhere.add(index);
    });
    if (controller.steps.step !== steps.step) page = 0;
    const passes = ({ step, ...rest }: Steps): boolean =>
      step > steps.step && step < lastStep(rest) && doneElsewhere.has(step);
    while (!closed.aborted && passes(controller.steps) && !controller.steps.fromRecap) apply({ type: "turn", by: 1 });
    if (controller.steps.step !== steps.step) ask.touch(controller.steps.step);
  }
}

export async function askInDialogs(showing: Showing): Promise<void> {
  const { ask, closed } = showing;
  // Rounds are loaded before the guard starts, since the guard must count from when the dialog appears.
  const rounds = ask.questionnaire.rounds?.length ? await (await loadRounds()).roundSummaries(ask.questionnaire) : [];
  if (closed.aborted) return;
  const guard = guardDialogs(showing);
  const prompts = createPrompts(showing, guard);
  showNotices(showing, guard, prompts.reopen);
  return runDialogs(showing, prompts, rounds);
}
