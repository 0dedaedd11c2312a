// An ask from Earlier in the main pane: its questions with their answers, and its documents with their comments.

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { TERMINAL } from "../../shared/ask/ask.ts";
import { bodyOf, type Question, titleOf } from "../../shared/ask/question.ts";
import { kindOf } from "../../shared/kinds/index.ts";
import type { AskSnapshot } from "../../shared/protocol/messages.ts";
import { sessionOf } from "../../shared/protocol/session.ts";
import { hasDocument, reviewsOf } from "../../shared/review/review.ts";
import { count } from "../../shared/text/text.ts";
import type { Ending } from "../asks/endings.ts";
import type { OpenedAsk } from "../asks/opened.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { tab } from "../asks/this-tab.ts";
import { dirOf, Words } from "../controls/words.tsx";
import { takeFocus } from "../input/focus.ts";
import { Label, RichText, Title } from "../markdown/rich-text.tsx";
import { EndingDetails, endingHeadline } from "../question/ending.tsx";
import { AgentMessage } from "../question/wizard.tsx";
import { Reviews } from "../reader/reader.tsx";
import { LooseReplies } from "../reader/threads/above.tsx";
import { showEarlierOf } from "./list/search.tsx";
import { dayOf, timeOf } from "./times.ts";

/** With more options than this, they start folded. */
const UNFOLDED_OPTIONS = 6;

/** After a send of ours, what the model got starts with an answer to each question. A host's own dialog gives others. */
function answersIn({ status, by, progress, got = [] }: Ending, { questions }: AskSnapshot): string[] {
  const wasOurSend = status === "answered" && (progress !== undefined || by !== TERMINAL);
  return wasOurSend ? got.slice(0, questions.length).map(({ text }) => text) : [];
}

interface AskedProps {
  question: Question;
  /** False if the pane's heading is this question. */
  hasTitle: boolean;
  answer: string | undefined;
  picked: number[];
}

function Asked({ question, hasTitle, answer, picked }: AskedProps): VNode {
  const { options } = question;
  return (
    <li>
      {hasTitle && (
        <h2 dir={dirOf(titleOf(question))}>
          <Title text={titleOf(question)} />
        </h2>
      )}
      <RichText text={bodyOf(question)} />
      <RichText text={question.context} />
      {answer !== undefined && (
        <p class="you-said">
          <span class="aside">You answered</span>
          <Words as="span" class="given" text={answer} />
        </p>
      )}
      {options.length > 0 && (
        <details class="fold" open={options.length <= UNFOLDED_OPTIONS}>
          <summary>{count(options.length, "option")}</summary>
          <ul class="offered">
            {options.map(({ label, description }, row) => (
              <li key={row} class={picked.includes(row) ? "picked" : undefined}>
                <Label text={label} /> {description && <Words class="aside" text={description} />}
              </li>
            ))}
          </ul>
        </details>
      )}
    </li>
  );
}

function Questions({
  snapshot,
  answers,
  hasTitles,
}: {
  snapshot: AskSnapshot;
  answers: string[];
  hasTitles: boolean;
}): VNode {
  function pickedIn(question: Question, step: number): number[] {
    const draft = snapshot.drafts[step];
    return answers.length > 0 && draft?.state === "answered" && !kindOf(question).ordered ? draft.selected : [];
  }
  return (
    <ol class="asked-before card" aria-label="Questions">
      {snapshot.questions.map((question, step) => (
        <Asked
          key={step}
          question={question}
          hasTitle={hasTitles}
          answer={answers[step]}
          picked={pickedIn(question, step)}
        />
      ))}
    </ol>
  );
}

function Documents({ ask }: { ask: PageAsk }): VNode {
  const { snapshot } = ask;
  const reviews = reviewsOf(snapshot);
  return (
    <div class="folds">
      {snapshot.agentMessage && <AgentMessage text={snapshot.agentMessage} snapshot={snapshot} />}
      {snapshot.looseReplies?.[0] && <LooseReplies replies={snapshot.looseReplies} />}
      {hasDocument(snapshot) ? <Reviews ask={ask} reviews={reviews} /> : <RichText text={reviews[0]?.version.text} />}
    </div>
  );
}

function whyNoQuestions({ isMissing }: OpenedAsk, ending: Ending | undefined): string {
  if (isMissing || ending?.agent === "") return "Its questions and documents are no longer stored.";
  return tab.connection.state.value === "online"
    ? ""
    : "Its questions and documents load when the tab has reconnected.";
}

/** Afterwards it no longer matters in which tab or terminal the user ended a question. */
function asYours(ending: Ending): Ending {
  return ending.by && !ending.tooLate && !ending.wait ? { ...ending, byYou: true } : ending;
}

function factsOf(ending: Ending): string {
  const { info, askedAt, round } = ending;
  const facts = [info?.host, askedAt && `${dayOf(askedAt)}, ${timeOf(askedAt)}`, round && `Round ${round}`];
  return facts.filter(Boolean).join(" · ");
}

/** `ending` is absent after a reload, until the ask has arrived. */
export function EarlierAsk({ opened, ending }: { opened: OpenedAsk; ending: Ending | undefined }): VNode {
  const { ask } = opened;
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    scrollTo(0, 0);
    takeFocus(heading.current, true);
  }, [ask]);
  const questions = ask?.snapshot.questions.length ?? 1;
  const title = ending?.about ?? (questions > 1 ? count(questions, "question") : ending?.title) ?? "An earlier ask";
  const answers = ask && ending ? answersIn(ending, ask.snapshot) : [];
  const [, status, detail] = ending ? endingHeadline(asYours(ending)) : [];
  const hasDiff = ask && reviewsOf(ask.snapshot).some(({ version }) => version.parts);
  return (
    <main class={hasDiff ? "wizard earlier-ask with-diff" : "wizard earlier-ask"}>
      <header>
        <div class="earlier-bar">
          <button class="quiet" onClick={tab.closeEarlier}>
            <span aria-hidden="true">←</span> Back
          </button>
          {ending?.info && (
            <button class="quiet" onClick={() => showEarlierOf(sessionOf(ending.agent))}>
              More from this agent
            </button>
          )}
        </div>
        <h1 ref={heading} tabIndex={-1}>
          <Words text={title} />
        </h1>
        {ending && <p class="aside">{factsOf(ending)}</p>}
        {ending && (
          <p>
            <strong>{status}.</strong> {detail}
          </p>
        )}
        {ask && <Questions snapshot={ask.snapshot} answers={answers} hasTitles={title !== ending?.title} />}
        {ending && <EndingDetails ending={ending} listed={ending.got?.slice(answers.length)} />}
        {!ask && <p class="aside">{whyNoQuestions(opened, ending)}</p>}
      </header>
      {ask && <Documents ask={ask} />}
    </main>
  );
}
