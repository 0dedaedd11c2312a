import type { VNode } from "preact";
import { current } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { Picture } from "../controls/picture.tsx";

export function Thumbnails({ ask }: { ask: PageAsk }): VNode {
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
