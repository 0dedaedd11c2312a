import { useRef } from "preact/hooks";
import { titleOf } from "../../shared/ask/question.ts";
import { isTextSelected } from "../../shared/steps/replacing.ts";
import { current } from "../../shared/steps/state.ts";
import type { View } from "./view.ts";

/** A password box drops line breaks, which a private key needs. So the box holds this character in their place. */
const BREAK = "\u2424";

export const secret: View = {
  Answer({ ask }) {
    const { question, draft } = current(ask.steps);
    const edit = ({ value }: HTMLInputElement, at: number): void =>
      ask.dispatch({ type: "edit", field: "text", text: value.replaceAll(BREAK, "\n"), at });
    /** What the box held after the last paste. Dots would not show that a second paste had joined it. */
    const lastPaste = useRef("");
    // An earlier secret stays selected even after a click or an arrow, since nobody can edit text that they cannot see.
    const selectEarlier = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
      if (isTextSelected(ask.steps)) currentTarget.select();
    };
    return (
      <input
        id="text"
        class="secret"
        type="password"
        aria-label={titleOf(question)}
        placeholder={question.placeholder ?? "Paste or type it"}
        // Browsers ignore `off` on a password, and offer to save it.
        autocomplete="one-time-code"
        value={draft.text.replaceAll("\n", BREAK)}
        onInput={({ currentTarget, timeStamp }) => edit(currentTarget, timeStamp)}
        onFocus={(event) => {
          ask.dispatch({ type: "focus", field: "text" });
          selectEarlier(event);
        }}
        onClick={selectEarlier}
        onKeyDown={selectEarlier}
        onBeforeInput={selectEarlier}
        onPaste={(event) => {
          const box = event.currentTarget;
          const pasted = event.clipboardData?.getData("text/plain") ?? "";
          // The guard's listener runs after this one, so check here whether the page takes input yet.
          if (!pasted || ask.locked || box.closest("[data-listening=false]")) return;
          event.preventDefault();
          if (isTextSelected(ask.steps) || box.value === lastPaste.current) box.select();
          box.setRangeText(pasted.replace(/\r\n?|\n/g, BREAK), box.selectionStart ?? 0, box.selectionEnd ?? 0, "end");
          lastPaste.current = box.value;
          edit(box, event.timeStamp);
        }}
      />
    );
  },
  guide: "Hidden, and kept out of the conversation. It stays in this tab until you send.",
  keys: (steps) => (isTextSelected(steps) ? "What you type or paste replaces it." : ""),
};
