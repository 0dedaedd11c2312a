import type { VNode } from "preact";
import { useEffect, useReducer } from "preact/hooks";
import { titleOf } from "../../shared/question.ts";
import type { Session } from "../asks/tab.ts";
import { Notice } from "./notice.tsx";
import { TopBar } from "./top-bar.tsx";
import { Wizard } from "./wizard.tsx";

function icon(waiting: boolean): string {
  const mark = waiting ? "M12 12a4 4 0 1 1 6 3.5c-1.3.8-2 1.5-2 3M16 23.5v.1" : "M10 16h12";
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="${waiting ? "#4f46e5" : "#8b8d98"}"/><path d="${mark}" fill="none" stroke="#fff" stroke-width="3" stroke-linecap="round"/></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

export function App({ session }: { session: Session }): VNode {
  const [, redraw] = useReducer<number, void>((turn) => turn + 1, 0);
  session.onChange = redraw;
  const { ask, place, connection } = session;

  // Among many tabs, the title and icon say which agent waits.
  const first = connection.state === "gone" ? undefined : ask?.snapshot.questions[0];
  const where = [place?.project, place?.branch, place?.session].filter(Boolean).join(" · ") || "Pi";
  const title = first ? `❓ ${where} — ${titleOf(first)}` : where;
  useEffect(() => {
    document.title = title;
    document.querySelector("link[rel=icon]")?.setAttribute("href", icon(first !== undefined));
  }, [title]);

  return (
    <>
      <TopBar session={session} />
      {ask ? <Wizard key={ask.snapshot.id} ask={ask} session={session} /> : <Notice session={session} />}
    </>
  );
}
