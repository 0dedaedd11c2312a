// Showing the unchanged lines around a hunk, in a repository's changes.
import type { VNode } from "preact";
import type { DiffFile, DiffRow } from "../../shared/review/diff.ts";
import { MOVE_KEYS } from "../../shared/review/moves.ts";
import { EXPAND_LINES, type Expansion } from "../../shared/review/repository/view.ts";
import { count } from "../../shared/text/text.ts";
import { Icon } from "./labels.tsx";
import { focusFiles, topRow } from "./scrolling.ts";
import type { DiffState } from "./state.ts";

interface Props {
  diff: DiffState;
  file: DiffFile;
}

/** The buttons in the row of a hunk that has hidden lines above it. */
export function Expanders({ diff, file, hunk }: Props & { hunk: DiffRow }): VNode {
  const { first = 1, last = 0 } = hunk.hidden ?? {};
  const amount = last - first + 1;
  const isLong = amount > EXPAND_LINES;

  function expand(event: MouseEvent, how: Expansion): void {
    // While the user picks a passage, a click on a row would start a comment.
    event.stopPropagation();
    focusFiles(diff);
    diff.view?.expand(file, hunk, how);
  }

  function stepButton(how: "up" | "down", label: string): VNode {
    return (
      <button class="quiet" aria-label={label} title={label} onClick={(event) => expand(event, how)}>
        <Icon name={how === "up" ? "expand-up" : "expand-down"} />
      </button>
    );
  }

  return (
    <div class="diff-expanders" data-extra>
      {isLong && hunk !== file.rows[0] && stepButton("down", `Show ${EXPAND_LINES} lines after line ${first - 1}`)}
      {isLong && hunk !== file.rows.at(-1) && stepButton("up", `Show ${EXPAND_LINES} lines before line ${last + 1}`)}
      <button class="quiet" onClick={(event) => expand(event, "all")}>
        <Icon name="expand" />
        Show {isLong ? `all ${amount} lines` : count(amount, "line")}
      </button>
    </div>
  );
}

/** Shows more lines above and below the hunk that has the picked row, or else the one at the top of the screen. */
function expandAround({ diff, file }: Props): void {
  const row = diff.body.current?.querySelector<HTMLElement>(".diff-row[data-picked]") ?? topRow(diff);
  const hunks = file.rows.filter(({ kind }) => kind === "hunk");
  const isInFile = ({ line }: DiffRow): boolean =>
    line <= Number(row?.dataset.line) && row?.closest("[data-current]") !== null;
  const at = Math.max(0, hunks.findLastIndex(isInFile));
  const [above, below] = hunks.slice(at);
  // The row that ends a file heads no hunk, and its lines continue the hunk before it.
  if (above) diff.view?.expand(file, above, above === file.rows.at(-1) ? "down" : "up");
  if (below) diff.view?.expand(file, below, "down");
}

/** The button in a file's header, and the keys for expanding if the user is in this file. */
export function ExpandFile({ diff, file, isCurrent }: Props & { isCurrent: boolean }): VNode {
  const hasHidden = file.rows.some(({ hidden }) => hidden);

  function expandFile(): void {
    focusFiles(diff);
    diff.setFolded(file, false);
    diff.view?.expandFile(file);
  }

  return (
    <>
      <button hidden data-key={isCurrent ? MOVE_KEYS.expand : undefined} onClick={() => expandAround({ diff, file })} />
      <button
        class="quiet"
        hidden={!hasHidden}
        aria-label={`Show all of ${file.path}`}
        title={`Show the whole file (${MOVE_KEYS.expandFile})`}
        data-key={isCurrent ? MOVE_KEYS.expandFile : undefined}
        onClick={expandFile}
      >
        <Icon name="expand" />
      </button>
    </>
  );
}
