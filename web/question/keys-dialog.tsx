import type { VNode } from "preact";
import { Modal } from "../controls/modal.tsx";

const KEYS = [
  ["A digit", "Choose that option. Several toggle several"],
  ["y n", "Choose Yes or No, on a confirm"],
  ["↑ ↓ Space", "Move, and choose or toggle"],
  ["Other keys", "Write, from the first key: 15 and 2FA are text"],
  ["Backspace", "Undo the last key"],
  ["A number", "On the review, pick that answer to change"],
  ["Enter", "Next; on the last step, send; in a document, go to the question"],
  ["Shift+Enter", "New line, as is Ctrl+J"],
  ["Ctrl+Z ⌘Z", "Bring back what typing replaced"],
  ["Esc", "Back"],
  ["Alt+C F2", "Note; in a document, comment, as does Alt+M"],
  ["] [", "In a document, go to the next or previous change since your last review"],
  ["t T c", "In a document, go to the next or previous open thread, or switch between Changes and Clean"],
  ["n p /", "In a diff, go to the next or previous file, or filter the files"],
  ["v x s", "In a diff, mark the file Viewed, fold it, or switch the layout"],
  ["e E a", "In changes from git, expand the hunk or the whole file, or switch to Since my last review"],
  ["Ctrl+F ⌘F", "Find. In a long diff, press it twice for the browser's own"],
  ["Alt+G F9", "Go to the review"],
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
