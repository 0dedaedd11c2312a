import { useComputed } from "@preact/signals";
import type { ButtonHTMLAttributes, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { plainTitle } from "../../shared/markdown/title.ts";
import { titleOf } from "../../shared/question.ts";
import type { Draft } from "../../shared/schema.ts";
import { shorten } from "../../shared/text.ts";
import type { PageAsk } from "../asks/page-ask.ts";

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

export function StepList({ ask }: { ask: PageAsk }): VNode {
  const list = useRef<HTMLOListElement>(null);
  // Typing changes neither, so 200 steps cost a key nothing.
  const step = useComputed(() => ask.steps.step).value;
  const states = useComputed(() => ask.steps.drafts.map((draft) => draft.state).join()).value.split(
    ",",
  ) as Draft["state"][];
  const { questions, review } = ask.snapshot;

  useLayoutEffect(() => {
    const [box, item] = [list.current, list.current?.querySelector<HTMLElement>("[aria-current]")];
    if (box && item && questions.length > 6)
      box.scrollTop = item.offsetTop - (box.clientHeight - item.offsetHeight) / 2;
  }, [step]);

  const common = (index: number): ButtonHTMLAttributes<HTMLButtonElement> => ({
    "aria-current": index === step ? "step" : undefined,
    tabIndex: index === step ? 0 : -1,
    onClick: () => ask.dispatch({ type: "go", step: index }),
  });
  return (
    <nav class={questions.length > 12 ? "steps many" : "steps"} aria-label="Questions" onKeyDown={roam}>
      <ol ref={list}>
        {questions.map((question, index) => {
          const name = shorten(question.header ?? plainTitle(titleOf(question)), 24);
          const state = states[index] ?? "open";
          const label = [`${index + 1} ${name}`, STATE_WORDS[state]].filter(Boolean).join(", ");
          return (
            <li key={index}>
              <button type="button" class={state} title={name} aria-label={label} {...common(index)}>
                <span class="dot" data-number={index + 1} />
                <bdi class="name">{name}</bdi>
              </button>
            </li>
          );
        })}
      </ol>
      {review && (
        <button type="button" {...common(questions.length)}>
          Review
        </button>
      )}
    </nav>
  );
}
