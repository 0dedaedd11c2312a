import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { hasPreviews } from "../../shared/question.ts";
import { onReview } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { PicturesContext } from "../asks/pictures.ts";
import type { Tab } from "../asks/tab.ts";
import { ActionBar } from "./action-bar.tsx";
import { LastEnding } from "./ending.tsx";
import { KeysDialog } from "./keys-dialog.tsx";
import { Prompt } from "./prompt.tsx";
import { QuestionStep } from "./question.tsx";
import { Review } from "./review.tsx";
import { RichText } from "./rich-text.tsx";
import { Status } from "./status.tsx";
import { StepList } from "./step-list.tsx";
import { useInput } from "./use-input.ts";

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

export function Wizard({ ask, tab }: { ask: PageAsk; tab: Tab }): VNode {
  const { steps, snapshot } = ask;
  const [keysShown, showKeys] = useState(false);
  const guard = useInput(ask, tab.chosen ? undefined : tab.typedAt, () => showKeys(true));
  // For the whole ask, so that the buttons stay where they are from step to step.
  const wide = useMemo(() => steps.questions.some(hasPreviews), []);
  const ending = tab.ending.value;

  return (
    <PicturesContext.Provider value={ask.pictures}>
      {steps.questions.length > 1 && <StepList ask={ask} />}
      <main class={wide ? "wizard wide" : "wizard"} data-listening={guard === "open"}>
        <div class="folds" hidden={onReview(steps)}>
          {ending && <LastEnding key={ending.id} ending={ending} />}
          {snapshot.agentMessage && <AgentMessage text={snapshot.agentMessage} isReply={snapshot.afterReply} />}
          {snapshot.context && (
            <details class="fold" open>
              <summary>Context</summary>
              {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard */}
              <div class="capped" tabIndex={0}>
                <RichText text={snapshot.context} />
              </div>
            </details>
          )}
        </div>
        {onReview(steps) ? <Review ask={ask} /> : <QuestionStep key={steps.step} ask={ask} />}
      </main>
      <ActionBar ask={ask} showKeys={() => showKeys(true)}>
        <Status ask={ask} tab={tab} waiting={guard === "waiting"} />
      </ActionBar>
      {steps.prompt && <Prompt ask={ask} />}
      {keysShown && <KeysDialog onClose={() => showKeys(false)} />}
    </PicturesContext.Provider>
  );
}
