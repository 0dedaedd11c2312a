import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { hasPreviews } from "../../shared/question.ts";
import { onReview } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { PicturesContext } from "../asks/pictures.ts";
import type { Session } from "../asks/tab.ts";
import { ActionBar } from "./action-bar.tsx";
import { KeysDialog } from "./keys-dialog.tsx";
import { Copyable, OfflineBanner } from "./notice.tsx";
import { Prompt } from "./prompt.tsx";
import { QuestionStep } from "./question.tsx";
import { Review } from "./review.tsx";
import { RichText } from "./rich-text.tsx";
import { StepList } from "./step-list.tsx";
import { useInput } from "./use-input.ts";

/** Folded, and not even parsed until it is opened. */
function Lead({ text }: { text: string }): VNode {
  const [opened, setOpened] = useState(false);
  return (
    <details class="fold" onToggle={() => setOpened(true)}>
      <summary>What the agent said before asking</summary>
      {opened && <RichText text={text} />}
    </details>
  );
}

export function Wizard({ ask, session }: { ask: PageAsk; session: Session }): VNode {
  const { controller, snapshot } = ask;
  const { steps } = controller;
  const [keysShown, showKeys] = useState(false);
  useInput(ask, () => showKeys(true));
  // For the whole ask, so that the buttons stay where they are from step to step.
  const wide = useMemo(() => steps.questions.some(hasPreviews), []);

  return (
    <PicturesContext.Provider value={ask.pictures}>
      {steps.questions.length > 1 && <StepList controller={controller} />}
      <main class={wide ? "wizard wide" : "wizard"} data-listening={ask.gate.isOpen}>
        {session.connection.state !== "online" && <OfflineBanner connection={session.connection} text={ask.copy()} />}
        <div class="folds" hidden={onReview(steps)}>
          {session.unsent && (
            <details class="fold">
              <summary>What you wrote for the last questions</summary>
              <Copyable text={session.unsent} />
            </details>
          )}
          {snapshot.lead && <Lead text={snapshot.lead} />}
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
        {onReview(steps) ? <Review controller={controller} /> : <QuestionStep key={steps.step} ask={ask} />}
      </main>
      <ActionBar ask={ask} showKeys={() => showKeys(true)} />
      {steps.prompt && <Prompt controller={controller} />}
      {keysShown && <KeysDialog onClose={() => showKeys(false)} />}
    </PicturesContext.Provider>
  );
}
