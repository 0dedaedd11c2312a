// For tests: the whole terminal on real asks, in a stand-in for the input area of the current Pi. They must use fake timers.
import { stripVTControlCharacters } from "node:util";
import type { ExtensionContext, ExtensionUIContext } from "@mariozechner/pi-coding-agent";
import { type Component, CURSOR_MARKER, type TUI } from "@mariozechner/pi-tui";
import { vi } from "vitest";
import type { Dialog } from "./input-area.ts";
import { theme } from "./wizard/testing.ts";

type Listener = Parameters<ExtensionUIContext["onTerminalInput"]>[0];

export interface FakePi {
  ctx: ExtensionContext;
  typing: { at: number };
  notices: string[];
  prompt(): string;
  /** The status that Pi would report. */
  isBlocked(): boolean;
  /** Opens another extension's dialog. Returns the function that closes it. */
  cover(): () => void;
  lines(width: number): string[];
  /** Without its colours. */
  screen(width?: number): string;
  /** Lets time pass, and draws. */
  wait(ms: number): Promise<void>;
  press(keys: Iterable<string>, gap?: number): Promise<void>;
}

export function fakePi(): FakePi {
  const typing = { at: 0 };
  const notices: string[] = [];
  const listeners = new Set<Listener>();
  const widgets = new Map<string, Component>();
  let prompt = "";
  let dialogs: { component: Dialog; isBlocked: boolean }[] = [];
  const editor: Dialog = {
    render: () => [],
    invalidate() {},
    handleInput(data) {
      prompt += data;
    },
  };
  const focused = (): Dialog => dialogs.at(-1)?.component ?? editor;
  const tui = {
    terminal: { rows: 24, columns: 80 },
    requestRender() {},
    get focusedComponent(): Dialog {
      return focused();
    },
  } as unknown as TUI;

  function setDialogs(next: typeof dialogs): void {
    focused().focused = false;
    dialogs = next;
    focused().focused = true;
  }

  function push(component: Dialog, isBlocked: boolean): () => void {
    const entry = { component, isBlocked };
    setDialogs([...dialogs, entry]);
    return () => setDialogs(dialogs.filter((other) => other !== entry));
  }

  const ui = {
    custom(create: (...given: unknown[]) => Dialog, options?: { blocked?: object }): Promise<void> {
      return new Promise((resolve) => {
        const done = (): void => resolve(remove());
        const remove = push(create(tui, theme, undefined, done), options?.blocked !== undefined);
      });
    },
    setWidget(key: string, create?: (...given: unknown[]) => Component): void {
      if (create) widgets.set(key, create(tui, theme));
      else widgets.delete(key);
    },
    onTerminalInput(listener: Listener): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    notify: (message: string) => notices.push(message),
    pasteToEditor: editor.handleInput,
    getEditorText: () => prompt,
    setWorkingVisible() {},
  };

  const lines = (width: number): string[] => [...widgets.values(), focused()].flatMap((part) => part.render(width));

  async function wait(ms: number): Promise<void> {
    await vi.dynamicImportSettled();
    await vi.advanceTimersByTimeAsync(0);
    lines(80);
    await vi.advanceTimersByTimeAsync(ms);
  }

  return {
    ctx: { mode: "tui", hasUI: true, ui } as unknown as ExtensionContext,
    typing,
    notices,
    prompt: () => prompt,
    isBlocked: () => dialogs.at(-1)?.isBlocked === true,
    cover: () => push({ render: () => ["Another dialog"], invalidate() {} }, true),
    lines,
    screen: (width = 80) => stripVTControlCharacters(lines(width).join("\n").replaceAll(CURSOR_MARKER, "")),
    wait,
    async press(keys, gap = 200) {
      for (const key of keys) {
        if (key >= " ") typing.at = performance.now();
        else if (key === "\r") typing.at = 0;
        if (![...listeners].some((listener) => listener(key)?.consume)) focused().handleInput?.(key);
        await wait(gap);
      }
    },
  };
}
