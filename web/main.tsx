import { render } from "preact";
import { App } from "./frame/app.tsx";
import { watchForNews } from "./frame/attention.ts";
import { tab } from "./frame/this-tab.ts";
import { ignoreSecondClicks } from "./input/clicks.ts";
import { retryLoads } from "./view/lazily.ts";
import "./styles/base.css";
import "./styles/frame.css";
import "./styles/modal.css";
import "./styles/notice.css";
import "./styles/question.css";

tab.shown.subscribe((ask) => ask && history.replaceState({ agent: ask.agent }, ""));
tab.connection.state.subscribe((state) => state === "online" && retryLoads());

// A link to another server on the same port differs only in its fragment, which does not load a page.
addEventListener("hashchange", () => location.reload());
// Back from sleep or another tab, where timers ran slowly.
addEventListener("online", tab.connection.retry);
document.addEventListener("visibilitychange", () => document.hidden || tab.connection.retry());
addEventListener("pagehide", () => {
  for (const ask of tab.asks.value) ask.dropped();
});
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if ((key.length === 1 || key === "Backspace") && !ctrlKey && !metaKey) tab.typedAt = Date.now();
});
ignoreSecondClicks();
watchForNews();

render(<App />, document.getElementById("app") ?? document.body);
