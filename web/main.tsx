import "./styles/index.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { tab } from "./asks/this-tab.ts";
import { App } from "./frame/app.tsx";
import { watchForNews } from "./frame/attention.ts";
import { ignoreSecondClicks } from "./input/clicks.ts";
import { keepLateTyping } from "./input/late-typing.ts";

// The history entry holds what outlasts a reload.
const pages = [...(history.state?.pages ?? []), tab.connection.page];
tab.news.value = history.state?.news;
effect(() => {
  const shown = tab.shown.value;
  const place = shown && { agent: shown.agent, shown: shown.snapshot.id };
  history.replaceState({ ...history.state, ...place, news: tab.news.value, pages }, "");
});

// A link to another server on the same port differs only in its fragment, which does not load a page.
addEventListener("hashchange", () => location.reload());
// Back from sleep or another tab, where timers ran slowly.
addEventListener("online", tab.connection.retry);
document.addEventListener("visibilitychange", () => document.hidden || tab.connection.retry());
addEventListener("pagehide", () => {
  for (const ask of tab.asks.value) ask.dropped();
});
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if ((key.length === 1 || key === "Backspace") && !ctrlKey && !metaKey) tab.screen.typedAt = performance.now();
});
// Edge and Chrome do not put a tab to sleep while it holds a lock. A sleeping tab would miss the next ask.
navigator.locks?.request("pi-ask-web", { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
ignoreSecondClicks();
keepLateTyping(tab);
watchForNews();

render(<App />, document.getElementById("app") ?? document.body);
