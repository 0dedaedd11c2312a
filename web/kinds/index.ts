import { effect, type ReadonlySignal } from "@preact/signals";
import type { QuestionType } from "../../shared/question.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { lazyModule } from "../view/lazily.ts";
import { multiselect } from "./multiselect.tsx";
import { select } from "./select.tsx";
import { text } from "./text.tsx";
import type { View } from "./view.ts";

const RARE = lazyModule(() => import("./rare.ts"));
export const rareViews = RARE.loaded;

/** A rare view is undefined until it has been fetched. */
export const VIEWS: Record<QuestionType, () => View | undefined> = {
  text: () => text,
  confirm: () => select,
  select: () => select,
  multiselect: () => multiselect,
  rank: () => rareViews.value?.rank,
  secret: () => rareViews.value?.secret,
};

/** Fetches the rare views as soon as an ask needs one at any step, so that it can be answered offline. */
export function fetchViewsFor(asks: ReadonlySignal<PageAsk[]>): void {
  const needs = ({ steps }: PageAsk): boolean =>
    steps.lists.length > 0 || steps.questions.some(({ type }) => !VIEWS[type]());
  effect(() => {
    if (asks.value.some(needs)) void RARE.load();
  });
}
