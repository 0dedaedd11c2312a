import { titleOf } from "../../shared/ask/question.ts";
import { isTextSelected } from "../../shared/steps/replacing.ts";
import { current } from "../../shared/steps/state.ts";
import { FieldBox } from "./field-box.tsx";
import { NEW_LINE, type View } from "./view.ts";

export const text: View = {
  Answer({ ask }) {
    const { question } = current(ask.steps);
    return (
      <div>
        <FieldBox
          ask={ask}
          field="text"
          label={titleOf(question)}
          rows={3}
          placeholder={question.placeholder ?? "Type your answer"}
        />
        <p class="aside guide keyboard">
          {isTextSelected(ask.steps) && "Typing replaces this text. → keeps it. "}
          {NEW_LINE}
        </p>
      </div>
    );
  },
  keys: () => "",
};
