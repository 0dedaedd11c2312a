import type { VNode } from "preact";
import { matchingRows } from "../../shared/steps/rows.ts";
import { current } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { dirOf } from "../controls/words.tsx";
import { Label } from "../markdown/rich-text.tsx";

/** The search box of a long list, and what is chosen in it. */
export function Filter({ ask }: { ask: PageAsk }): VNode {
  const { steps, dispatch } = ask;
  const { question, draft } = current(steps);
  const chosen = draft.selected
    .slice(0, 30)
    .map((row) => question.options[row]?.label)
    .join(", ");
  return (
    <div class="filter">
      <input
        id="filter"
        type="search"
        dir={dirOf(steps.filter)}
        aria-label="Filter the options"
        placeholder="Type to filter"
        autocomplete="off"
        value={steps.filter}
        onInput={({ currentTarget, timeStamp }) =>
          dispatch({ type: "edit", field: "filter", text: currentTarget.value, at: timeStamp })
        }
        onFocus={() => dispatch({ type: "focus", field: "filter" })}
      />
      <span class="aside" aria-live="polite">
        {`${matchingRows(question, steps.filter).length} of ${question.options.length}`}
      </span>
      <p class="aside">
        {draft.selected.length > 1
          ? `${draft.selected.length} chosen: `
          : draft.selected.length > 0
            ? "Chosen: "
            : "Nothing chosen"}
        <bdi dir={dirOf(chosen)}>
          <Label text={chosen} />
        </bdi>
      </p>
    </div>
  );
}
