import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { current } from "../../shared/steps/state.ts";
import { attachFiles } from "../asks/attach.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { FieldBox } from "./field-box.tsx";
import { Thumbnails } from "./thumbnails.tsx";

/** What can go with any answer: a note and images. */
export function Extras({ ask }: { ask: PageAsk }): VNode {
  const { steps, dispatch } = ask;
  const { draft } = current(steps);
  const picker = useRef<HTMLInputElement>(null);
  const noting = draft.note !== "" || steps.field === "note";
  return (
    <div class="extras">
      {noting && (
        <div class="note">
          <label class="aside" for="note">
            Note
          </label>
          <FieldBox ask={ask} field="note" label="Note" />
        </div>
      )}
      {draft.images.length > 0 && <Thumbnails ask={ask} />}
      <div class="adders">
        {!noting && (
          <button class="quiet" onClick={() => dispatch({ type: "focus", field: "note" })}>
            Add a note
          </button>
        )}
        {!ask.snapshot.noImages ? (
          <button class="quiet" title="Or paste or drop one" onClick={() => picker.current?.click()}>
            Add an image
          </button>
        ) : (
          <span class="aside">{ask.snapshot.noImages}</span>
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
