// The wizard and the page's key map on a real ask, without a terminal or a browser, for property tests.
import { vi } from "vitest";
import { connectTerminal } from "../../extension/pi/terminal/controller.ts";
import { createWizard } from "../../extension/pi/terminal/wizard/wizard.ts";
import { hasDocument } from "../../shared/review/review.ts";
import { fieldText } from "../../shared/steps/choosing.ts";
import { isTextSelected } from "../../shared/steps/replacing.ts";
import { meaningInDocument, meaningOf } from "../../web/input/keyboard.ts";

/** What the terminal sends for each sign, and the page's `key` and modifier. Any other character is itself. */
export const SIGNS = {
  "⏎": ["\r", "Enter"],
  "⎋": ["\x1b", "Escape"],
  "⌫": ["\x7f", "Backspace"],
  // Erases the whole line of a text box.
  "⌧": ["\x15", "Backspace", "metaKey"],
  "↑": ["\x1b[A", "ArrowUp"],
  "↓": ["\x1b[B", "ArrowDown"],
  "→": ["\x1b[C", "ArrowRight"],
  "←": ["\x1b[D", "ArrowLeft"],
  "⇑": ["\x1b[1;2A", "ArrowUp", "shiftKey"],
  "⇱": ["\x1b[H", "Home"],
  "⇲": ["\x1bg", "g", "altKey"],
  "≡": ["\x1bl", "l", "altKey"],
  "✎": ["\x1bc", "c", "altKey"],
  "⤼": ["\x1bs", "s", "altKey"],
  "☆": ["\x1ba", "a", "altKey"],
  "↶": ["\x1f", "z", "ctrlKey"],
  "#": ["#", "#", "altKey"],
};

/** In `type`, … is a pause of 3 s. The gap between keys is long enough for Esc and for Enter to count. */
function surface(controller, press, isReading) {
  function type(keys: string) {
    for (const key of keys) {
      if (key !== "…") press(key);
      vi.advanceTimersByTime(key === "…" ? 3000 : 200);
    }
  }
  return { controller, type, isReading };
}

function wizard(ask) {
  const controller = connectTerminal(ask);
  const theme = { fg: (_, text) => text, bold: (text) => text };
  const tui = { terminal: { rows: 40, columns: 80 }, requestRender() {} };
  const shown = createWizard(ask, controller, { tui, theme });
  shown.render(80);
  vi.advanceTimersByTime(500);
  const isReading = () => /── \w.* ──/.test(shown.render(80).join("\n"));
  return surface(controller, (key) => shown.handleInput(SIGNS[key]?.[0] ?? key), isReading);
}

/** Stands in for the browser: it puts the focus where the page does, and edits at the end of a text box. */
function page(ask) {
  const controller = connectTerminal(ask);
  let reading = hasDocument(ask.questionnaire);
  function press(sign: string) {
    const { steps, dispatch } = controller;
    const [, key = sign, modifier = "none"] = SIGNS[sign] ?? [];
    const field = reading || steps.prompt ? null : steps.field;
    const tag = field === "filter" ? "input[type=search]" : "textarea";
    const target = { id: field, matches: (selector) => field !== null && selector.includes(tag), closest: () => null };
    const at = performance.now();
    const event = { key, target, timeStamp: at, [modifier]: true, getModifierState: () => false };
    const meaning = ask.signal.aborted ? "swallow" : (reading ? meaningInDocument : meaningOf)(event, steps);
    if (meaning === "question") reading = false;
    if (typeof meaning === "object") dispatch(meaning);
    if (meaning || !field) return;
    const kept = isTextSelected(steps) ? "" : fieldText(steps, field);
    if (sign === "⌧") dispatch({ type: "edit", field, text: "", at });
    else if (key === sign || sign === "⌫")
      dispatch({ type: "edit", field, text: sign === "⌫" ? [...kept].slice(0, -1).join("") : kept + key, at });
    else if (key.startsWith("Arrow")) dispatch({ type: "deselect" });
  }
  return surface(controller, press, () => reading);
}

export const SURFACES = Object.entries({ wizard, page });
