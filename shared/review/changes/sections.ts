import type { Root } from "mdast";
import type { Stretch } from "../file.ts";
import type { Hunk } from "./lines.ts";

/** `plain`: the new text is past what could be formatted there. */
type Section = Stretch & { plain: boolean };

/** A text's earlier version is parsed only where it differs: from one untouched top-level block to the next. */
export function changedSections(root: Root, hunks: Hunk[], oldLines: string[]): Section[] {
  const sections: Section[] = [];
  let from = 1;
  let at = 0;
  let plain = false;
  let differs = false;
  function close(to: number): void {
    if (differs) sections.push({ line: from, text: oldLines.slice(from - 1, to - 1).join("\n"), plain });
    from = to;
    differs = false;
  }
  for (const node of root.children) {
    const line = node.data?.line ?? 1;
    for (; (hunks[at]?.next[1] ?? Number.POSITIVE_INFINITY) <= line; at++) differs = true;
    const { old, next } = hunks[at - 1] ?? { old: [1, 1], next: [1, 1] };
    // A block that starts right after a hunk may have lost its first lines.
    if ((hunks[at]?.next[0] ?? Number.POSITIVE_INFINITY) > line && next[1] < line) {
      close(line - next[1] + old[1]);
      plain = false;
    }
    plain ||= node.type === "code" && node.data?.plain === true;
  }
  differs ||= at < hunks.length;
  close(oldLines.length + 1);
  return sections;
}
