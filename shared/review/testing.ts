// Reviews for tests.
import { compareLines } from "./changes/lines.ts";
import { placeAt } from "./pointing.ts";
import { type Documents, type Review, reviewsOf } from "./review.ts";
import type { Comment, Thread } from "./schema.ts";
import { versionOf } from "./version.ts";

/** Its files start at lines 1, 11 and 17. */
export const DIFF = `diff --git a/src/net.ts b/src/net.ts
--- a/src/net.ts
+++ b/src/net.ts
@@ -10,3 +10,5 @@
 open();
-retry(3);
+retry(5);
+wait();
 close();
+log();
diff --git a/package-lock.json b/package-lock.json
--- a/package-lock.json
+++ b/package-lock.json
@@ -1 +1 @@
-"left-pad": 1
+"left-pad": 2
diff --git a/Old.png b/new.png
rename from Old.png
rename to new.png
`;

/** A diff that adds these lines to each file, from the line number that comes first. */
export function diffOf(files: Record<string, [start: number, ...added: string[]]>): string {
  return Object.entries(files)
    .map(
      ([path, [start, ...added]]) =>
        `--- a/${path}\n+++ b/${path}\n@@ -${start},0 +${start},${added.length} @@\n+${added.join("\n+")}`,
    )
    .join("\n");
}

/** An ask's documents with one file, or with a context if `file` is empty. With `earlier`, it is in a later round. */
export function documentsWith(file: string, text: string, earlier?: string, threads: Thread[] = []): Documents {
  const documents = file ? { file, fileText: text } : { context: text };
  if (earlier === undefined) return documents;
  const source = file ? "file" : "context";
  const linesOf = (saved: string): string[] => versionOf({ source, name: file }, saved).text.split("\n");
  const hunks = compareLines(linesOf(earlier), linesOf(text));
  return { ...documents, rounds: [{ source, earlierText: earlier === text ? "" : earlier, hunks, threads }] };
}

export function reviewOf(...given: Parameters<typeof documentsWith>): Review {
  return reviewsOf(documentsWith(...given))[0] as Review;
}

/** A comment on a line of a plain file. */
export function commentAt(line: number, more: Partial<Comment> = {}): Comment {
  return { source: "file", line, quote: `quote ${line}`, text: `On line ${line}`, ...more };
}

/** A comment on a line of the review's view. */
export function commentIn(review: Review, line: number): Comment {
  return { ...placeAt(review, { from: line }), text: `On line ${line}` };
}

/** A thread of one comment. Its number is the comment's line. */
export function threadOf({ text, ...place }: Comment, changed = false): Thread {
  const { line = 1 } = place;
  const messages: Thread["messages"] = [{ by: "user", text, ask: "first" }];
  return { id: `cthread${line}`, number: line, place, quote: `old quote ${line}`, changed, messages };
}
