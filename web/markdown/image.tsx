import type { VNode } from "preact";
import { useVisuals } from "../view/use-visuals.ts";

/** A local image that markdown names. */
export function Image({ source, alt }: { source: string; alt: string }): VNode {
  const visuals = useVisuals(true);
  if (visuals) return <visuals.Picture kind="file" source={source} alt={alt} />;
  return <i class="aside">{`${alt || source} (loading…)`}</i>;
}
