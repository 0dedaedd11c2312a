import type { VNode } from "preact";
import { isTextSelected } from "../../shared/steps/replacing.ts";
import { current } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { TextBox, type TextBoxProps } from "../controls/text-box.tsx";

interface Props extends Pick<TextBoxProps, "label" | "placeholder" | "rows" | "tabIndex"> {
  ask: PageAsk;
  field: "text" | "note";
}

/** The box of one field of the question on screen. */
export function FieldBox({ ask, field, ...box }: Props): VNode {
  return (
    <TextBox
      {...box}
      id={field}
      value={current(ask.steps).draft[field]}
      onText={(text, at) => ask.dispatch({ type: "edit", field, text, at })}
      onFocus={() => ask.dispatch({ type: "focus", field })}
      onCaret={() => isTextSelected(ask.steps) && ask.dispatch({ type: "deselect" })}
    />
  );
}
