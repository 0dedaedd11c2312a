// A comment or an answer that the next send will carry: its open box, or its words with Edit and Remove.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { CommentEntry } from "../../../shared/review/comments.ts";
import { placesKey } from "../../../shared/review/places.ts";
import type { Review } from "../../../shared/review/review.ts";
import { type SuggestionLines, suggestionLines } from "../../../shared/review/threads/suggestion.ts";
import { writeComment, writeSuggestion } from "../../../shared/steps/commenting.ts";
import type { PageAsk } from "../../asks/page-ask.ts";
import { reveal } from "../../controls/go-to-place.ts";
import { TextBox } from "../../controls/text-box.tsx";
import { takeFocus } from "../../input/focus.ts";
import { isComposing } from "../../input/keyboard.ts";
import type { Boxes } from "./open-box.ts";
import { CommentWords } from "./words.tsx";

/** What all comments and threads of one document share. */
export interface Commenting {
  ask: PageAsk;
  review: Review;
  boxes: Boxes;
  /** Gives the focus back to the document, when the control that has it is about to go. */
  backToText(): void;
}

interface Props {
  commenting: Commenting;
  entry: CommentEntry;
  /** The name of its text box. */
  label: string;
  /** Stands beside the buttons, such as `src/net.ts:11`. */
  where?: string;
  /** False if it is not known where the passage is now, so that it has no lines to replace. */
  isPlaced?: boolean;
  /** Stands after Edit and Remove. */
  lastButton?: ComponentChildren;
}

type PartProps = Props & { lines: SuggestionLines | undefined };

function closesBox(event: KeyboardEvent): boolean {
  const { key, target, shiftKey, ctrlKey, metaKey } = event;
  if (!(target instanceof HTMLTextAreaElement) || isComposing(event)) return false;
  if (key !== "Enter") return key === "Escape";
  if (ctrlKey || metaKey) return true;
  // Enter adds a line in a suggestion, and on a touch keyboard, which has no other way to add one.
  return !shiftKey && !target.closest(".suggestion") && !matchMedia("(pointer: coarse)").matches;
}

function Editor({ commenting, entry, label, where, lines }: PartProps): VNode {
  const { ask, boxes, backToText } = commenting;
  const { id, comment } = entry;
  const root = useRef<HTMLDivElement>(null);
  const suggests = lines !== undefined && (boxes.current?.suggests === true || comment.replacement !== undefined);
  useLayoutEffect(() => {
    reveal(root.current);
    takeFocus(root.current?.querySelector("textarea") ?? null, true);
    root.current?.scrollIntoView({ block: "nearest" });
  }, [suggests]);

  function save(): void {
    boxes.close();
    backToText();
  }

  function remove(): void {
    boxes.remove(entry);
    backToText();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!closesBox(event)) return;
    // The focus is about to return to the document, where the same Enter would go on to the question.
    event.stopPropagation();
    event.preventDefault();
    save();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys that close its box
    <div ref={root} class="draft" onKeyDown={onKeyDown}>
      {suggests && (
        <div class="suggestion" spellcheck={false}>
          <div class="suggestion-title">
            Edit the lines as you want them <span class="keyboard">· Ctrl+Enter saves</span>
          </div>
          <TextBox
            id={`${id}-replacement`}
            label="Suggested lines"
            placeholder="Left empty, this suggests deleting the lines"
            value={comment.replacement ?? lines.text}
            onText={(text) => ask.dispatch(writeSuggestion(entry, lines, text))}
          />
        </div>
      )}
      <TextBox
        id={`${id}-text`}
        label={label}
        placeholder={suggests ? "Say why (optional)" : undefined}
        value={comment.text}
        onText={(text) => ask.dispatch(writeComment(entry, text))}
      />
      <div class="thread-buttons">
        <bdi class="thread-where">{where}</bdi>
        <button class="primary" onClick={save}>
          Save
        </button>
        {lines && !suggests && (
          <button class="quiet link" title="Edit these lines" onClick={() => boxes.setSuggests(true)}>
            Suggest
          </button>
        )}
        <button class="quiet" onClick={remove}>
          Remove
        </button>
      </div>
    </div>
  );
}

function Written({ commenting: { ask, boxes, backToText }, entry, where, lines, lastButton }: PartProps): VNode {
  const { text, replacement } = entry.comment;
  function remove(): void {
    boxes.remove(entry);
    backToText();
  }
  return (
    <div class="draft">
      <CommentWords text={text} replacement={replacement} replaced={lines?.text} />
      <div class="thread-buttons">
        <bdi class="thread-where">{where}</bdi>
        {!ask.isReadOnly && (
          <>
            <button class="quiet link" onClick={() => boxes.open(entry)}>
              Edit
            </button>
            <button class="quiet" onClick={remove}>
              Remove
            </button>
            {lastButton}
          </>
        )}
      </div>
    </div>
  );
}

export function Draft(props: Props): VNode {
  const { commenting, entry, isPlaced = true } = props;
  const { review, boxes } = commenting;
  const lines = useMemo(
    () => (isPlaced ? suggestionLines(entry.comment, review) : undefined),
    [review, placesKey([entry.comment])],
  );
  return boxes.current?.id === entry.id ? <Editor {...props} lines={lines} /> : <Written {...props} lines={lines} />;
}
