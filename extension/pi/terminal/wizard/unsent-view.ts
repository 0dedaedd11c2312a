// The wizard's screen for Unsent. Letters do nothing here, so typing that runs on can neither use nor discard an entry.
import { copyToClipboard } from "@mariozechner/pi-coding-agent";
import type { Controller } from "../../../../shared/steps/controller.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { TRUNCATE_AT, truncate } from "../../../../shared/text/truncate.ts";
import { keyLabel, pairLabel } from "../kit/bindings.ts";
import type { Input } from "../kit/keys.ts";
import { clip, hang, type TextLayout } from "../kit/text-layout.ts";
import type { Hint } from "./kinds/view.ts";
import type { Body } from "./question-view.ts";

export interface UnsentView {
  /** It stays open after the last entry is discarded, so that a further Enter cannot send the answers. */
  readonly isOpen: boolean;
  open(): void;
  handle(input: Input): void;
  body(width: number, layout: TextLayout): Body;
  hints(): Hint[];
  /** Changes whenever the highlight moves. */
  position(): string;
}

const ACTIONS = ["Use", "Copy", "Discard"];

export function createUnsentView(controller: Controller): UnsentView {
  let open = false;
  /** The id of the highlighted entry. With an index, an entry that arrives or goes would move the highlight. */
  let highlighted: string | undefined;
  let action = 0;

  const ids = (): string[] => Object.keys(controller.steps.unsent).reverse();
  const tell = (hint: string): void => controller.dispatch({ type: "tell", hint });

  function highlight(index: number): void {
    highlighted = ids().at(index % ids().length);
    action = 0;
  }

  function act(id: string, text: string): void {
    const index = ids().indexOf(id);
    if (action === 0) {
      open = false;
      controller.dispatch({ type: "useUnsent", id });
    } else if (action === 1) {
      copyToClipboard(text).then(
        () => tell("Copied."),
        () => tell("There is no clipboard here."),
      );
    } else {
      controller.dispatch({ type: "discardUnsent", id });
      highlight(Math.min(index, ids().length - 1));
    }
  }

  return {
    get isOpen(): boolean {
      return open;
    },
    open() {
      open = ids().length > 0;
      highlight(0);
      tell(ids().length > 0 ? "" : "Unsent is empty.");
    },
    handle({ name }) {
      const entry = controller.steps.unsent[highlighted ?? ""];
      if (name === "escape" || name === "unsent") open = false;
      else if (name === "enter" && ids().length === 0) open = false;
      else if (name === "up" || name === "down") highlight(ids().indexOf(highlighted ?? "") + (name === "up" ? -1 : 1));
      else if (name === "left" || name === "right")
        action = Math.max(0, Math.min(action + (name === "left" ? -1 : 1), 2));
      else if (name === "enter" && highlighted && entry) act(highlighted, entry.text);
    },
    body(width, { theme }) {
      const lines = [theme.bold(`Unsent (${ids().length})`)];
      let focus: Body["focus"];
      for (const [id, { reason, text }] of Object.entries(controller.steps.unsent).reverse()) {
        if (id !== highlighted) {
          lines.push(clip(`  ${theme.fg("muted", `${reason}:`)} ${excerpt(text, 200)}`, width));
          continue;
        }
        const buttons = ACTIONS.map((name, at) =>
          at === action ? theme.fg("accent", `[${name}]`) : theme.fg("muted", ` ${name} `),
        );
        const head = [...hang(theme.fg("accent", "› "), reason, width), clip(`  ${buttons.join(" ")}`, width)];
        focus = { start: lines.length, end: lines.length + head.length + 1 };
        lines.push(...head, ...hang("  ", truncate(text, TRUNCATE_AT.title), width));
      }
      return { lines, focus };
    },
    hints() {
      const close: Hint = [keyLabel("escape"), "close"];
      if (ids().length === 0) return [close];
      return [
        [keyLabel("enter"), ACTIONS[action]?.toLowerCase() ?? ""],
        [pairLabel("left", "right"), "action"],
        [pairLabel("up", "down"), "entry"],
        close,
      ];
    },
    position: () => `${highlighted} ${action}`,
  };
}
