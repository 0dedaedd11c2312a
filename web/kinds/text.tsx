import { titleOf } from "../../shared/ask/question.ts";
import { current } from "../../shared/steps/state.ts";
import { FieldBox } from "../question/field-box.tsx";
import { NEW_LINE, type View } from "./view.ts";

export const text: View = {
  Answer({ ask }) {
    const { question } = current(ask.steps);
    return (
      <FieldBox
        ask={ask}
        field="text"
        label={titleOf(question)}
        rows={3}
        placeholder={question.placeholder ?? "Type your answer"}
      />
    );
  },
  keys: () => NEW_LINE,
};
