// What stands above a document because it has no passage in it.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Reply } from "../../../shared/review/schema.ts";
import { describeEarlierReview, describeLooseReply, type ShownThread } from "../../../shared/review/threads/shown.ts";
import { RichText } from "../../markdown/rich-text.tsx";
import type { Commenting } from "./draft.tsx";
import { MessageView, ThreadView } from "./thread.tsx";

/** The agent's replies that name no thread of this ask. */
export function LooseReplies({ replies }: { replies: Reply[] }): VNode {
  return (
    <div class="thread loose-replies">
      {replies.map((reply, index) => (
        <MessageView key={index} by="agent" heading={describeLooseReply(reply)}>
          <RichText text={reply.text} />
        </MessageView>
      ))}
    </div>
  );
}

export function ThreadsAbove({ commenting, threads }: { commenting: Commenting; threads: ShownThread[] }): VNode {
  const earlier = threads.filter(({ above }) => above === "earlierReview");
  const notFound = threads.filter(({ above }) => above === "notFound");
  // A new reply or a drafted answer must not be hidden.
  const [startsOpen] = useState(() => earlier.some(({ folded }) => !folded));
  const view = (thread: ShownThread): VNode => <ThreadView key={thread.id} commenting={commenting} thread={thread} />;
  return (
    <>
      {earlier.length > 0 && (
        <details class="earlier-review" open={startsOpen}>
          <summary>{describeEarlierReview(threads)}</summary>
          {earlier.map(view)}
        </details>
      )}
      {notFound.map(view)}
    </>
  );
}
