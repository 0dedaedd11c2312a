import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { hasPreviews } from "../../shared/ask/question.ts";
import type { AskSnapshot } from "../../shared/protocol/messages.ts";
import { hasDocument, isLaterRound, isLong, reviewsOf } from "../../shared/review/review.ts";
import { SAID_SINCE } from "../../shared/review/threads/shown.ts";
import { isLongText } from "../../shared/review/version.ts";
import { listAt, onRecap } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { tab } from "../asks/this-tab.ts";
import { useInput } from "../input/use-input.ts";
import { List } from "../kinds/list.tsx";
import { RichText } from "../markdown/rich-text.tsx";
import { ReadingBar, Reviews } from "../reader/reader.tsx";
import { LooseReplies } from "../reader/threads/above.tsx";
import { ActionBar } from "./action-bar.tsx";
import { LastEnding } from "./ending.tsx";
import { KeysDialog } from "./keys-dialog.tsx";
import { Prompt } from "./prompt.tsx";
import { SingleQuestion } from "./question.tsx";
import { Recap } from "./recap.tsx";
import { Status } from "./status.tsx";
import { StepList } from "./step-list.tsx";

/**
 * What the agent said before it asked. It starts folded and is parsed only when opened, unless it is a reply to the
 * user, or is short and may answer their comments.
 */
export function AgentMessage({ text, snapshot }: { text: string; snapshot: AskSnapshot }): VNode {
  const isReply = snapshot.afterReply;
  const heading = isReply ? "The agent's reply" : "What the agent said before asking";
  const startsOpen = isReply || (isLaterRound(snapshot) && !isLongText(text));
  const [opened, setOpened] = useState(startsOpen);
  return (
    <details class="fold" open={startsOpen} onToggle={() => setOpened(true)}>
      <summary>{isLaterRound(snapshot) ? SAID_SINCE : heading}</summary>
      {opened && <RichText text={text} />}
    </details>
  );
}

/** A short context. After the first question it is folded, so that the options stay on screen. */
function ShortContext({ folded, children }: { folded: boolean; children: VNode }): VNode {
  return (
    <details class="fold context" open={!folded}>
      <summary hidden={!folded}>Context</summary>
      {children}
    </details>
  );
}

export function Wizard({ ask }: { ask: PageAsk }): VNode {
  const { steps, snapshot } = ask;
  const [keysShown, showKeys] = useState(false);
  const guard = useInput(ask, tab.screen.chosen ? undefined : tab.screen.typedAt, () => showKeys(true));
  // The layout is chosen once for the whole ask, so that the buttons stay where they are from step to step.
  const wide = useMemo(() => steps.questions.some(hasPreviews), []);
  const takesComments = useMemo(() => hasDocument(snapshot), []);
  const reviews = useMemo(() => reviewsOf(snapshot), []);
  const reading = useMemo(() => reviews.some(isLong), []);
  const layout = reviews.some(({ version }) => version.parts)
    ? "reading with-diff"
    : reading
      ? "reading"
      : wide
        ? "wide"
        : "";
  const list = listAt(steps);
  const ending = tab.ending.value;

  return (
    <>
      {steps.questions.length > 1 && <StepList ask={ask} />}
      <main class={`wizard ${layout}`} data-listening={guard === "open"}>
        <div
          class={snapshot.afterReply && list && !reading ? "folds pinned" : "folds"}
          hidden={onRecap(steps) && !reading}
        >
          {ending && !ending.held && <LastEnding key={ending.id} ending={ending} />}
          {snapshot.agentMessage && <AgentMessage text={snapshot.agentMessage} snapshot={snapshot} />}
          {snapshot.looseReplies?.[0] && <LooseReplies replies={snapshot.looseReplies} />}
          {reading && <Reviews ask={ask} reviews={reviews} />}
          {!reading && takesComments && (
            <ShortContext folded={(list?.first ?? steps.step) > 0}>
              <Reviews ask={ask} reviews={reviews} />
            </ShortContext>
          )}
          {!takesComments && <RichText text={reviews[0]?.version.text} />}
        </div>
        {onRecap(steps) ? (
          <Recap ask={ask} />
        ) : list ? (
          <List key={list.first} ask={ask} list={list} />
        ) : (
          <SingleQuestion key={steps.step} ask={ask} />
        )}
      </main>
      <ActionBar ask={ask} showKeys={() => showKeys(true)}>
        {takesComments && <ReadingBar ask={ask} />}
        <Status ask={ask} waiting={guard === "waiting"} />
      </ActionBar>
      {steps.prompt && <Prompt ask={ask} />}
      {keysShown && <KeysDialog onClose={() => showKeys(false)} />}
    </>
  );
}
