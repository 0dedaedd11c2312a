// The history entry holds what outlasts a reload. An earlier ask has an entry of its own, so that Back closes it.
import { effect } from "@preact/signals";
import { tab } from "../asks/this-tab.ts";

function followHistory(): void {
  if (history.state?.opened) tab.openEarlier(history.state.opened);
  else if (tab.opened.peek()) tab.closeEarlier();
}

export function keepPlaceInHistory(): void {
  tab.news.value = history.state?.news;
  followHistory();
  addEventListener("popstate", followHistory);
  effect(() => {
    const shown = tab.shown.value;
    const { agent, id } = tab.opened.value ?? {};
    const opened = id ? { agent, id } : undefined;
    const place = shown && { agent: shown.agent, shown: shown.snapshot.id };
    const state = { ...history.state, ...place, news: tab.news.value, opened };
    // The entry that was added for one earlier ask serves for the next, so the history grows by one entry at most.
    if (opened && !state.isAdded) history.pushState({ ...state, isAdded: true }, "");
    else history.replaceState(state, "");
  });
}
