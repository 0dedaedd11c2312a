import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { isChosen } from "../../shared/ask/draft.ts";
import { choicesOf, kindOf } from "../../shared/kinds/index.ts";
import { current } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { Modal } from "../controls/modal.tsx";
import { dirOf } from "../controls/words.tsx";
import { Name } from "../kinds/options.tsx";
import { Label, RichText } from "../markdown/rich-text.tsx";

function Compare({ ask, onClose }: { ask: PageAsk; onClose: () => void }): VNode {
  const { question, draft } = current(ask.steps);
  const multiple = kindOf(question).input === "several";
  function choose(row: number): void {
    ask.dispatch({ type: "pick", row });
    if (multiple) return;
    onClose();
    // Move the focus off the Compare button, so that Enter goes on to the next question.
    requestAnimationFrame(() => document.getElementById(`row-${row}`)?.focus());
  }
  return (
    <Modal title="Compare" wide onClose={onClose}>
      <div class="compare">
        {choicesOf(question).map((option, row) => {
          const chosen = isChosen(question, draft, row);
          return (
            <article key={row} class={chosen ? "chosen" : undefined}>
              <h3 dir={dirOf(option.label)}>
                <Name option={option} />
              </h3>
              <div class="aside">
                <RichText text={option.description} />
              </div>
              {option.preview ? <RichText text={option.preview} preview /> : <p class="aside">No preview.</p>}
              <button
                class="choose"
                aria-label={`Choose ${option.label}`}
                aria-pressed={chosen}
                onClick={() => choose(row)}
              >
                {chosen && "✓ "}Choose
              </button>
            </article>
          );
        })}
      </div>
    </Modal>
  );
}

/** Scrolls the preview into view, but only so far that its option stays in view too. */
function reveal(card: Element, row: number): void {
  card.scrollIntoView({ block: "nearest" });
  document.getElementById(`row-${row}`)?.closest(".option")?.scrollIntoView({ block: "nearest" });
}

/** The highlighted option's preview. Until one is highlighted, the first there is: showing it chooses nothing. */
export function Preview({ ask }: { ask: PageAsk }): VNode {
  const [comparing, setComparing] = useState(false);
  const choices = choicesOf(current(ask.steps).question);
  const withPreview = choices.filter((option) => option.preview);
  const card = useRef<HTMLElement>(null);
  const { cursor } = ask.steps;
  // A preview below the list needs scrolling. Wait a frame, so that the option itself is scrolled into view first.
  useEffect(() => {
    if (cursor !== null && card.current && getComputedStyle(card.current).position !== "sticky")
      reveal(card.current, cursor);
  }, [cursor]);
  const option = ask.steps.cursor === null ? withPreview[0] : choices[ask.steps.cursor];
  return (
    <section ref={card} class="preview" aria-label="Preview">
      <div class="caption">
        <span>
          Preview{option && ": "}
          <bdi dir={dirOf(option?.label ?? "")}>{option && <Label text={option.label} />}</bdi>
        </span>
        {withPreview.length > 1 && <button onClick={() => setComparing(true)}>Compare</button>}
      </div>
      {option?.preview ? <RichText text={option.preview} preview /> : <p class="aside">This option has no preview.</p>}
      {comparing && <Compare ask={ask} onClose={() => setComparing(false)} />}
    </section>
  );
}
