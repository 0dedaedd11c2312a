import type { Link as LinkNode } from "mdast";
import type { ComponentChildren, VNode } from "preact";
import { addressAfter } from "../../shared/markdown/inline.ts";
import { goToPlace } from "../controls/go-to-place.ts";

/** Scrolls to the anchor without following the link. Following it would replace the token in the page's address. */
function jump(event: MouseEvent, anchor: number): void {
  event.preventDefault();
  const prose = (event.currentTarget as Element).closest(".prose");
  goToPlace(prose?.querySelector(`[data-anchor="${anchor}"]`));
}

interface Props {
  node: LinkNode;
  /** The link is in a document under review, whose reader must see all that it says. */
  inDocument?: boolean;
  children: ComponentChildren;
}

function Name({ node, children }: Props): VNode {
  const { jump: anchor, local } = node.data ?? {};
  if (anchor !== undefined) {
    const go = (event: MouseEvent): void => jump(event, anchor);
    return (
      <a href={node.url} onClick={go} onAuxClick={(event) => event.preventDefault()}>
        {children}
      </a>
    );
  }
  if (local) return <>{children}</>;
  return (
    <a href={node.url} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

/**
 * A link to the web opens in a new tab. A path cannot be opened from the page, so it is shown after the link's text.
 * So is the link's title, and in a document a web address.
 */
export function Link({ node, inDocument, children }: Props): VNode {
  const { jump: anchor, local } = node.data ?? {};
  const address = anchor === undefined && (local || inDocument) && addressAfter(node);
  const details = [address, node.title].filter(Boolean).join(", ");
  return (
    <>
      <Name node={node}>{children}</Name>
      {details && (
        <span class="path">
          {" "}
          <bdi dir={address ? "ltr" : "auto"}>({details})</bdi>
        </span>
      )}
    </>
  );
}
