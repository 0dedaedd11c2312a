import type { VNode } from "preact";
import type { Unsent } from "../../shared/ask/schema.ts";
import { Copyable } from "./copyable.tsx";
import { Words } from "./words.tsx";

interface Props {
  unsent: Record<string, Unsent>;
  /** Absent for an ask that has ended, where there is no box to put the text in. */
  onUse?(id: string): void;
  /** Absent while the store cannot be reached. */
  onDiscard?(id: string): void;
}

/** The text that has no place in an ask's answer, newest first. */
export function UnsentList({ unsent, onUse, onDiscard }: Props): VNode {
  return (
    <ul class="unsent-list" aria-label="Unsent">
      {Object.entries(unsent)
        .reverse()
        .map(([id, { reason, text }]) => (
          <li key={id}>
            <Words as="p" class="aside" text={reason} />
            <Copyable text={text}>
              {onUse && <button onClick={() => onUse(id)}>Use</button>}
              <button class="quiet" disabled={!onDiscard} onClick={() => onDiscard?.(id)}>
                Discard
              </button>
            </Copyable>
          </li>
        ))}
    </ul>
  );
}
