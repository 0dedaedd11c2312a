import type { VNode } from "preact";

interface Props {
  /** The name of the rendered view, such as "Diagram". */
  name: string;
  source: boolean;
  onChange(source: boolean): void;
}

/** Switches between a diagram or a mock-up and its source. */
export function ViewSwitch({ name, source, onChange }: Props): VNode {
  return (
    <span class="view-switch">
      <button aria-pressed={!source} onClick={() => onChange(false)}>
        {name}
      </button>
      <button aria-pressed={source} onClick={() => onChange(true)}>
        Source
      </button>
    </span>
  );
}
