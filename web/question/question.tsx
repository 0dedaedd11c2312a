import type { VNode } from "preact";
import { bodyOf, hasPreviews, titleOf } from "../../shared/ask/question.ts";
import { isTerminalOnly } from "../../shared/ask/wait.ts";
import { kindOf } from "../../shared/kinds/index.ts";
import { questionNotice } from "../../shared/steps/progress.ts";
import { canUndo } from "../../shared/steps/replacing.ts";
import { current } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { dirOf } from "../controls/words.tsx";
import { Extras } from "../kinds/extras.tsx";
import { VIEWS } from "../kinds/index.ts";
import { RichText, Title } from "../markdown/rich-text.tsx";
import { Preview } from "./preview.tsx";

const UNDO = /Mac|iP/.test(navigator.platform) ? "⌘Z" : "Ctrl+Z";

const PASSED = {
  open: "",
  answered: "",
  skipped: "You skipped this question.",
  delegated: "You left this to the agent.",
};

/** A question that has the screen to itself. */
export function SingleQuestion({ ask }: { ask: PageAsk }): VNode {
  const { question, draft } = current(ask.steps);
  const split = hasPreviews(question);
  const { Answer, keys, guide } = VIEWS[question.type];
  const dir = dirOf(titleOf(question));
  const said = questionNotice(ask.steps) || PASSED[draft.state] || guide;
  const heading = (
    <h1 id="heading" tabIndex={-1} dir={dir}>
      <Title text={titleOf(question)} />
    </h1>
  );
  if (isTerminalOnly(ask.snapshot)) return <div class="question">{heading}</div>;
  return (
    <fieldset class="question" dir={dir}>
      <legend>{heading}</legend>
      <RichText text={bodyOf(question)} />
      <RichText text={question.context} />
      {said && <p class="aside">{said}</p>}
      <div class={split ? "answer split" : "answer"}>
        <Answer ask={ask} />
        {split && <Preview ask={ask} />}
        {!kindOf(question).local && (ask.snapshot.wait?.kind !== "dialog" || draft.note) && <Extras ask={ask} />}
      </div>
      <p class="aside guide keyboard">
        {keys(ask.steps)}
        {canUndo(ask.steps) && ` ${UNDO} brings back what you replaced.`}
      </p>
    </fieldset>
  );
}
