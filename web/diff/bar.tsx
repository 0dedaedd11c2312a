// A diff's part of the document's bar: the tree's switch, the progress, the next file and the layout.
import type { VNode } from "preact";
import { MOVE_KEYS } from "../../shared/review/moves.ts";
import { count } from "../../shared/text/text.ts";
import { Counts, Icon } from "./labels.tsx";
import { focusFiles, goBy, keepingPlace, useMeasures } from "./scrolling.ts";
import type { DiffState } from "./state.ts";

export function TreeButton({ diff }: { diff: DiffState }): VNode {
  const isShown = diff.layout.value.tree !== "hidden";
  function toggle(): void {
    keepingPlace(diff, () => {
      diff.wantsTree.value = !isShown;
    });
  }
  return (
    <button class="quiet diff-files" aria-expanded={isShown} title="Show or hide the files" onClick={toggle}>
      <Icon name="tree" />
      {count(diff.files.length, "file")}
    </button>
  );
}

export function DiffTools({ diff }: { diff: DiffState }): VNode {
  const { files, layout, viewed } = diff;
  useMeasures(diff);
  const total = (kind: "added" | "removed"): number => files.reduce((sum, file) => sum + file[kind], 0);

  function layoutButton(name: string, sideBySide: boolean): VNode {
    const pressed = layout.value.sideBySide === sideBySide;
    function choose(): void {
      keepingPlace(diff, () => diff.setSideBySide(sideBySide));
      focusFiles(diff);
    }
    return (
      <button aria-pressed={pressed} data-key={pressed ? undefined : "s"} title={`${name} (s)`} onClick={choose}>
        {name}
      </button>
    );
  }

  return (
    <span class="diff-tools">
      <Counts added={total("added")} removed={total("removed")} />
      <span class="diff-progress">
        <progress aria-hidden="true" max={files.length} value={viewed.value.size} />
        {viewed.value.size} / {files.length} viewed
      </span>
      <span class="diff-steps" hidden={files.length < 2}>
        <button
          class="quiet"
          aria-label="Previous file"
          title={`Previous file (${MOVE_KEYS.previousFile})`}
          data-key={MOVE_KEYS.previousFile}
          onClick={() => goBy(diff, -1)}
        >
          <Icon name="up" />
        </button>
        <button
          class="quiet"
          aria-label="Next file"
          title={`Next file (${MOVE_KEYS.nextFile})`}
          data-key={MOVE_KEYS.nextFile}
          onClick={() => goBy(diff, 1)}
        >
          <Icon name="down" />
        </button>
      </span>
      {layout.value.hasRoom && (
        <span class="diff-layouts">
          {layoutButton("Unified", false)}
          {layoutButton("Side by side", true)}
        </span>
      )}
    </span>
  );
}
