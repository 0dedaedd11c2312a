import type { VNode } from "preact";

/** The key that does what it stands beside. A screen reader skips it. */
export function Key({ name }: { name: string | number }): VNode {
  return (
    <span class="key" aria-hidden="true">
      {name}
    </span>
  );
}
