const SETTLE_MS = 400;
/** A pause this long ends a burst of typing. */
const BURST_GAP_MS = 300;

/** Keeps out the keys that were meant for whatever was on screen before an ask appeared. */
export interface KeyGate {
  readonly isOpen: boolean;
  /** Whether a key that arrives now is meant for the ask. One that is not prolongs the wait. */
  admit(): boolean;
  /** Opens at once, when a click shows that the user has seen the ask or when the ask is over. */
  open(): void;
}

export function createKeyGate(onOpen?: () => void): KeyGate {
  const settled = Date.now() + SETTLE_MS;
  let timer: ReturnType<typeof setTimeout> | undefined = setTimeout(open, SETTLE_MS);

  function open(): void {
    if (timer === undefined) return;
    clearTimeout(timer);
    timer = undefined;
    onOpen?.();
  }

  return {
    get isOpen(): boolean {
      return timer === undefined;
    },
    admit(): boolean {
      if (timer === undefined) return true;
      clearTimeout(timer);
      timer = setTimeout(open, Math.max(settled - Date.now(), BURST_GAP_MS));
      return false;
    },
    open,
  };
}
