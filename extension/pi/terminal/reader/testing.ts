// For tests: the reader's keys, and documents to open in it.
import { createHash } from "node:crypto";
import type { Ask } from "../../../../shared/ask/ask.ts";
import { describePlace } from "../../../../shared/review/report.ts";
import type { Content, Entry, Repository } from "../../../../shared/review/repository/repository.ts";
import { type Documents, reviewsOf } from "../../../../shared/review/review.ts";
import type { Message, Place, SavedRound, Thread } from "../../../../shared/review/schema.ts";
import { documentsWith, DIFF as SAMPLE_DIFF } from "../../../../shared/review/testing.ts";
import { type Added, type Opened, open } from "../wizard/testing.ts";

export const ENTER = "\r";
export const ESC = "\x1b";
export const UP = "\x1b[A";
export const DOWN = "\x1b[B";
export const RIGHT = "\x1b[C";
export const LEFT = "\x1b[D";
export const PICK = "\x1bc";
export const READ = "\x1bv";
export const SHIFT_DOWN = "\x1b[1;2B";
export const HOME = "\x1b[H";
export const END = "\x1b[F";
export const APPROVE = { question: "Approve?", options: ["Approve", "Revise"] };

export const PLAN = `# Plan

Keep the logs
for 30 days.

- one
- two

\`\`\`mermaid
flowchart TD
  a --> b
\`\`\`

| Step | Who |
|---|---|
| Copy | Ann |
| Drop | Bob |

\`\`\`ts
retry(3);
done();
\`\`\`
`;
export const REVISED = PLAN.replace("30 days", "7 days")
  .replace("- two\n", "- two\n- a third step\n")
  .replace("| Drop | Bob |\n", "")
  .replace("retry(3)", "retry(5)")
  .replace("a --> b", "a --> c");

/** The shared sample, with a tab, wide characters and a deleted file. */
export const DIFF = `${SAMPLE_DIFF.replace("wait()", '\tlog("日本語")')}diff --git a/src/south.ts b/src/south.ts
deleted file mode 100644
--- a/src/south.ts
+++ /dev/null
@@ -1 +0,0 @@
-check();
`;

/** `said` alternates between the user and the agent. */
export function thread(number: number, place: Partial<Place>, said: string[], more: Partial<Thread> = {}): Thread {
  const { source = "file", quote = "" } = place;
  const messages = said.map((text, at): Message => ({ by: at % 2 ? "agent" : "user", text, ask: "first" }));
  return {
    id: `cthread${number}`,
    number,
    place: { ...place, source, quote },
    quote,
    changed: false,
    messages,
    ...more,
  };
}

/** Both are on `REVISED`. */
export const THREADS = [
  thread(1, { line: 4, quote: "for 30 days." }, ["Too long", "Now 7."], { changed: true, hasNewReply: true }),
  thread(2, { line: 6, quote: "- one" }, ["Which one?"]),
];

export function documents(file: string, text: string, earlier?: string, more: Partial<SavedRound> = {}): Documents {
  const given = documentsWith(file, text, earlier);
  return { ...given, rounds: given.rounds?.map((round) => ({ ...round, ...more })) };
}

/** Each file by its path. A side that is undefined does not exist. */
type Files = Record<string, [old: string | undefined, next: string | undefined, more?: Partial<Entry>]>;

/** A review of uncommitted changes. With `earlier`, it is in a later round. */
export function changes(files: Files, earlier?: Files, threads: Thread[] = []): Added {
  const texts = new Map<string, Buffer>();

  function contentOf(text: string | undefined): Content | undefined {
    if (text === undefined) return undefined;
    const id = createHash("sha1").update(text).digest("hex");
    texts.set(id, Buffer.from(text));
    return { id, mode: "100644", size: text.length };
  }

  function repositoryOf(own: Files): Repository {
    const entries = Object.entries(own).map(([path, [old, next, more]]): Entry => {
      return { path, old: contentOf(old), next: contentOf(next), added: 1, removed: 1, ...more };
    });
    const summary = `${entries.length} files, uncommitted changes on a1b2c3d`;
    return { base: "a1b2c3d", summary, notes: [], message: "", files: entries };
  }

  const earlierText = earlier && JSON.stringify(repositoryOf(earlier));
  const rounds: SavedRound[] = earlierText ? [{ source: "changes", earlierText, hunks: [], threads }] : [];
  return { changes: "uncommitted", repository: repositoryOf(files), rounds, texts };
}

export const read = (given: Added, rows = 50): Opened => open(APPROVE, rows, true, given);

/** Each drafted comment as `place|quote|text`. */
export function commentsOf(ask: Ask): string[] {
  const [review] = reviewsOf(ask.questionnaire);
  return Object.values(ask.state.comments).map((one) => `${describePlace(one, review)}|${one.quote}|${one.text}`);
}
