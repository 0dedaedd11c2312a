/** Clicks further apart than this are meant one by one, although the system may still count them as a double click. */
const DOUBLE_CLICK_MS = 300;

/**
 * Every control changes the screen, so the second click of a double click would land on something that the user has
 * not seen: the next step, or the next ask. Only a slower click on a button that has stayed the same, such as Skip,
 * counts again. Selecting a word is left alone.
 */
export function ignoreSecondClicks(): void {
  let last = { control: null as Element | null, label: "" as string | null, at: 0 };
  let ignored = false;
  function swallow(event: MouseEvent): void {
    if (event.detail < 2 || !ignored) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  addEventListener(
    "mousedown",
    (event) => {
      const target = event.target as Element;
      const control = target.matches("dialog") ? target : target.closest("button, label, summary");
      const isSame = control === last.control && control?.matches("button") && control.textContent === last.label;
      ignored = event.detail > 1 && last.control !== null && !(isSame && event.timeStamp - last.at > DOUBLE_CLICK_MS);
      last = { ...(ignored ? last : { control, label: control?.textContent ?? null }), at: event.timeStamp };
      swallow(event);
    },
    true,
  );
  addEventListener("click", swallow, true);
}
