import type { VNode } from "preact";
import type { DiffFile } from "../../shared/diff/model.ts";
import { Counts } from "./labels.tsx";

/** The files that the last round changed and this round does not. */
export function GoneFiles({ files, line: at }: { files: DiffFile[]; line: number }): VNode {
  return (
    <div class="diff-gone" data-extra data-removed-at={at}>
      <span class="diff-tag is-gone">No longer in the diff</span>
      <ul>
        {files.map(({ line, path, added, removed }) => (
          <li key={line}>
            <bdi dir="ltr">{path}</bdi> <Counts added={added} removed={removed} />
          </li>
        ))}
      </ul>
    </div>
  );
}
