import type { VNode } from "preact";
import { Wizard } from "../question/wizard.tsx";
import { lazyModule, useLazy } from "../view/lazily.ts";
import { Notice } from "./notice.tsx";
import { tab } from "./this-tab.ts";
import { TopBar } from "./top-bar.tsx";

const WAITING_LIST = lazyModule(() => import("./waiting-list.tsx"));

export function App(): VNode {
  const [ask, agents] = [tab.shown.value, tab.agents.value];
  const list = useLazy(WAITING_LIST, Object.keys(agents).length > 1);
  return (
    <>
      {list && <list.WaitingList />}
      <div class="column">
        <TopBar info={agents[ask?.agent ?? tab.ending.value?.agent ?? ""]} />
        {ask ? <Wizard key={ask.snapshot.id} ask={ask} /> : <Notice />}
      </div>
    </>
  );
}
