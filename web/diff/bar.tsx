// A diff's part of the document's bar: the tree's switch, the progress, the next file and the layout.
import type { VNode } from "preact";
import { count } from "../../shared/text/text.ts";
import { Counts, Icon } from "./labels.tsx";
import type { DiffReview } from "./review.ts";
import { focusFiles, goBy, keepingPlace, useMeasures } from "./scrolling.ts";

export function TreeButton({ review }: { review: DiffReview }): VNode {
  const isShown = review.layout.value.tree !== "hidden";
  function toggle(): void {
    keepingPlace(review, () => {
      review.wantsTree.value = !isShown;
    });
  }
  return (
    <button class="quiet diff-files" aria-expanded={isShown} title="Show or hide the files" onClick={toggle}>
      <Icon name="tree" />
      {count(review.files.length, "file")}
    </button>
  );
}

export function DiffTools({ review }: { review: DiffReview }): VNode {
  const { files, layout, viewed } = review;
  useMeasures(review);
  const total = (kind: "added" | "removed"): number => files.reduce((sum, file) => sum + file[kind], 0);

  function layoutButton(name: string, sideBySide: boolean): VNode {
    const pressed = layout.value.sideBySide === sideBySide;
    function choose(): void {
      keepingPlace(review, () => review.setSideBySide(sideBySide));
      focusFiles(review);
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
          title="Previous file (p)"
          data-key="p"
          onClick={() => goBy(review, -1)}
        >
          <Icon name="up" />
        </button>
        <button class="quiet" aria-label="Next file" title="Next file (n)" data-key="n" onClick={() => goBy(review, 1)}>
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
