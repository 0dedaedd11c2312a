import { useComputed } from "@preact/signals";
import type { ButtonHTMLAttributes, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { plainTitle } from "../../shared/markdown/title.ts";
import { type Stop, stopsOf } from "../../shared/steps/progress.ts";
import { screenAt } from "../../shared/steps/screens.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { Words } from "../controls/words.tsx";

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
  // Typing changes neither of these, so a key does not render a list of 200 steps again.
  const step = useComputed(() => screenAt(ask.steps).first).value;
  const stops: Stop[] = JSON.parse(useComputed(() => JSON.stringify(stopsOf(ask.steps, plainTitle))).value);
  const { questions, hasRecap } = ask.snapshot;

  useLayoutEffect(() => {
    const box = list.current;
    const item = list.current?.querySelector<HTMLElement>("[aria-current]");
    if (box && item && stops.length > 6) box.scrollTop = item.offsetTop - (box.clientHeight - item.offsetHeight) / 2;
  }, [step]);

  const common = (index: number): ButtonHTMLAttributes<HTMLButtonElement> => ({
    "aria-current": index === step ? "step" : undefined,
    tabIndex: index === step ? 0 : -1,
    onClick: () => ask.dispatch({ type: "go", step: index }),
  });
  return (
    <nav class={stops.length > 12 ? "steps many" : "steps"} aria-label="Questions" onKeyDown={roam}>
      <ol ref={list}>
        {stops.map(({ first: index, number, name, state }) => {
          const label = [`${number} ${name}`, STATE_WORDS[state]].filter(Boolean).join(", ");
          return (
            <li key={index}>
              <button class={`quiet ${state}`} title={name} aria-label={label} {...common(index)}>
                {/* Keyed, since WebKit does not redraw `attr()` when only the attribute changes. */}
                <span key={number} class="dot" data-number={number} />
                <Words class="name" text={name} />
              </button>
            </li>
          );
        })}
      </ol>
      {hasRecap && (
        <button class="quiet" {...common(questions.length)}>
          Review
        </button>
      )}
    </nav>
  );
}
