import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { bodyOf, hasPreviews, titleOf } from "../../shared/question.ts";
import { current } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { Options } from "./options.tsx";
import { Preview } from "./preview.tsx";
import { Label, RichText } from "./rich-text.tsx";
import { TextBox } from "./text-box.tsx";
import { Thumbnails } from "./thumbnails.tsx";
import { attachFiles } from "./use-input.ts";

const GUIDES = {
  skipped: "You skipped this question.",
  delegated: "You left this to the agent.",
  multiselect: "Choose any number.",
} as const;

/** What can go with any answer: a note and images. */
function Extras({ ask }: { ask: PageAsk }): VNode {
  const { steps, dispatch } = ask.controller;
  const { draft } = current(steps);
  const picker = useRef<HTMLInputElement>(null);
  const noting = draft.note !== "" || steps.field === "note";
  return (
    <div class="extras">
      {noting && (
        <div class="note">
          <label for="note">Note</label>
          <TextBox
            id="note"
            label="Note"
            value={draft.note}
            onText={(text) => dispatch({ type: "edit", field: "note", text })}
            onFocus={() => dispatch({ type: "focus", field: "note" })}
          />
        </div>
      )}
      {draft.images.length > 0 && <Thumbnails controller={ask.controller} />}
      <div class="adders">
        {!noting && (
          <button type="button" class="quiet" onClick={() => dispatch({ type: "focus", field: "note" })}>
            Add a note
          </button>
        )}
        {ask.snapshot.takesImages ? (
          <button type="button" class="quiet" title="Or paste or drop one" onClick={() => picker.current?.click()}>
            Add an image
          </button>
        ) : (
          <span class="aside">The current model takes no images.</span>
        )}
        <input
          ref={picker}
          type="file"
          accept="image/png,image/jpeg,image/gif,image/webp"
          multiple
          hidden
          onChange={({ currentTarget: input }) => {
            attachFiles(ask, [...(input.files ?? [])]);
            input.value = "";
          }}
        />
      </div>
    </div>
  );
}

export function QuestionStep({ ask }: { ask: PageAsk }): VNode {
  const { controller } = ask;
  const { question, draft } = current(controller.steps);
  const split = hasPreviews(question);
  const passed = draft.state === "skipped" || draft.state === "delegated" ? draft.state : undefined;
  const guide = passed ?? (question.type === "multiselect" ? question.type : undefined);
  return (
    <fieldset class="question">
      <legend>
        <h1 id="heading" tabIndex={-1} dir="auto">
          <Label text={titleOf(question)} />
        </h1>
      </legend>
      <RichText text={bodyOf(question)} />
      <RichText text={question.context} />
      {guide && <p class="aside">{GUIDES[guide]}</p>}
      <div class={split ? "answer split" : "answer"}>
        {question.type === "text" ? (
          <TextBox
            id="text"
            label={titleOf(question)}
            rows={3}
            placeholder={question.placeholder ?? "Type your answer. Shift+Enter adds a line."}
            value={draft.text}
            onText={(text) => controller.dispatch({ type: "edit", field: "text", text })}
            onFocus={() => controller.dispatch({ type: "focus", field: "text" })}
          />
        ) : (
          <Options controller={controller} />
        )}
        {split && <Preview controller={controller} />}
        <Extras ask={ask} />
      </div>
    </fieldset>
  );
}
