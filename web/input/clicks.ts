/**
 * Every control changes the screen, so the second click of a double click would land on something that the user has
 * not seen: the next step, or the next ask. Selecting a word is left alone.
 */
export function ignoreSecondClicks(): void {
  let onControl = false;
  function swallow(event: MouseEvent): void {
    if (event.detail < 2 || !onControl) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  addEventListener(
    "mousedown",
    (event) => {
      const target = event.target as Element;
      if (event.detail < 2) onControl = target.matches("dialog") || target.closest("button, label, summary") !== null;
      swallow(event);
    },
    true,
  );
  addEventListener("click", swallow, true);
}
