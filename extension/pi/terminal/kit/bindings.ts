// Which key does what, after the user's keybindings.json is applied, and how the hints write each key.
import { getKeybindings, type Keybinding, type KeybindingsConfig, type KeyId } from "@mariozechner/pi-tui";

/**
 * Our own keys are Alt chords, since Pi and its editor use the Ctrl chords. Each action has a function key too, for
 * macOS terminals in which Option types characters. If two actions share a key, the first action gets it.
 */
const DEFAULTS = {
  interrupt: ["ctrl+c"],
  newline: ["ctrl+j", "shift+enter"],
  enter: ["enter"],
  escape: ["escape"],
  up: ["up"],
  down: ["down"],
  left: ["left"],
  right: ["right"],
  tab: ["tab"],
  backTab: ["shift+tab"],
  backspace: ["backspace"],
  shiftUp: ["shift+up"],
  shiftDown: ["shift+down"],
  lineUp: ["alt+up"],
  lineDown: ["alt+down"],
  pageUp: ["pageUp"],
  pageDown: ["pageDown"],
  home: ["home"],
  end: ["end"],
  external: ["ctrl+g"],
  undo: ["ctrl+-", "ctrl+z"],
  help: ["alt+h", "f1"],
  // Not Alt+N, which pi-tui takes for Alt+Down.
  note: ["alt+c", "f2"],
  skip: ["alt+s", "f3"],
  delegate: ["alt+a", "f4"],
  reply: ["alt+r", "f5"],
  open: ["alt+o", "f6"],
  unsent: ["alt+u", "f7"],
  startOver: ["alt+x", "f8"],
  shiftLeft: ["shift+left"],
  shiftRight: ["shift+right"],
  read: ["alt+v", "f12"],
  recap: ["alt+g", "f9"],
  fill: ["alt+l", "f10"],
  // Many desktops keep F11 for themselves.
  fold: ["alt+t", "ctrl+t", "f11"],
  // These act on a thread in the reader, where no editor has the keys. A plain letter could be stray typing.
  resolve: ["ctrl+r"],
  sendAgain: ["ctrl+s"],
} satisfies Record<string, KeyId[]>;

export type KeyName = keyof typeof DEFAULTS;
type Table = ReadonlyMap<KeyName, KeyId[]>;
type Followed = Partial<Record<KeyName, Keybinding[]>>;

/** The Pi actions whose keys our actions follow, outside a text box and inside a text box. */
const CHOOSING: Followed = {
  enter: ["tui.select.confirm", "tui.input.submit"],
  escape: ["tui.select.cancel"],
  up: ["tui.select.up"],
  down: ["tui.select.down"],
  left: ["tui.editor.cursorLeft"],
  right: ["tui.editor.cursorRight"],
  tab: ["tui.input.tab"],
  backspace: ["tui.editor.deleteCharBackward"],
  pageUp: ["tui.select.pageUp"],
  pageDown: ["tui.select.pageDown"],
  external: ["app.editor.external"],
  undo: ["tui.editor.undo"],
};
const TYPING: Followed = {
  ...CHOOSING,
  enter: ["tui.input.submit", "tui.select.confirm"],
  newline: ["tui.input.newLine"],
};

/** A key that the user gave to one action is no longer the default of another. In a text box, a letter is text. */
function resolve(user: KeybindingsConfig, typing: boolean): Table {
  const followed = typing ? TYPING : CHOOSING;
  const keysOf = (action: string): KeyId[] => [user[action] ?? []].flat();
  const editing = Object.keys(user).filter((action) => action.startsWith("tui.editor."));
  const taken = [
    ...Object.values(followed).flat().flatMap(keysOf),
    ...editing.flatMap(keysOf).filter((key) => key.startsWith("alt+")),
  ];
  const usable = (key: KeyId): boolean => key !== "ctrl+c" && !(typing && /^(shift\+)?(.|space)$/.test(key));
  const table = new Map<KeyName, KeyId[]>();
  for (const [name, defaults] of Object.entries(DEFAULTS) as [KeyName, KeyId[]][]) {
    const free = defaults.filter((key) => name === "interrupt" || !taken.includes(key));
    const theirs = (action: string): KeyId[] => {
      const keys = keysOf(action).filter(usable);
      return keys.length > 0 ? keys : defaults.filter((key) => free.includes(key) || keysOf(action).includes(key));
    };
    // As in Pi's editor, a line feed always starts a new line, whichever keys the user has bound to that.
    const spare = name === "newline" ? free.filter((key) => key === "ctrl+j") : [];
    table.set(name, [...new Set([...(followed[name]?.flatMap(theirs) ?? free), ...spare])]);
  }
  return table;
}

let resolved: { config: string; typing: Table; choosing: Table } | undefined;

/** The current bindings. They are read for every key and every hint, and `/reload` may change them. */
export function bindings(typing: boolean): Table {
  const user = getKeybindings().getUserBindings();
  const config = JSON.stringify(user);
  if (resolved?.config !== config) resolved = { config, typing: resolve(user, true), choosing: resolve(user, false) };
  return typing ? resolved.typing : resolved.choosing;
}

const SHORT: Record<string, string> = {
  up: "↑",
  down: "↓",
  left: "←",
  right: "→",
  escape: "esc",
  pageUp: "pgup",
  pageDown: "pgdn",
};

/** All of an action's keys, as the hints write them. */
export function keyLabels(name: KeyName, typing = name === "newline"): string[] {
  return (bindings(typing).get(name) ?? []).map((key) => key.replace(/\w+$/, (last) => SHORT[last] ?? last));
}

export function keyLabel(name: KeyName, typing?: boolean): string {
  return keyLabels(name, typing)[0] ?? "unbound";
}

/** Two opposite keys, such as ↑↓. */
export function pairLabel(one: KeyName, other: KeyName): string {
  const both = `${keyLabel(one)}/${keyLabel(other)}`;
  return both.replace(/^(.*)([↑←])\/\1([↓→])$/, "$1$2$3").replace("pgup/pgdn", "pgup/dn");
}

/** A label as a sentence or the list of keys writes it. */
export function capitalised(label: string): string {
  return label
    .replace(/\b[a-z]/g, (letter) => letter.toUpperCase())
    .replace(/Pg(.)/g, (_, next: string) => `Pg${next.toUpperCase()}`);
}

export const keyInProse = (name: KeyName): string => capitalised(keyLabel(name));
