// The file that the user's editor works on. If Pi is killed meanwhile, what the editor saved returns with the ask.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getAgentDir } from "@mariozechner/pi-coding-agent";
import { Value } from "typebox/value";
import { editingFolder } from "../../../server/store/editing.ts";
import { claim, ownerOf } from "../../../server/store/owner.ts";
import type { Ask } from "../../../shared/ask/ask.ts";
import { keyOf } from "../../../shared/ask/edits.ts";
import { Change } from "../../../shared/ask/schema.ts";
import { textsIn, unsentChange } from "../../../shared/ask/unsent.ts";
import { isWritten, textOf, type Written, withText, write } from "../../../shared/steps/written.ts";
import { cleanText } from "../../../shared/text/text.ts";
import { quietly } from "../../core/quietly.ts";
import { connectTerminal } from "./controller.ts";

const TEXT = "answer.md";
/** Says which field the text came from, and what that field held. */
const ORIGIN = "origin.json";
const REASON = "Saved in your editor after Pi had stopped";

export interface EditorFile {
  path: string;
  read(): string;
  discard(): void;
}

const folderOf = ({ id }: Ask): string => editingFolder(join(getAgentDir(), "ask-web"), id);

function fileIn(folder: string): EditorFile {
  const path = join(folder, TEXT);
  return {
    path,
    read: () =>
      readFileSync(path, "utf8")
        .replace(/^\ufeff/, "")
        .replace(/\r\n?/g, "\n")
        .replace(/\n$/, ""),
    discard: () => quietly(() => rmSync(folder, { recursive: true, force: true })),
  };
}

/** `origin` is absent for a text that is no part of the drafts, such as a search. */
export function createEditorFile(ask: Ask, text: string, origin: Written | undefined): EditorFile {
  const folder = folderOf(ask);
  const file = fileIn(folder);
  try {
    claim(folder);
    if (origin) writeFileSync(join(folder, ORIGIN), JSON.stringify(origin), { mode: 0o600 });
    // The line end that editors add is there already, so that an untouched file reads back the same.
    writeFileSync(file.path, text && `${text}\n`, { mode: 0o600 });
    return file;
  } catch (error) {
    file.discard();
    throw error;
  }
}

function originIn(folder: string): Written | undefined {
  try {
    const origin: unknown = JSON.parse(readFileSync(join(folder, ORIGIN), "utf8"));
    return Value.Check(Change, origin) && isWritten(origin) ? origin : undefined;
  } catch {
    return undefined;
  }
}

/** The text returns to its field, unless the field has changed or the ask has ended since. It then goes to Unsent. */
function restore(ask: Ask, origin: Written | undefined, text: string): void {
  const held = textsIn(ask.questions, ask.state).filter(isWritten);
  const now = origin && held.find((change) => keyOf(change) === keyOf(origin));
  const current = now ? textOf(now) : "";
  if (origin && (text === textOf(origin) || text === current)) return;
  const saved = origin && withText(origin, text);
  if (saved && !ask.signal.aborted && current.trim() === textOf(origin).trim()) {
    const controller = connectTerminal(ask);
    if (write(controller, saved)) {
      controller.dispatch({ type: "tell", hint: "Restored what you saved in your editor." });
      return;
    }
  }
  if (text.trim()) ask.keep((saved && unsentChange(REASON, saved)) ?? { reason: REASON, text });
}

/** Puts back what the editor had saved when Pi was killed, and deletes its file. Throws if that cannot be read. */
export function restoreEditorFile(ask: Ask): void {
  const folder = folderOf(ask);
  const file = fileIn(folder);
  if (!existsSync(file.path) || ownerOf(folder)) return;
  restore(ask, originIn(folder), cleanText(file.read()));
  file.discard();
}
