// The entry to all that needs the markdown parser, which loads only for an ask that needs it.
export { prepareDocument, prepareRound } from "../../../../../shared/diff/prepare.ts";
export { prepareMarkdown } from "../../../../../shared/markdown/prepare.ts";
export { toBlocks } from "./blocks.ts";
