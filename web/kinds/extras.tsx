import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { current } from "../../shared/steps/state.ts";
import { attachFiles } from "../asks/attach.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { Picture } from "../controls/picture.tsx";
import { FieldBox } from "./field-box.tsx";

function Thumbnails({ ask }: { ask: PageAsk }): VNode {
  const { images } = current(ask.steps).draft;
  function remove(id: string): void {
    ask.dispatch({
      type: "images",
      step: ask.steps.step,
      images: images.filter((image) => image.id !== id),
    });
    // The button that had the focus is about to go.
    document.getElementById("heading")?.focus({ preventScroll: true });
  }
  return (
    <ul class="thumbs" aria-label="Attached images">
      {images.map(({ id, name }) => (
        <li key={id}>
          <Picture kind="attachment" source={id} alt={name} />
          <button class="remove" aria-label={`Remove ${name}`} onClick={() => remove(id)}>
            ×
          </button>
        </li>
      ))}
    </ul>
  );
}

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
