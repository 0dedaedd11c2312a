// A comment that was sent, with all that has been said under it, and what the user can do about it.
import type { ComponentChildren, VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { describePlace } from "../../../shared/review/report.ts";
import type { Review } from "../../../shared/review/review.ts";
import type { Message } from "../../../shared/review/schema.ts";
import { authorOf, type ShownThread } from "../../../shared/review/threads/shown.ts";
import { replacedBy } from "../../../shared/review/threads/suggestion.ts";
import type { Action } from "../../../shared/steps/actions.ts";
import { answerTo, resolveThread, sendAgain, writeComment } from "../../../shared/steps/commenting.ts";
import { Words } from "../../controls/words.tsx";
import { Icon } from "../../diff/labels.tsx";
import { RichText } from "../../markdown/rich-text.tsx";
import { type Commenting, Draft } from "./draft.tsx";
import { CommentLine, CommentWords } from "./words.tsx";

interface MessageProps {
  by: Message["by"];
  /** By default the author's name. */
  heading?: string;
  tag?: string;
  children: ComponentChildren;
}

/** The name and the frame are outside the text, so nothing that the agent writes can look like a message of the user's. */
export function MessageView({ by, heading = authorOf({ by }), tag, children }: MessageProps): VNode {
  return (
    <div class={`thread-message by-${by}`}>
      <div class="thread-author">
        <b>{heading}</b>
        {tag && <span class="thread-tag">{tag}</span>}
      </div>
      {children}
    </div>
  );
}

interface Props {
  commenting: Commenting;
  thread: ShownThread;
}

/** A thread that is listed above the document has no lines in it, so it names only its file. */
function whereOf({ above, place }: ShownThread, review: Review): string {
  return above ? (place.path ?? "") : describePlace(place, review);
}

function Messages({ commenting: { review }, thread }: Props): ComponentChildren {
  const { messages, hasNewReply } = thread;
  return messages.map((message, index) => {
    const { by, text, replacement } = message;
    const replaced = replacement === undefined ? undefined : replacedBy(message, thread, review);
    return (
      <MessageView key={index} by={by} tag={hasNewReply && index === messages.length - 1 ? "New" : undefined}>
        {by === "agent" ? (
          <RichText text={text} />
        ) : (
          <CommentWords text={text} replacement={replacement} replaced={replaced} />
        )}
      </MessageView>
    );
  });
}

function Card({ commenting, thread }: Props): VNode {
  const { ask, review, boxes } = commenting;
  const { id, number, above, draft, resolved, sendsAgain } = thread;
  const card = useRef<HTMLElement>(null);
  /** The user's own folding, which lasts until the thread is resolved or opened again. */
  const [wanted, setWanted] = useState<{ folded: boolean; resolved: boolean }>();
  const isEditing = boxes.current?.id === id;
  const folded = !isEditing && (wanted?.resolved === resolved ? wanted.folded : thread.folded);
  const answer = answerTo(thread, draft ? { [id]: draft } : {});
  const [first] = thread.messages;
  const hasAnswer = isEditing || (draft !== undefined && (!sendsAgain || ask.isReadOnly));

  /** The pressed button goes away, so the thread takes the focus. */
  function act(action: Action): void {
    card.current?.focus({ preventScroll: true });
    ask.dispatch(action);
  }

  const resolveButton = !ask.isReadOnly && (
    <button class={resolved ? "quiet link" : undefined} onClick={() => act(resolveThread(thread, !resolved))}>
      {resolved ? "Reopen" : "Resolve"}
    </button>
  );
  const tone = resolved ? "resolved" : thread.ignored ? "ignored" : thread.changed && !above ? "changed" : "open";
  return (
    <article
      ref={card}
      id={`comment-${id}`}
      class={`thread sent is-${tone}${folded ? " is-folded" : ""}`}
      aria-label={`Thread ${number}`}
      tabIndex={-1}
    >
      <div class="thread-head">
        <button
          class="quiet thread-fold"
          aria-expanded={!folded}
          aria-label={`Messages of thread #${number}`}
          onClick={() => setWanted({ folded: !folded, resolved })}
        >
          <Icon name="down" />#{number}
        </button>
        <span class="thread-status">{thread.status}</span>
        {folded ? (
          <CommentLine text={first?.text ?? ""} replacement={first?.replacement} />
        ) : (
          <bdi class="thread-where">{whereOf(thread, review)}</bdi>
        )}
        {folded && resolveButton}
      </div>
      {!folded && (
        <>
          {thread.quote && <Words as="q" text={thread.quote} />}
          <Messages commenting={commenting} thread={thread} />
          {hasAnswer && (
            <MessageView by="user" tag={ask.isReadOnly ? undefined : "Not sent yet"}>
              <Draft
                commenting={commenting}
                entry={answer}
                label={`Your answer in thread ${number}`}
                isPlaced={!above}
                lastButton={resolveButton}
              />
            </MessageView>
          )}
          {!hasAnswer && !ask.isReadOnly && (
            <div class="thread-buttons thread-foot">
              {!draft && (
                <button class="answer-thread" title="Answer (Alt+M)" onClick={() => boxes.open(answer)}>
                  Answer
                </button>
              )}
              {!draft && <button onClick={() => act(sendAgain(thread))}>Send again</button>}
              {sendsAgain && (
                <>
                  <span class="thread-tag">Will be sent again</span>
                  <button class="quiet link" onClick={() => boxes.open(answer)}>
                    Edit
                  </button>
                  {/* The thread still has these words, so they need no place in Unsent. */}
                  <button class="quiet link" onClick={() => act(writeComment(answerTo(thread, {}), ""))}>
                    Undo
                  </button>
                </>
              )}
              {resolveButton}
            </div>
          )}
        </>
      )}
    </article>
  );
}

/** Each key typed in a comment draws the document again. A thread is drawn again only if it has changed itself. */
export function ThreadView({ commenting, thread }: Props): VNode {
  return useMemo(
    () => <Card commenting={commenting} thread={thread} />,
    [commenting.review, thread.draft, thread.resolved],
  );
}
