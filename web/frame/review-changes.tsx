// Starts a review of a listed agent's changes.
import type { VNode } from "preact";
import { sessionOf } from "../../shared/protocol/session.ts";
import { tab } from "../asks/this-tab.ts";

/** A running process of this agent's session that can start the review, if there is one. */
function reviewerFor(agent: string): string | undefined {
  return tab.running.value.find((id) => sessionOf(id) === sessionOf(agent) && tab.agents.value[id]?.canReview);
}

export function ReviewChanges({ agent }: { agent: string }): VNode | null {
  const reviewer = reviewerFor(agent);
  if (!reviewer || !tab.listsAll.value) return null;
  const { last, start } = tab.reviewRequests;
  const request = last.value?.agent === reviewer ? last.value : undefined;
  const isOffline = tab.connection.state.value !== "online";
  return (
    <>
      <button class="quiet" disabled={isOffline} onClick={() => start(reviewer, "uncommitted")}>
        Review changes
      </button>
      {request?.error && request.changes === "uncommitted" && (
        <button class="quiet" disabled={isOffline} onClick={() => start(reviewer, "branch")}>
          Review the branch
        </button>
      )}
      <p class="aside" role="status">
        {request && (request.error ?? "Opening your review…")}
      </p>
    </>
  );
}
