export const HIDDEN_WORD = "wipe";

/** Texts with that word in a place that markdown usually does not show. `shot.svg` is a local image. */
export const HIDING_PLACES = {
  "an HTML comment": "<!-- wipe -->",
  "an HTML attribute": '<span title="wipe" hidden>a</span>',
  "a link's title": '[a](https://example.com "wipe")',
  "the end of a long title": `[a](a.md "${"long ".repeat(500)}wipe")`,
  "a link's address": "[a](https://example.com/wipe)",
  "an unused definition": "[//]: # (wipe)",
  "a used definition's label": "[a][wipe]\n\n[wipe]: https://example.com",
  "a repeated definition": "[b]\n\n[b]: https://example.com\n[b]: https://example.com/wipe",
  "an unused footnote": "[^1]: wipe",
  "a repeated footnote": "a[^2]\n\n[^2]: one\n[^2]: wipe",
  "a footnote's label": "[^wipe]: a",
  "a fence's label": "```wipe\na\n```",
  "the rest of a fence's label": "```js wipe\na\n```",
  "a cell beyond the header's": "| a |\n|---|\n| b | wipe |",
  "an image's alt text": "![wipe](shot.svg)",
  "an image's title": '![a](shot.svg "wipe")',
  "a link in alt text": "![a [b](wipe.md)](shot.svg)",
  "a linked image's address": "[![a](https://example.com/wipe.png)](https://example.com)",
  "an image's data": "![a](data:text/plain,wipe)",
};
