import type { VNode } from "preact";
import type { Tab } from "../asks/tab.ts";
import { lazyModule, useLazy } from "./lazily.ts";
import { Notice } from "./notice.tsx";
import { TopBar } from "./top-bar.tsx";
import { Wizard } from "./wizard.tsx";

const WAITING_LIST = lazyModule(() => import("./waiting-list.tsx"));

export function App({ tab }: { tab: Tab }): VNode {
  const [ask, places] = [tab.shown.value, tab.places.value];
  const list = useLazy(WAITING_LIST, Object.keys(places).length > 1);
  return (
    <>
      {list && <list.WaitingList tab={tab} />}
      <div class="column">
        <TopBar tab={tab} place={places[ask?.agent ?? tab.ending.value?.agent ?? ""]} />
        {ask ? <Wizard key={ask.snapshot.id} ask={ask} tab={tab} /> : <Notice tab={tab} />}
      </div>
    </>
  );
}
