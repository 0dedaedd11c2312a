// Whether the list is in view. On a wide page it stands beside the ask. On a narrow one it covers the ask, so it closes
// once the user has picked a row.
import { computed, signal } from "@preact/signals";
import { withStorage } from "../../asks/storage.ts";

const FOLDED = "pi-ask-web:list-folded";
/** `waiting.css` has the same width. */
const wideScreen = matchMedia("(min-width: 900px)");

const isWide = signal(wideScreen.matches);
const isBeside = signal(withStorage((storage) => storage.getItem(FOLDED)) !== "true");
const isOver = signal(false);
wideScreen.addEventListener("change", () => {
  isWide.value = wideScreen.matches;
});

export const isUnfolded = computed(() => (isWide.value ? isBeside.value : isOver.value));

/** The list hides the main pane, which must then take no keys. */
export const coversPane = computed(() => !isWide.value && isOver.value);

export function setUnfolded(unfolded: boolean): void {
  if (!isWide.value) isOver.value = unfolded;
  else {
    isBeside.value = unfolded;
    withStorage((storage) => (unfolded ? storage.removeItem(FOLDED) : storage.setItem(FOLDED, "true")));
  }
}

/** Gives the screen and the keys to the main pane. */
export function leaveList(): void {
  isOver.value = false;
  document.getElementById("search")?.blur();
}
