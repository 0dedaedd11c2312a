import "./styles/index.css";
import { render } from "preact";
import { tab } from "./asks/this-tab.ts";
import { App } from "./frame/app.tsx";
import { watchForNews } from "./frame/attention.ts";
import { keepPlaceInHistory } from "./frame/history.ts";
import { reportActivity } from "./input/activity.ts";
import { ignoreSecondClicks } from "./input/clicks.ts";
import { isInList } from "./input/focus.ts";
import { keepLateTyping } from "./input/late-typing.ts";

keepPlaceInHistory();
// A link to another server on the same port differs only in its fragment, which does not load a page.
addEventListener("hashchange", () => location.reload());
// Back from sleep or another tab, where timers ran slowly.
addEventListener("online", tab.connection.retry);
document.addEventListener("visibilitychange", () => document.hidden || tab.connection.retry());
addEventListener("pagehide", () => {
  for (const ask of tab.asks.value) ask.dropped();
});
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (isInList()) return;
  if ((key.length === 1 || key === "Backspace") && !ctrlKey && !metaKey) tab.screen.typedAt = performance.now();
});
// Edge and Chrome do not put a tab to sleep while it holds a lock. A sleeping tab would miss the next ask.
navigator.locks?.request("pi-ask-web", { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
ignoreSecondClicks();
keepLateTyping(tab);
watchForNews();
reportActivity(tab.connection);

render(<App />, document.getElementById("app") ?? document.body);
