// Leads from one change or thread to the next.
import { useRef } from "preact/hooks";
import { type Direction, nextChange } from "../../shared/review/moves.ts";
import { goToPlace, reveal } from "../controls/go-to-place.ts";

const FLASH = [{ outline: "2px solid var(--accent)" }, { outline: "2px solid transparent" }];

export type GoToStop = (stops: (HTMLElement | null | undefined)[], direction: Direction) => void;

function isOnScreen(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

function compareInPage(a: Element, b: Element): number {
  if (a === b) return 0;
  return a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

export function useStops(): GoToStop {
  const lastStop = useRef<HTMLElement | undefined>(undefined);

  return (elements, direction) => {
    const stops = elements.flatMap((element) => element ?? []).sort(compareInPage);
    // The user is at the thread that has the focus, or at the last stop. If neither is on screen, they are at the top
    // of the screen.
    const here = [document.activeElement?.closest(".thread"), lastStop.current].find((at) => at && isOnScreen(at));
    const stop = nextChange(stops, direction, (each) =>
      here ? compareInPage(each, here) : each.getBoundingClientRect().top,
    );
    if (!stop) return;
    lastStop.current = stop;
    reveal(stop);
    goToPlace(stop, stop.offsetHeight > innerHeight / 2 ? "start" : "center");
    // Tab then reaches the thread's buttons.
    if (stop.matches(".thread")) stop.focus({ preventScroll: true });
    stop.animate(FLASH, { duration: 1500, easing: "steps(1)" });
  };
}
