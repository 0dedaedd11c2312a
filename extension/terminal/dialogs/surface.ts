import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { type Draft, openQuestions } from "../../../shared/draft.ts";
import { fieldText } from "../../../shared/steps/choosing.ts";
import { carryOutEnding } from "../../../shared/steps/controller.ts";
import { type Action, reduce } from "../../../shared/steps/reduce.ts";
import {
  arrive,
  current,
  type Field,
  lastStep,
  onReview,
  replyOf,
  type Steps,
  startSteps,
} from "../../../shared/steps/state.ts";
import { type Ask, TERMINAL, terminalPorts } from "../../ask.ts";
import { previewsTitle, questionRows, questionTitle, reviewRows } from "./menus.ts";
import { showNotices } from "./notices.ts";
import { createPrompts } from "./prompts.ts";

const CAPTIONS = { text: "Other: type your answer", note: "Note", filter: "Filter the options" } as const;

/** A dialog shows the drafts as they were when it opened. Its edit must not undo what a page has written since. */
function merge(seen: Draft, edited: Draft, latest: Draft): Draft {
  const newest = <Key extends keyof Draft>(key: Key): Draft[Key] => (edited[key] === seen[key] ? latest : edited)[key];
  return { ...edited, text: newest("text"), note: newest("note"), images: latest.images };
}

/** Asks through stock dialogs, one after another, until the ask ends. */
export async function askInDialogs(ask: Ask, ctx: ExtensionContext): Promise<void> {
  const prompts = createPrompts(ask, ctx);
  showNotices(ask, ctx, prompts.reopen);
  // An open dialog cannot be redrawn.
  const ports = terminalPorts(ask, () => {});
  const doneElsewhere = new Set<number>();
  let steps: Steps = startSteps(ask.questions, [...ask.drafts], ask.review);
  let page = 0;

  ask.subscribe((event) => {
    if (event.type !== "draft") return;
    if (event.source !== TERMINAL && event.draft.state !== "open") doneElsewhere.add(event.index);
    else doneElsewhere.delete(event.index);
  });

  function apply(...actions: Action[]): void {
    for (const action of actions) {
      const before = steps;
      steps = reduce(before, action);
      steps.drafts.forEach((draft, index) => {
        const seen = current(before, index).draft;
        if (draft !== seen) ports.edit(index, merge(seen, draft, ask.drafts[index] ?? seen));
      });
      carryOutEnding(steps, ports);
    }
  }

  /** Esc at the first question cancels, after asking if there is anything to lose. */
  function back(): void {
    apply({ type: "escape" });
    if (steps.prompt === "cancel") apply({ type: "cancel" });
  }

  async function askToCancel(): Promise<void> {
    const rows = [
      ["Keep answering", false],
      ["Cancel the questions", true],
    ] as const;
    const cancels = (await prompts.choose("Cancel these questions? Your answers will not be sent.", [...rows])) ?? true;
    if (cancels !== "idle") apply({ type: cancels ? "next" : "escape" });
  }

  async function askForReply(): Promise<void> {
    const edit = (text: string): void => apply({ type: "editReply", text });
    const title = `Reply instead. Only this message is sent. ${steps.hint}`.trim();
    const text = await prompts.write(title, replyOf(steps).text, edit);
    if (text?.trim()) apply({ type: "editReply", text }, { type: "next" });
    else apply({ type: "escape" });
  }

  async function askForText(field: Field): Promise<void> {
    const { type } = current(steps).question;
    const isAnswer = field === "text" && type === "text";
    const title = questionTitle(steps, isAnswer ? ask.context : "") + (isAnswer ? "" : `\n\n${CAPTIONS[field]}`);
    const edit = (text: string): void => apply({ type: "edit", field, text });
    const text = await prompts.write(title, fieldText(steps, field), edit);
    if (text === undefined && isAnswer) return back();
    if (text !== undefined && (text || fieldText(steps, field))) edit(text);
    // Leaving a box, or sending an empty one, returns to the options.
    apply(
      field === "text" && type !== "multiselect" && text?.trim() ? { type: "next" } : { type: "focus", field: null },
    );
  }

  async function askForChoice(): Promise<void> {
    const open = openQuestions(steps.questions, steps.drafts).length;
    const review = `Review your answers, then send.${open > 0 ? " Unanswered questions are sent as skipped." : ""}`;
    const paging = { page, size: prompts.pageSize() };
    const choice = await (onReview(steps)
      ? prompts.choose(review, reviewRows(steps, paging))
      : prompts.choose(questionTitle(steps, ask.context), questionRows(steps, paging)));
    if (choice === "more") page++;
    else if (choice === "previews") await prompts.choose(previewsTitle(steps), [["Back", "back"]]);
    else if (choice === undefined) back();
    else if (choice !== "idle") apply(...choice);
  }

  while (!ask.signal.aborted) {
    // A cursor on the review would turn Send into Change.
    steps = { ...steps, drafts: [...ask.drafts], cursor: null };
    const from = steps.step;
    if (steps.prompt) await (steps.prompt === "cancel" ? askToCancel() : askForReply());
    else await (steps.field ? askForText(steps.field) : askForChoice());
    if (steps.step !== from) page = 0;
    while (steps.step > from && steps.step < lastStep(steps) && doneElsewhere.has(steps.step))
      steps = arrive(steps, steps.step + 1);
  }
}
