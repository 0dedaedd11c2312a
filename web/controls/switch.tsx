import type { VNode } from "preact";

interface Props {
  /** The names of the two views: the one for `false`, and the one for `true`. */
  names: [string, string];
  /** A picture for each view, which replaces its name in a narrow window. */
  icons?: [VNode, VNode];
  value: boolean;
  /** The key that switches to the other view while the user is in a document. */
  shortcut: string;
  onChange(value: boolean): void;
}

/** Switches between two views of a document. */
export function Switch({ names, icons, value, shortcut, onChange }: Props): VNode {
  return (
    <span class="switch">
      {names.map((name, index) => {
        const pressed = value === (index === 1);
        return (
          <button
            key={name}
            aria-label={name}
            aria-pressed={pressed}
            data-key={pressed ? undefined : shortcut}
            title={`${name} (${shortcut})`}
            onClick={() => onChange(index === 1)}
          >
            {icons?.[index]}
            <span>{name}</span>
          </button>
        );
      })}
    </span>
  );
}
