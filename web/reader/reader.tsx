// Reading and commenting on an ask's context and file.

import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { titleOf } from "../../shared/ask/question.ts";
import { plainTitle } from "../../shared/markdown/title.ts";
import { type CommentEntry, sortedComments } from "../../shared/review/comments.ts";
import { isLong, type Review, reviewsOf } from "../../shared/review/review.ts";
import { count } from "../../shared/text/text.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { goToPlace } from "../controls/go-to-place.ts";
import { Words } from "../controls/words.tsx";
import { isInDocument, takeFocus, toQuestion } from "../input/focus.ts";
import { DocumentView } from "./document.tsx";
import { CommentLine } from "./threads/words.tsx";

export function Reviews({ ask, reviews }: { ask: PageAsk; reviews: Review[] }): VNode {
  const hint = useComputed(() => ask.steps.hint).value;
  // The document takes the focus, so that the arrows scroll it and choose nothing. It does not if the user is answering.
  useLayoutEffect(() => {
    if (!ask.steps.run && ask.steps.drafts === ask.steps.earlier)
      takeFocus(document.querySelector("[data-leads]"), true);
  }, []);
  // A hint is about the question, which may be pages away, so the page scrolls to the question.
  useLayoutEffect(
    () => void (hint && !isInDocument() && document.getElementById("heading")?.scrollIntoView({ block: "nearest" })),
    [hint],
  );
  return (
    <>
      {reviews.map((review, at) => (
        <DocumentView
          key={review.subject.source}
          ask={ask}
          review={review}
          leads={at === Math.max(0, reviews.findIndex(isLong))}
        />
      ))}
    </>
  );
}

/** Whether the question of this step has yet to scroll into view. */
function useIsQuestionBelow(step: number): boolean {
  const [isBelow, setBelow] = useState(false);
  useLayoutEffect(() => {
    // The observed area reaches far above the screen, and ends above the action bar.
    const area = { root: document, rootMargin: "1000000px 0px -120px" };
    const observer = new IntersectionObserver((entries) => setBelow(entries.at(-1)?.isIntersecting === false), area);
    const heading = document.getElementById("heading");
    if (heading) observer.observe(heading);
    return () => observer.disconnect();
  }, [step]);
  return isBelow;
}

/** The list lies over the document, so it closes when the user picks one of its comments. */
function goToComment(id: string, listed: HTMLElement): void {
  listed.closest("details")?.removeAttribute("open");
  goToPlace(document.getElementById(`comment-${id}`), "center");
}

/** It is not drawn again for a key in another comment. */
function ListedComment({ id, comment }: CommentEntry): VNode {
  return useMemo(
    () => (
      <li>
        <button class="quiet" onClick={(event) => goToComment(id, event.currentTarget)}>
          <Words as="q" text={comment.quote} />
          <CommentLine text={comment.text} replacement={comment.replacement} />
        </button>
      </li>
    ),
    [comment],
  );
}

/** The bar above Send. It has a button that goes to the question, and the list of the comments that will be sent. */
export function ReadingBar({ ask }: { ask: PageAsk }): VNode {
  const comments = sortedComments(useComputed(() => ask.steps.comments).value, reviewsOf(ask.snapshot));
  const step = useComputed(() => ask.steps.step).value;
  const question = ask.snapshot.questions[step];
  const isQuestionBelow = useIsQuestionBelow(step);
  return (
    <div class={isQuestionBelow ? "reading-bar above-question" : "reading-bar"}>
      <button class="quiet to-question" onClick={() => toQuestion(ask.steps)}>
        <span aria-hidden="true">↓</span>
        <Words text={question ? plainTitle(titleOf(question)) : "Review your answers"} />
      </button>
      {comments.length > 0 && (
        <details class="comments">
          <summary>
            {count(comments.length, "comment")}
            <span> to send</span>
          </summary>
          <ul>
            {comments.map(([id, comment]) => (
              <ListedComment key={id} id={id} comment={comment} />
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}
