import type { Link as LinkNode } from "mdast";
import type { ComponentChildren, VNode } from "preact";
import { addressAfter } from "../../shared/markdown/inline.ts";
import { goToPlace } from "../reader/units.ts";

/** Scrolls by itself: the page's address holds its token, which a fragment would replace. */
function jump(event: MouseEvent, anchor: number): void {
  event.preventDefault();
  const prose = (event.currentTarget as Element).closest(".prose");
  goToPlace(prose?.querySelector(`[data-anchor="${anchor}"]`));
}

/** A link to the web opens in a new tab. A path cannot be opened from the page, so it is shown after its text. */
export function Link({ node, children }: { node: LinkNode; children: ComponentChildren }): VNode {
  const { jump: anchor, local } = node.data ?? {};
  const title = node.title ?? undefined;
  if (anchor !== undefined) {
    const go = (event: MouseEvent): void => jump(event, anchor);
    return (
      <a href={node.url} title={title} onClick={go} onAuxClick={(event) => event.preventDefault()}>
        {children}
      </a>
    );
  }
  if (!local) {
    return (
      <a href={node.url} title={title} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    );
  }
  const path = addressAfter(node);
  return (
    <>
      <span title={title ?? node.url}>{children}</span>
      {path && (
        <span class="path">
          {" "}
          <bdi dir="ltr">({path})</bdi>
        </span>
      )}
    </>
  );
}
