// Loads the texts of the files in an ask's changes, from its agent or, if that has gone, from the store.
import type { PageMessage } from "../../shared/protocol/page-messages.ts";
import { randomId } from "../../shared/protocol/proof.ts";
import type { LoadedText, LoadTexts } from "../../shared/review/repository/repository.ts";

export interface TextLoader {
  /** While the tab is offline, it waits. */
  load: LoadTexts;
  arrived(request: string, texts: LoadedText[]): void;
  /** Repeats the requests that have had no answer, after a reconnect or when the agent has gone. */
  resend(): void;
}

export function createTextLoader(ask: string, post: (message: PageMessage) => boolean): TextLoader {
  const waiting = new Map<string, { ids: string[]; resolve(texts: LoadedText[]): void }>();
  return {
    load: (ids) =>
      new Promise((resolve) => {
        const request = randomId();
        waiting.set(request, { ids, resolve });
        post({ type: "texts", ask, request, ids });
      }),
    arrived(request, texts) {
      waiting.get(request)?.resolve(texts);
      waiting.delete(request);
    },
    resend() {
      for (const [request, { ids }] of waiting) post({ type: "texts", ask, request, ids });
    },
  };
}
