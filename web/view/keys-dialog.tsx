import type { VNode } from "preact";
import { Modal } from "./modal.tsx";

const KEYS = [
  ["↑ ↓ 1–9", "Choose. On the review, a digit changes that answer"],
  ["Space", "Toggle, in a multiple choice"],
  ["Letters", "Write: in the filter, Other or a note"],
  ["Enter", "Next; on the last step, send"],
  ["Shift+Enter", "New line, as is Ctrl+J"],
  ["Esc", "Back"],
  ["Tab", "Reach the buttons and the step list, where ← → move"],
  ["?", "This list"],
];

export function KeysDialog({ onClose }: { onClose: () => void }): VNode {
  return (
    <Modal title="Keys" onClose={onClose}>
      <dl class="key-list">
        {KEYS.map(([keys, does]) => (
          <div key={keys}>
            <dt>
              <kbd class="key">{keys}</kbd>
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
    </Modal>
  );
}
