import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Tab } from "../asks/tab.ts";
import { Notice } from "./notice.tsx";
import { TopBar } from "./top-bar.tsx";
import { Wizard } from "./wizard.tsx";

function icon(waiting: boolean): string {
  const mark = waiting ? "M12 12a4 4 0 1 1 6 3.5c-1.3.8-2 1.5-2 3M16 23.5v.1" : "M10 16h12";
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="${waiting ? "#4f46e5" : "#8b8d98"}"/><path d="${mark}" fill="none" stroke="#fff" stroke-width="3" stroke-linecap="round"/></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

export function App({ tab }: { tab: Tab }): VNode {
  const ask = tab.shown.value;
  const place = tab.places.value[ask?.agent ?? tab.ending.value?.agent ?? ""];

  // Among many tabs, the title and icon say which agent waits.
  const waiting = tab.connection.state.value === "gone" ? undefined : ask;
  const where = [place?.project, place?.branch, place?.session].filter(Boolean).join(" · ") || "Pi";
  const title = waiting ? `❓ ${where} — ${waiting.title}` : where;
  useEffect(() => {
    document.title = title;
    document.querySelector("link[rel=icon]")?.setAttribute("href", icon(waiting !== undefined));
  }, [title]);

  return (
    <>
      <TopBar tab={tab} place={place} />
      {ask ? <Wizard key={ask.snapshot.id} ask={ask} tab={tab} /> : <Notice tab={tab} />}
    </>
  );
}
