// The entry to all that needs the markdown parser, which loads only for an ask that needs it.

export { prepareMarkdown } from "../../../../../shared/markdown/prepare.ts";
export { prepareClean, prepareDocument, prepareRound } from "../../../../../shared/review/changes/prepare.ts";
export { toBlocks } from "./blocks.ts";
