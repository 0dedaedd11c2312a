// A small diff for the tests of this folder.
import { type Document, documentsOf } from "../ask/documents.ts";
import type { Comment } from "../ask/schema.ts";
import { compareLines } from "../diff/lines.ts";
import type { EarlierComment } from "../diff/round.ts";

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

/** With `earlierText`, the document is in a later round. */
export function documentOf(fileText: string, earlierText?: string, comments: EarlierComment[] = []): Document {
  const hunks = compareLines((earlierText ?? fileText).split("\n"), fileText.split("\n"));
  const rounds = earlierText === undefined ? [] : [{ source: "file" as const, earlierText, hunks, comments }];
  return documentsOf({ file: "change.txt", fileText, rounds })[0] as Document;
}

export function commentAt(line: number, more: Partial<Comment> = {}): Comment {
  return { source: "file", line, quote: `quote ${line}`, text: `On line ${line}`, ...more };
}

export function earlierAt(line: number, changed = false): EarlierComment {
  return { comment: commentAt(line), quote: `old quote ${line}`, changed };
}
