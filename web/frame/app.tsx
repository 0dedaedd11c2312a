import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { holdsText } from "../asks/endings.ts";
import { takesScreen } from "../asks/screen.ts";
import { tab } from "../asks/this-tab.ts";
import { isOneAskLink } from "../connection/link.ts";
import { Wizard } from "../question/wizard.tsx";
import { EarlierAsk } from "./earlier-ask.tsx";
import { coversPane } from "./list/folding.ts";
import { List } from "./list/list.tsx";
import { Notice } from "./notice.tsx";
import { TopBar } from "./top-bar.tsx";

/** A link to all agents has the list from the start, so that another agent's first ask moves nothing. */
function needsList(): boolean {
  if (isOneAskLink) return false;
  const hasOthers = tab.asks.value.some((ask) => ask !== tab.shown.value);
  const isNext = tab.asks.value.length === 1 && tab.waiting.value.some(takesScreen);
  const hasUnsent = tab.endings.all.value.some((ending) => ending !== tab.ending.value && holdsText(ending));
  return tab.listsAll.value || (hasOthers && !isNext) || hasUnsent || tab.opened.value !== undefined;
}

export function App(): VNode {
  const ask = tab.shown.value;
  const opened = tab.opened.value;
  const earlier = opened && tab.endings.all.value.find(({ id }) => id === opened.id);
  const last = tab.ending.value;
  const info = opened ? earlier?.info : (tab.agents.value[ask?.agent ?? last?.agent ?? ""] ?? last?.info);
  const hasList = useComputed(needsList).value;
  return (
    <>
      {hasList && <List />}
      <div class="column" inert={hasList && coversPane.value}>
        <TopBar info={info} />
        {opened && <EarlierAsk key={opened.id} opened={opened} ending={earlier} />}
        {!opened && (ask ? <Wizard key={ask.snapshot.id} ask={ask} /> : <Notice />)}
      </div>
    </>
  );
}
