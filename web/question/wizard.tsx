import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { hasPreviews, isLongText } from "../../shared/ask/question.ts";
import { onReview } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { LastEnding } from "../frame/ending.tsx";
import { tab } from "../frame/this-tab.ts";
import { useInput } from "../input/use-input.ts";
import { RichText, useParserFor } from "../markdown/rich-text.tsx";
import { lazyModule, useLazy } from "../view/lazily.ts";
import { useVisuals } from "../view/use-visuals.ts";
import { ActionBar } from "./action-bar.tsx";
import { KeysDialog } from "./keys-dialog.tsx";
import { Prompt } from "./prompt.tsx";
import { QuestionStep } from "./question.tsx";
import { Review } from "./review.tsx";
import { Status } from "./status.tsx";
import { StepList } from "./step-list.tsx";

const READER = lazyModule(() => import("../reader/reader.tsx"));

/** Folded, and not even parsed until it is opened, unless it answers the user's own message. */
function AgentMessage({ text, isReply }: { text: string; isReply: boolean }): VNode {
  const [opened, setOpened] = useState(isReply);
  return (
    <details class="fold" open={isReply} onToggle={() => setOpened(true)}>
      <summary>{isReply ? "The agent's reply" : "What the agent said before asking"}</summary>
      {opened && <RichText text={text} />}
    </details>
  );
}

export function Wizard({ ask }: { ask: PageAsk }): VNode {
  const { steps, snapshot } = ask;
  const [keysShown, showKeys] = useState(false);
  const guard = useInput(ask, tab.chosen ? undefined : tab.typedAt, () => showKeys(true));
  // For the whole ask, so that the buttons stay where they are from step to step.
  const wide = useMemo(() => steps.questions.some(hasPreviews), []);
  useVisuals(wide);
  useParserFor(snapshot);
  const reading = useMemo(() => Boolean(snapshot.fileText) || isLongText(snapshot.context ?? ""), []);
  // A single line is read at a glance, and a note can answer it.
  const reader = useLazy(READER, reading || Boolean(snapshot.context?.includes("\n")));
  const ending = tab.ending.value;

  return (
    <>
      {steps.questions.length > 1 && <StepList ask={ask} />}
      <main class={reading ? "wizard reading" : wide ? "wizard wide" : "wizard"} data-listening={guard === "open"}>
        <div class="folds" hidden={onReview(steps) && !reading}>
          {ending && <LastEnding key={ending.id} ending={ending} />}
          {snapshot.agentMessage && <AgentMessage text={snapshot.agentMessage} isReply={snapshot.afterReply} />}
          {reader ? <reader.Documents ask={ask} /> : !reading && <RichText text={snapshot.context} />}
        </div>
        {onReview(steps) ? <Review ask={ask} /> : <QuestionStep ask={ask} />}
      </main>
      <ActionBar ask={ask} showKeys={() => showKeys(true)}>
        {reader && <reader.ReadingBar ask={ask} />}
        <Status ask={ask} waiting={guard === "waiting"} />
      </ActionBar>
      {steps.prompt && <Prompt ask={ask} />}
      {keysShown && <KeysDialog onClose={() => showKeys(false)} />}
    </>
  );
}
