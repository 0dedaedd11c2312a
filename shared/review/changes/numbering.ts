// The numbers that only count the steps of a plan. A new step changes all those below it, and that is no change of theirs.

const NUMBER = String.raw`\d{1,3}(?:\.\d{1,2}){0,3}`;
const NAMES =
  "step|phase|stage|part|task|milestone|section|chapter|schritt|étape|paso|passo|fase|шаг|этап|ステップ|步骤|阶段";
/** `Step 4:` counts, and the number in `Step 4 is slow` refers to a step. */
const NAMED = new RegExp(
  String.raw`^([*_]{0,3}(?:${NAMES}) ?)${NUMBER}(?=[*_]{0,3}(?: ?[:：]|[.)](?:\s|[*_]|$)| [—–-] |$))`,
  "i",
);
/** `4. Rollout` and `2.1 Rollout` count, and `2024 roadmap` and `1.5 times faster` do not. */
const BARE = /^([*_]{0,3})(?:\d{1,2}(?:\.\d{1,2}){0,3}(?=[.)] )|\d{1,2}(?:\.\d{1,2}){1,3}(?= \p{Lu}\p{Ll}))/u;

/** The start of a heading, a paragraph or a list item, with 1 in place of the number that counts it. */
export function withoutStepNumber(text: string): string {
  return text.replace(NAMED, (_, name) => `${name}1`).replace(BARE, (_, emphasis) => `${emphasis}1`);
}

/** Whether a table row's first cell counts the rows, given that cell of the row above and of the row below. */
export function countsRows(cell: string, above = "", below = ""): boolean {
  if (!/^\d{1,3}$/.test(cell)) return false;
  return cell === "1" || above === String(Number(cell) - 1) || below === String(Number(cell) + 1);
}
