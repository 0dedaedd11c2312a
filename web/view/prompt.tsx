import type { VNode } from "preact";
import type { Controller } from "../../shared/steps/controller.ts";
import { replyOf } from "../../shared/steps/state.ts";
import { Modal } from "./modal.tsx";
import { TextBox } from "./text-box.tsx";

/** The two ways to end an ask without answering it. */
export function Prompt({ controller }: { controller: Controller }): VNode {
  const { steps, dispatch } = controller;
  const replying = steps.prompt === "reply";
  const close = (): void => dispatch({ type: "escape" });
  return (
    <Modal title={replying ? "Reply instead" : "Cancel these questions?"} onClose={close}>
      <p>
        {replying
          ? "For when the questions are the wrong ones. The agent gets only this message."
          : "The agent gets none of your answers, and nothing is approved."}
      </p>
      {replying && (
        <TextBox
          id="reply"
          label="Your message"
          rows={3}
          value={replyOf(steps).text}
          onText={(text) => dispatch({ type: "editReply", text })}
        />
      )}
      <p class="hint" role="status">
        {steps.hint}
      </p>
      <div class="ways-on">
        <button type="button" onClick={close}>
          Keep answering
        </button>
        <button type="button" class="primary" onClick={() => dispatch({ type: "next" })}>
          {replying ? "Send reply" : "Yes, cancel"}
        </button>
      </div>
    </Modal>
  );
}
