import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { titleOf } from "../../shared/question.ts";
import type { Controller } from "../../shared/steps/controller.ts";
import { shorten } from "../../shared/text.ts";

const STATE_WORDS = { open: "", answered: "answered", skipped: "skipped", delegated: "left to the agent" } as const;

/** The list is one Tab stop, however long; these keys move within it. */
function roam(event: KeyboardEvent): void {
  const buttons = [...(event.currentTarget as Element).querySelectorAll("button")];
  const at = buttons.indexOf(event.target as HTMLButtonElement);
  const moves: Record<string, number> = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: buttons.length - 1 };
  const next = buttons[moves[event.key] ?? -1];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

export function StepList({ controller }: { controller: Controller }): VNode {
  const { questions, drafts, review, step } = controller.steps;
  const list = useRef<HTMLOListElement>(null);
  const states = drafts.map((draft) => draft.state);

  useLayoutEffect(() => {
    const [box, item] = [list.current, list.current?.children[step] as HTMLElement | undefined];
    if (box && item && questions.length > 6)
      box.scrollTop = item.offsetTop - (box.clientHeight - item.offsetHeight) / 2;
  }, [step]);

  // Typing changes neither, so 200 steps cost a key nothing.
  return useMemo(() => {
    const names = questions.map((question) => shorten(question.header ?? titleOf(question).replaceAll("`", ""), 24));
    return (
      <nav class="steps" aria-label="Questions">
        <ol ref={list} onKeyDown={roam}>
          {[...names, ...(review ? ["Review"] : [])].map((name, index) => {
            const state = states[index] ?? "open";
            const number = index < questions.length ? index + 1 : "";
            return (
              <li key={index}>
                <button
                  type="button"
                  class={state}
                  title={name}
                  aria-label={[`${number} ${name}`.trim(), STATE_WORDS[state]].filter(Boolean).join(", ")}
                  aria-current={index === step ? "step" : undefined}
                  tabIndex={index === step ? 0 : -1}
                  onClick={() => controller.dispatch({ type: "go", step: index })}
                >
                  {number && <span class="dot" data-number={number} />}
                  <bdi class={number ? "name" : undefined}>{name}</bdi>
                </button>
              </li>
            );
          })}
        </ol>
      </nav>
    );
  }, [step, states.join()]);
}
