// Pi waits about 10 ms for the rest of an escape sequence. Over a slow line the marker that starts a paste can take
// longer, and then the rest of the marker and the pasted text arrive as single keys.

const START = "\x1b[200~";
const END = "\x1b[201~";
/** The marker's first byte is also the Esc key, which must not feel slow. */
const ESCAPE_MS = 150;
const REST_MS = 2000;

export interface PasteJoiner {
  take(data: string): void;
  dispose(): void;
}

/** Passes input on, with a paste whose marker was split put together again. */
export function createPasteJoiner(deliver: (data: string) => void): PasteJoiner {
  let held: string[] = [];
  let pasting = false;
  let timer: NodeJS.Timeout | undefined;

  function flush(): void {
    const parts = pasting ? [held.join("")] : held;
    held = [];
    pasting = false;
    for (const part of parts) deliver(part);
  }

  function take(data: string): void {
    clearTimeout(timer);
    if (!pasting && held.length > 0 && !START.startsWith((held.join("") + data).slice(0, START.length))) flush();
    held.push(data);
    const recent = held.slice(-END.length).join("");
    pasting ||= recent.startsWith(START);
    if (pasting ? recent.includes(END) : !START.startsWith(recent)) flush();
    else timer = setTimeout(flush, recent === "\x1b" ? ESCAPE_MS : REST_MS);
  }

  return { take, dispose: () => clearTimeout(timer) };
}
