// The API exports these types, so this file may import no type that needs a library.

/** The changed file that a comment is on, and that side's lines. A comment on the whole file has no `side`. */
export interface InDiff {
  path: string;
  side?: "old" | "new";
  line?: number;
  lastLine?: number;
  /** It is on the file's text in the index. */
  staged?: true;
  /** Where a patch changes the file several times: which time this is, from 1, and the commit if the patch names it. */
  occurrence?: number;
  commit?: string;
}

/** One of the `comments` in a result's `details`. That format is public. */
export interface ReportedComment {
  /** The number of its thread, which a reply names. Results of 0.3 have none. */
  id?: number;
  source: "context" | "file" | "changes";
  /**
   * Lines of that document, also if it is a patch. A repository's changes have no patch, so there they are those of
   * `inDiff`, or line 1 for a whole file. `lastLine` is absent if the passage is on one line.
   */
  line: number;
  lastLine?: number;
  inDiff?: InDiff;
  /** The quote is text that an earlier round had. `line` is then where it stood, and `inDiff` is as it was. */
  gone?: true;
  quote: string;
  /** Quotes the rest of the user's range: removed lines if the comment is on the new side, and else unchanged ones. */
  alsoSelected?: string;
  text: string;
  /** A suggestion: the text that should replace those whole lines. */
  replacement?: string;
}
