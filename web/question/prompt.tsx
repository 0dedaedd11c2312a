import type { VNode } from "preact";
import type { PageAsk } from "../asks/page-ask.ts";
import { Modal } from "../controls/modal.tsx";
import { TextBox } from "../controls/text-box.tsx";
import { hintOf } from "./status.tsx";

/** The two ways to end an ask without answering it. */
export function Prompt({ ask }: { ask: PageAsk }): VNode {
  const { steps, dispatch } = ask;
  const replying = steps.prompt?.type === "reply";
  const close = (): void => dispatch({ type: "escape" });
  return (
    <Modal title={replying ? "Reply instead" : "Cancel these questions?"} onClose={close}>
      <p>
        {replying
          ? "Ask about an option, or say that the questions are wrong. Your answers wait here, unsent, until the agent asks again."
          : "The agent gets none of your answers, and nothing is approved."}
      </p>
      {replying && (
        <TextBox
          id="reply"
          label="Your message"
          rows={3}
          value={steps.reply}
          onText={(text) => dispatch({ type: "editReply", text })}
        />
      )}
      <p class="hint" role="status">
        {hintOf(ask)}
      </p>
      <div class="ways-on">
        <button class={replying ? undefined : "primary"} onClick={close}>
          Keep answering
        </button>
        <button
          class={replying ? "primary" : undefined}
          aria-busy={ask.locked}
          onClick={() => dispatch({ type: replying ? "next" : "confirmCancel" })}
        >
          {replying ? "Send reply" : "Yes, cancel"}
        </button>
      </div>
    </Modal>
  );
}
