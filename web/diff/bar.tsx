// A diff's part of the document's bar: the tree's switch, the progress, the next file, find, and how the diff is shown.
import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import type { DiffFile } from "../../shared/review/diff.ts";
import { MOVE_KEYS } from "../../shared/review/moves.ts";
import type { ViewOptions } from "../../shared/review/repository/view.ts";
import { count } from "../../shared/text/text.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { Switch } from "../controls/switch.tsx";
import { Find } from "./find.tsx";
import { Counts, Icon } from "./labels.tsx";
import { keepingPlace, usePosition } from "./position.ts";
import { drawnSections, focusFiles, goBy, lineOfElement } from "./scrolling.ts";
import type { DiffState } from "./state.ts";
import { useDrawing } from "./use-drawing.ts";

/** A file's staged text is not another file, and its lines would be counted twice. */
function countedFiles({ files }: DiffState): DiffFile[] {
  return files.value.filter(({ entry }) => !entry?.isStagedText);
}

export function TreeButton({ diff }: { diff: DiffState }): VNode {
  const isShown = diff.tree.value !== "hidden";
  const files = useComputed(() => countedFiles(diff).length).value;
  function toggle(): void {
    void keepingPlace(diff, () => {
      diff.wantsTree.value = !isShown;
    });
  }
  return (
    <button
      class="quiet diff-files"
      aria-label={count(files, "file")}
      aria-expanded={isShown}
      title="Show or hide the files"
      onClick={toggle}
    >
      <Icon name="tree" />
      <span>
        {files.toLocaleString("en")} <span class="diff-word">{files === 1 ? "file" : "files"}</span>
      </span>
    </button>
  );
}

function switchView(diff: DiffState, options: Partial<ViewOptions>): void {
  focusFiles(diff);
  const lines = new Set(drawnSections(diff).map(lineOfElement));
  const drawn = diff.files.peek().filter(({ line }) => lines.has(line));
  void keepingPlace(diff, () => diff.view?.switchTo(options, drawn));
}

/** For a later round of a repository's changes. */
export function SinceSwitch({ diff }: { diff: DiffState }): VNode {
  return (
    <Switch
      names={["All changes", "Since my last review"]}
      value={diff.options.value.since}
      shortcut={MOVE_KEYS.since}
      onChange={(since) => switchView(diff, { since })}
    />
  );
}

function Progress({ diff }: { diff: DiffState }): VNode {
  const files = countedFiles(diff);
  const viewed = files.filter(({ line }) => diff.viewed.value.has(line)).length;
  const total = (kind: "added" | "removed"): number => files.reduce((sum, file) => sum + file[kind], 0);
  // Git has not counted the lines that changed since the last review, so they are known only once a file is loaded.
  const isCounted = !files.some(({ pending, isSinceReview }) => pending && isSinceReview);
  return (
    <>
      {isCounted && <Counts added={total("added")} removed={total("removed")} />}
      <span class="diff-progress" hidden={files.length === 0}>
        <progress aria-hidden="true" max={files.length} value={viewed} />
        <span>
          {viewed.toLocaleString("en")} / {files.length.toLocaleString("en")} <span class="diff-word">viewed</span>
        </span>
      </span>
    </>
  );
}

export function DiffTools({ diff, ask }: { diff: DiffState; ask: PageAsk }): VNode {
  usePosition(diff, ask);
  useDrawing(diff);
  const hasSeveral = useComputed(() => diff.files.value.length > 1).value;
  const { hidesWhitespace } = diff.options.value;

  function setSideBySide(wanted: boolean): void {
    focusFiles(diff);
    void keepingPlace(diff, () => diff.setSideBySide(wanted));
  }

  return (
    <span class="diff-tools">
      <Progress diff={diff} />
      <span class="diff-buttons">
        <span class="diff-steps" hidden={!hasSeveral}>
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
        <Find diff={diff} />
        {diff.view && (
          <button
            class="quiet diff-whitespace"
            aria-label="Hide whitespace"
            aria-pressed={hidesWhitespace}
            title="Hide changes of whitespace"
            onClick={() => switchView(diff, { hidesWhitespace: !hidesWhitespace })}
          >
            <Icon name="whitespace" />
            <span>Hide whitespace</span>
          </button>
        )}
      </span>
      <Switch
        names={["Unified", "Side by side"]}
        icons={[<Icon key="one" name="unified" />, <Icon key="two" name="side-by-side" />]}
        value={diff.sideBySide.value}
        shortcut="s"
        onChange={setSideBySide}
      />
    </span>
  );
}
