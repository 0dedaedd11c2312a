// Brings a place in a document into view, for a link, the outline, a change or a comment.

/** Unfolds what hides the element, as the browser does when its find has a match there. */
export function reveal(element: Element | null | undefined): void {
  const folded = element?.closest(".document [hidden]");
  folded?.dispatchEvent(new Event("beforematch"));
  folded?.removeAttribute("hidden");
  element?.closest("details")?.setAttribute("open", "");
  element?.closest(".document")?.closest("details")?.setAttribute("open", "");
}

/** Scrolls to a place in a document. The focus goes there too, so that no key reaches the answer. */
export function goToPlace(element: Element | null | undefined, block: ScrollLogicalPosition = "start"): void {
  reveal(element);
  element?.closest<HTMLElement>(".document-body")?.focus({ preventScroll: true });
  element?.scrollIntoView({ block });
}
