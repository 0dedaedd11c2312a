import type { VNode } from "preact";
import { holdsText } from "../asks/endings.ts";
import { tab } from "../asks/this-tab.ts";
import { Wizard } from "../question/wizard.tsx";
import { Notice } from "./notice.tsx";
import { TopBar } from "./top-bar.tsx";
import { WaitingList } from "./waiting-list.tsx";

export function App(): VNode {
  const ask = tab.shown.value;
  const agents = tab.agents.value;
  const hasOthers =
    tab.asks.value.some((other) => other !== ask) && (tab.asks.value.length > 1 || !tab.waiting.value[0]);
  const hasUnsent = tab.endings.all.value.some((ending) => ending !== tab.ending.value && holdsText(ending));
  // A link to all agents has the list from the start, so that another agent's first ask moves nothing.
  const hasList = tab.listsAll.value || hasOthers || hasUnsent || tab.dialogs.value.length > 0;
  return (
    <>
      {hasList && <WaitingList />}
      <div class="column">
        <TopBar info={agents[ask?.agent ?? tab.ending.value?.agent ?? ""] ?? tab.ending.value?.info} />
        {ask ? <Wizard key={ask.snapshot.id} ask={ask} /> : <Notice />}
      </div>
    </>
  );
}
