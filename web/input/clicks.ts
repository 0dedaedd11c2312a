// Every control changes the screen, so a click that is repeated would land on something that the user has not seen:
// the next step, or the next ask.

/** Clicks further apart than this are meant one by one, although the system may still count them as a double click. */
const DOUBLE_CLICK_MS = 300;
/** An ask that appears this soon after a click may have taken the place of the ask that was clicked. */
const REPLACED_MS = 5000;
/** How long a new ask ignores clicks on the spot of the last one. A slow double tap is no double click to the system. */
const UNSEEN_MS = 1000;
/** How far apart two taps on one spot can be. */
const SPOT_PX = 48;

interface Press {
  control: Element | null;
  label: string | null;
  x: number;
  y: number;
  at: number;
}

/** The last press that was not ignored, with the time of the last press of any kind. */
let last: Press = { control: null, label: null, x: 0, y: 0, at: 0 };
let spotGuardedUntil = 0;

/** Call this when an ask appears by itself. A further tap where the user has just tapped Send is not meant for it. */
export function guardLastSpot(): void {
  const now = performance.now();
  if (last.control?.closest(".actions, dialog") && now - last.at < REPLACED_MS) spotGuardedUntil = now + UNSEEN_MS;
}

/** Only a slower click on a button that has stayed the same, such as Skip, counts again. Selecting a word is left alone. */
function isSecondClick(event: MouseEvent, control: Element | null): boolean {
  if (event.detail < 2 || last.control === null) return false;
  const isSameButton = control === last.control && control.matches("button") && control.textContent === last.label;
  return !isSameButton || event.timeStamp - last.at <= DOUBLE_CLICK_MS;
}

function isOnGuardedSpot(event: MouseEvent): boolean {
  return event.timeStamp < spotGuardedUntil && Math.hypot(event.clientX - last.x, event.clientY - last.y) < SPOT_PX;
}

export function ignoreSecondClicks(): void {
  let ignored = false;

  function swallow(event: MouseEvent): void {
    // A click that the keyboard made has no count.
    if (!ignored || event.detail === 0) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  function press(event: MouseEvent): void {
    const target = event.target as Element;
    const control = target.matches("dialog") ? target : target.closest("button, label, summary");
    ignored = isSecondClick(event, control) || isOnGuardedSpot(event);
    if (ignored) {
      last = { ...last, at: event.timeStamp };
    } else {
      last = { control, label: control?.textContent ?? null, x: event.clientX, y: event.clientY, at: event.timeStamp };
      spotGuardedUntil = 0;
    }
    swallow(event);
  }

  addEventListener("mousedown", press, true);
  addEventListener("click", swallow, true);
}
