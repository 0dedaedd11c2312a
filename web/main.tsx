import { render } from "preact";
import { createSession } from "./asks/tab.ts";
import { App } from "./view/app.tsx";
import "./styles/base.css";
import "./styles/frame.css";
import "./styles/modal.css";
import "./styles/notice.css";
import "./styles/question.css";

const session = createSession(location.hash.slice(1));
// A link to another server on the same port differs only in its fragment, which does not load a page.
addEventListener("hashchange", () => location.reload());

const show = (): void => render(<App session={session} />, document.getElementById("app") ?? document.body);
// Pi usually answers at once. Laying out "Connecting" first would only flash, and delay the question.
const slow = setTimeout(show, session.connection.state === "connecting" ? 400 : 0);
session.onChange = () => {
  clearTimeout(slow);
  session.onChange = () => {};
  queueMicrotask(show);
};
