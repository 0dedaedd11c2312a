import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isChosen } from "../../shared/ask/draft.ts";
import { isLongList } from "../../shared/ask/question.ts";
import { digitRows, visibleRows } from "../../shared/steps/rows.ts";
import { current, isDeliberate } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { Key } from "../controls/key.tsx";
import { takeFocus } from "../input/focus.ts";
import { FieldBox } from "./field-box.tsx";
import { Filter } from "./filter.tsx";
import { OptionText, optionKeys } from "./options.tsx";
import type { View } from "./view.ts";

const MOVES = [
  { by: -1, word: "up", path: "M4 10l4-4 4 4" },
  { by: 1, word: "down", path: "M4 6l4 4 4-4" },
];

function Icon({ path }: { path: string }): VNode {
  return (
    <svg viewBox="0 0 16 16" aria-hidden="true">
      <path d={path} />
    </svg>
  );
}

/** Keeps a row at the place under the pointer until it is let go. Unlike drag and drop, this works by touch. */
function drag(ask: PageAsk, row: number, list: Element, done: () => void): void {
  const dragging = new AbortController();
  const { signal } = dragging;
  const { step } = ask.steps;
  function follow({ clientY }: PointerEvent): void {
    if (ask.steps.step !== step) return;
    const { selected } = current(ask.steps).draft;
    const others = [...list.querySelectorAll(`.chosen:not([data-row="${row}"])`)];
    const boxes = others.map((other) => other.getBoundingClientRect());
    const to = boxes.filter(({ top, height }) => top + height / 2 < clientY).length;
    if (to !== selected.indexOf(row)) ask.dispatch({ type: "place", row, to });
  }
  addEventListener("pointermove", follow, { signal });
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => dragging.abort(), { signal });
  signal.addEventListener("abort", done);
}

function Ranking({ ask }: { ask: PageAsk }): VNode {
  const { steps, dispatch } = ask;
  const { question, draft } = current(steps);
  const { selected } = draft;
  const list = useRef<HTMLDivElement>(null);
  const [dragged, setDragged] = useState<number>();
  const rows = visibleRows(question, draft, steps.filter);
  const tabStop = rows.find((row) => row === steps.cursor) ?? rows[0];

  // An element loses the focus when it is moved.
  const focused = document.activeElement;
  useLayoutEffect(() => {
    if (focused instanceof HTMLElement && list.current?.contains(focused) && document.activeElement === document.body)
      takeFocus(focused, true);
  });

  const highlighted = question.options[steps.cursor ?? -1];
  const highlightedPlace = selected.indexOf(steps.cursor ?? -1) + 1;
  return (
    <div class="choices">
      {isLongList(question) && <Filter ask={ask} />}
      <div
        ref={list}
        class={`options ranking card${isLongList(question) ? " long" : ""}${dragged === undefined ? "" : " dragging"}`}
      >
        {rows.map((row) => {
          const option = question.options[row] ?? { label: "Other" };
          const place = selected.indexOf(row);
          const chosen = isChosen(question, draft, row);
          const state = `${place >= 0 ? " chosen" : ""}${row === dragged ? " dragged" : ""}`;
          return (
            <div key={row} class={`option${state}`} data-row={row}>
              <label>
                <input
                  id={`row-${row}`}
                  type="checkbox"
                  checked={chosen}
                  tabIndex={row === tabStop ? 0 : -1}
                  aria-labelledby={`name-${row} place-${row}`}
                  aria-describedby={option.description && `about-${row}`}
                  onClick={(event) => (ask.locked ? event.preventDefault() : dispatch({ type: "pick", row }))}
                  onFocus={() => dispatch({ type: "highlight", row })}
                />
                <span id={`place-${row}`} class="place">
                  {place >= 0 ? place + 1 : chosen && "✓"}
                </span>
                <OptionText option={option} row={row} />
              </label>
              {place >= 0 && (
                <span class="moves">
                  {MOVES.map(({ by, word, path }) => (
                    <button
                      key={word}
                      class="quiet"
                      tabIndex={row === tabStop ? 0 : -1}
                      aria-label={`Move ${option.label} ${word}`}
                      aria-disabled={selected[place + by] === undefined}
                      onClick={() => dispatch({ type: "place", row, to: place + by })}
                    >
                      <Icon path={path} />
                    </button>
                  ))}
                  <span
                    class="grip"
                    title="Drag to move"
                    onPointerDown={(event) => {
                      if (event.button !== 0 || !list.current) return;
                      event.preventDefault();
                      setDragged(row);
                      drag(ask, row, list.current, () => setDragged(undefined));
                    }}
                  >
                    <Icon path="M3 6h10M3 10h10" />
                  </span>
                </span>
              )}
              {digitRows(question).includes(row) && <Key name={row + 1} />}
            </div>
          );
        })}
        {(draft.other || steps.field === "text") && (
          <div class="other">
            <FieldBox ask={ask} field="text" label="Your own answer" placeholder={question.placeholder} />
          </div>
        )}
      </div>
      <p class="spoken" aria-live="polite">
        {highlighted &&
          `${highlighted.label}: ${highlightedPlace ? `place ${highlightedPlace} of ${selected.length}` : "not ranked"}`}
      </p>
    </div>
  );
}

export const rank: View = {
  Answer: Ranking,
  guide: "Pick some or all, in order.",
  keys(steps) {
    const restarts = current(steps).draft.selected.length > 0 && !isDeliberate(steps);
    const keys = optionKeys(steps, restarts ? "Digits start a new order." : "Digits rank.");
    return steps.field ? keys : `${keys} Shift+↑ ↓ moves an option.`;
  },
};
