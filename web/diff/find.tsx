// The page's own find. It also reaches the files that are folded, far from the screen or not yet loaded.
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type DiffRow, fileAt } from "../../shared/review/diff.ts";
import { type Direction, nextChange } from "../../shared/review/moves.ts";
import { count } from "../../shared/text/text.ts";
import { isComposing } from "../input/keyboard.ts";
import { Icon } from "./labels.tsx";
import { drawLine, focusFiles, jumpTo, lineOfElement, redrawn, topRow } from "./scrolling.ts";
import { createSearch, patternFor } from "./search.ts";
import type { DiffState } from "./state.ts";

interface Peeked {
  /** By the line of each file that was pending. */
  rows: Map<number, DiffRow[]>;
  failures: number;
  isDone: boolean;
}

/** Reads the files that are not loaded. Their rows are kept only while the box is open. */
function usePeeked({ view, files, options }: DiffState): Peeked {
  const [peeked, setPeeked] = useState<Peeked>({ rows: new Map(), failures: 0, isDone: !view });
  useLayoutEffect(() => {
    if (!view) return undefined;
    let isWanted = true;
    const progress: Peeked = { rows: new Map(), failures: 0, isDone: false };
    async function read(): Promise<void> {
      for await (const batch of view?.peek(files.peek().filter(({ pending, error }) => pending || error)) ?? []) {
        if (!isWanted) return;
        for (const { line, rows } of batch) progress.rows.set(line, rows);
        progress.failures += batch.filter(({ error }) => error !== undefined).length;
        setPeeked({ ...progress });
      }
      if (isWanted) setPeeked({ ...progress, isDone: true });
    }
    setPeeked({ ...progress });
    void read();
    return () => {
      isWanted = false;
    };
  }, [options.value]);
  return peeked;
}

async function show(diff: DiffState, line: number): Promise<void> {
  diff.found.value = line;
  const element = await drawLine(diff, line);
  if (diff.found.peek() !== line) return;
  const file = fileAt(diff.review.peek().version.parts, line);
  if (file && line > file.line) diff.setFolded(file, false);
  await redrawn();
  const match = element?.querySelector(file?.line === line ? "h2" : ".is-match") ?? element;
  if (element) await jumpTo(element, () => match?.scrollIntoView({ block: "center" }));
}

function describe(lines: number[], found: number | undefined, { isDone, failures }: Peeked): string {
  const place = lines.indexOf(found ?? 0) + 1;
  const total = count(lines.length, "line");
  if (!isDone) return lines.length > 0 ? `${place} of ${total}…` : "Searching…";
  const result = lines.length > 0 ? `${place} of ${total}` : "Not found";
  return failures > 0 ? `${result}; ${count(failures, "file")} not loaded` : result;
}

function FindBox({ diff, onClose }: { diff: DiffState; onClose(): void }): VNode {
  const [text, setText] = useState("");
  const peeked = usePeeked(diff);
  const pattern = useMemo(() => patternFor(text), [text]);
  const search = useMemo(() => pattern && createSearch(pattern), [pattern]);
  const { parts = [] } = diff.review.value.version;
  const lines = useMemo(
    () =>
      search?.(parts, (file) => (file.rows.length > 0 ? file.rows : (peeked.rows.get(file.line) ?? file.rows))) ?? [],
    [search, parts, peeked],
  );
  const found = diff.found.value;

  // Like a browser's find, it stays at its match while that still matches, and otherwise goes on from the screen's top.
  useLayoutEffect(() => {
    diff.sought.value = pattern;
    if (found !== undefined && lines.includes(found)) return;
    const row = topRow(diff);
    const from = found ?? (row ? lineOfElement(row) : diff.current.peek());
    const next = lines.find((line) => line >= from) ?? (peeked.isDone ? lines[0] : undefined);
    if (next === undefined) diff.found.value = undefined;
    else void show(diff, next);
  }, [lines]);
  useLayoutEffect(
    () => () => {
      diff.sought.value = undefined;
      diff.found.value = undefined;
    },
    [],
  );

  function step(direction: Direction): void {
    const next = nextChange(lines, direction, (line) => line - (diff.found.peek() ?? 0));
    if (next !== undefined) void show(diff, next);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const steps = event.key === "Enter" && event.target instanceof HTMLInputElement;
    if (isComposing(event) || !(steps || event.key === "Escape")) return;
    event.preventDefault();
    event.stopPropagation();
    if (steps) step(event.shiftKey ? -1 : 1);
    else onClose();
  }

  return (
    <search class="diff-find" onKeyDown={onKeyDown}>
      <input
        type="search"
        aria-label="Find in the changes"
        placeholder="Find in the changes"
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <span role="status">{text && describe(lines, found, peeked)}</span>
      <button class="quiet" aria-label="Previous match" title="Previous match (Shift+Enter)" onClick={() => step(-1)}>
        <Icon name="up" />
      </button>
      <button class="quiet" aria-label="Next match" title="Next match (Enter)" onClick={() => step(1)}>
        <Icon name="down" />
      </button>
      <button class="quiet" aria-label="Close the search" title="Close (Esc)" onClick={onClose}>
        <Icon name="close" />
      </button>
    </search>
  );
}

function isFindKey({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): boolean {
  // On a layout without Latin letters, browsers go by the key's position. On a Mac, Ctrl+F moves the caret.
  const isF = /^[ -~]$/.test(key) ? key.toLowerCase() === "f" : code === "KeyF";
  return isF && (/Mac|iP/.test(navigator.platform) ? metaKey : ctrlKey) && !altKey && !shiftKey;
}

export function Find({ diff }: { diff: DiffState }): VNode {
  const [isOpen, setOpen] = useState(false);
  const holder = useRef<HTMLSpanElement>(null);

  function open(): void {
    setOpen(true);
    // The box is drawn in a microtask, and must have the focus before the next key.
    queueMicrotask(() => {
      const box = holder.current?.querySelector("input");
      box?.focus({ preventScroll: true });
      box?.select();
    });
  }

  function close(): void {
    focusFiles(diff);
    setOpen(false);
  }

  useLayoutEffect(() => {
    /** The key is left to the browser if its find can see the whole diff, and when it is pressed again in the box. */
    function onKeyDown(event: KeyboardEvent): void {
      const target = event.target as Element;
      if (!isFindKey(event) || event.defaultPrevented || diff.isShort.peek() || target.closest(".diff-find, dialog"))
        return;
      event.preventDefault();
      open();
    }
    addEventListener("keydown", onKeyDown, true);
    return () => removeEventListener("keydown", onKeyDown, true);
  }, []);

  return (
    <span ref={holder}>
      <button
        class="quiet"
        aria-label="Find"
        title="Find in the changes"
        aria-expanded={isOpen}
        onClick={isOpen ? close : open}
      >
        <Icon name="find" />
      </button>
      {isOpen && <FindBox diff={diff} onClose={close} />}
    </span>
  );
}
