// The box that searches Earlier, and the filter for one agent's asks.

import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { sessionOf } from "../../../shared/protocol/session.ts";
import { isSearching } from "../../asks/earlier.ts";
import type { Ending } from "../../asks/endings.ts";
import { tab } from "../../asks/this-tab.ts";
import { leaveList, setUnfolded } from "./folding.ts";

const { earlier } = tab;

export function openEarlier(ending: Ending): void {
  leaveList();
  tab.openEarlier(ending);
}

export function showEarlierOf(session: string): void {
  setUnfolded(true);
  earlier.setSearch({ text: "", session });
}

export function SearchBox(): VNode {
  const search = earlier.search.value;
  const { session } = search;
  const info = tab.endings.all.value.find(({ agent }) => sessionOf(agent) === session)?.info;
  const name = info ?? tab.agents.value[session ?? ""];

  // What was found goes right under the box. The agents stay above it, a scroll away.
  useEffect(() => {
    const found = document.getElementById("earlier");
    found?.parentElement?.scrollTo(0, isSearching(search) ? found.offsetTop : 0);
  }, [search]);

  function onKeyDown(event: KeyboardEvent): void {
    const [first] = earlier.rows.value;
    if (event.isComposing) return;
    if (event.key === "Enter" && first && search.text) openEarlier(first);
    else if (event.key === "ArrowDown") document.querySelector<HTMLElement>("#earlier .row")?.focus();
    else return;
    event.preventDefault();
    // The box has lost the focus by now, so the ask on screen would take this key too.
    event.stopPropagation();
  }

  return (
    <div class="search">
      <input
        id="search"
        type="search"
        aria-label="Search Earlier"
        placeholder="Search Earlier"
        autocomplete="off"
        maxLength={500}
        value={search.text}
        onInput={(event) => earlier.setSearch({ session, text: event.currentTarget.value })}
        onKeyDown={onKeyDown}
      />
      {session && (
        <button class="only-agent" title="Show every agent's" onClick={() => earlier.setSearch({ text: search.text })}>
          <span>
            Only {name?.project} · {name?.host}
          </span>
          <span aria-hidden="true">✕</span>
        </button>
      )}
    </div>
  );
}
