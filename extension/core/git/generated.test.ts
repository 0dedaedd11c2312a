// Generated histories in real repositories with hostile settings, compared with a model of HEAD, the index and the files.
import fc from "fast-check";
import { expect, test } from "vitest";
import { scaled } from "../../../scripts/property-runs.ts";
import { loadText } from "../../../server/store/texts.ts";
import { filesIn, isCode } from "../../../shared/review/diff.ts";
import { linesOf } from "../../../shared/review/places.ts";
import { placeAt } from "../../../shared/review/pointing.ts";
import { reportComment } from "../../../shared/review/report.ts";
import { isSameRepository } from "../../../shared/review/repository/repository.ts";
import { createRepositoryView } from "../../../shared/review/repository/view.ts";
import { reviewsOf } from "../../../shared/review/review.ts";
import { readChanges } from "./changes.ts";
import { gitFiles, scratchRepository } from "./testing.ts";

const PORTABLE = ["a.ts", "src/a b.md", "src/deep/日本語.txt", "-- x", "#1 (new).c", "[ab].txt"];
const NAMES = process.platform === "win32" ? PORTABLE : [...PORTABLE, 'say "hi"', "back\\slash", "ends ", "*"];
const HOSTILE = [
  ["color.ui", "always"],
  ["diff.noprefix", "true"],
  ["diff.external", "false"],
  ["diff.renames", "false"],
  ["diff.relative", "true"],
  ["diff.orderFile", ".git/info/exclude"],
  ["diff.context", "0"],
  ["diff.hide.textconv", "true"],
  ["diff.hide.binary", "true"],
  ["status.showUntrackedFiles", "no"],
  ["status.branch", "true"],
  ["status.showStash", "true"],
  ["core.quotePath", "true"],
  ["core.splitIndex", "true"],
  ["core.untrackedCache", "true"],
  ["core.abbrev", "4"],
  ["index.version", "4"],
  ["i18n.logOutputEncoding", "UTF-16"],
];

const line = fc.oneof(fc.constantFrom("", "}", "@@ -1 +1 @@", "\ta\tb", "é 語 😀"), {
  weight: 4,
  arbitrary: fc.nat(999).map((n) => `call(${n});`),
});
const lines = (maxLength) => fc.array(line, { maxLength, size: "max" });
const name = fc.constantFrom(...NAMES);
const change = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({ do: fc.constant("edit"), name, at: fc.nat(40), cut: fc.nat(2), lines: lines(2) }),
  },
  { weight: 2, arbitrary: fc.record({ do: fc.constant("stage"), name }) },
  fc.record({ do: fc.constantFrom("delete", "revert", "unstage"), name }),
  fc.record({ do: fc.constant("write"), name, lines: lines(40) }),
  fc.record({ do: fc.constant("move"), name, to: name }),
);
const history = fc.record({
  settings: fc.subarray(HOSTILE),
  first: fc.dictionary(name, lines(40), { minKeys: 3, noNullPrototype: true }),
  before: fc.array(change, { minLength: 4, maxLength: 12 }),
  during: change,
});

const textOf = (all) => all.map((one) => `${one}\n`).join("");

/** A repository, and what each of its three trees should hold. */
function modelled({ settings, first }) {
  const repository = scratchRepository();
  const head = Object.fromEntries(Object.entries(first).map(([path, all]) => [path, textOf(all)]));
  const excluded = { ".git/info/exclude": "*.log", ".git/info/attributes": "* diff=hide", "ignored.log": "x" };
  repository.commit({ ...head, ...excluded });
  for (const setting of settings) repository.git("config", ...setting);
  const index = { ...head };
  const working = { ...head };

  function write(path, text) {
    working[path] = text;
    repository.write({ [path]: text ?? null });
  }

  function apply({ do: action, name: path, at, cut, lines: added, to }) {
    const text = working[path];
    if (action === "write") write(path, textOf(added));
    if (action === "edit")
      write(
        path,
        textOf(
          (text ?? "")
            .split("\n")
            .slice(0, -1)
            .toSpliced(at, cut, ...added),
        ),
      );
    if (action === "delete" || action === "move") write(path, undefined);
    if (action === "move") write(to, text);
    if (action === "revert") write(path, head[path]);
    if (action === "stage") repository.git("update-index", "--add", "--remove", "--", path);
    if (action === "unstage") repository.git("--literal-pathspecs", "reset", "--quiet", "--", path);
    if (action === "stage" || action === "unstage") index[path] = action === "stage" ? text : head[path];
  }

  return { repository, head, index, working, apply };
}

/** Undefined if nothing differs. */
const read = (changes, { root }) =>
  readChanges(changes, root).catch((error) => void expect(error.message).toMatch(/^no file differs/));

/** Applies the entries to HEAD, as a commit of them would. */
function applied(head, entries, texts) {
  const tree = { ...head };
  for (const { path, oldPath, old } of entries) {
    expect(old && loadText(texts, old.id).text).toBe(head[oldPath ?? path]);
    tree[oldPath ?? path] = undefined;
  }
  for (const { path, next } of entries) tree[path] = next && loadText(texts, next.id).text;
  return tree;
}

/** Comments on every line of the expanded files, and gives their number. */
async function checkComments({ repository, texts }, { head, index, working }) {
  const [first] = reviewsOf({ changes: "uncommitted", repository });
  const view = createRepositoryView(first, async (ids) => ids.map((id) => loadText(texts, id)));
  await view.load(filesIn(view.review.version.parts));
  for (const file of filesIn(view.review.version.parts)) view.expandFile(file);
  const rows = filesIn(view.review.version.parts).flatMap((file) => file.rows.filter(isCode));
  for (const row of rows) {
    const place = placeAt(view.review, { from: row.line });
    const { inDiff, line: number, quote } = reportComment({ ...place, text: "Why?" }, [first]);
    const tree = inDiff.side === "old" ? head : inDiff.staged ? index : working;
    expect(tree[inDiff.path].split("\n")[inDiff.line - 1]).toBe(row.text);
    expect([number, quote]).toEqual([inDiff.line, row.text.trim()]);
    expect(linesOf(place, view.review.version).line).toBe(row.line);
  }
  return rows.length;
}

test("the files shown are those that differ, with their true texts and lines, and any later change is noticed", async () => {
  let comments = 0;
  const property = fc.asyncProperty(history, async (generated) => {
    const model = modelled(generated);
    const { repository, head, index, working } = model;
    generated.before.forEach(model.apply);
    // Whenever git reads a split index, it updates the time of the shared part.
    const ownFiles = () => gitFiles(repository).filter((file) => !file.startsWith("sharedindex."));
    const untouched = ownFiles();
    const [uncommitted, staged] = await Promise.all([read("uncommitted", repository), read("staged", repository)]);
    expect(ownFiles()).toEqual(untouched);

    const entries = uncommitted?.repository.files ?? [];
    const inFiles = entries.filter(({ isStagedText }) => !isStagedText);
    expect(applied(head, inFiles, uncommitted?.texts)).toEqual(working);
    expect(applied(head, staged?.repository.files ?? [], staged?.texts)).toEqual(index);
    expect(inFiles.filter(({ oldPath, old, next }) => !oldPath && old?.id === next?.id)).toEqual([]);
    const stagedApart = NAMES.filter((path) => index[path] !== head[path] && index[path] !== working[path]);
    const stagedTexts = entries.filter(({ isStagedText }) => isStagedText);
    const namesOf = ({ path, oldPath }) => [path, oldPath].filter((name) => stagedApart.includes(name));
    expect(new Set(stagedTexts.flatMap(namesOf))).toEqual(new Set(stagedApart));
    expect(stagedTexts.filter((entry) => namesOf(entry).length === 0)).toEqual([]);
    if (!uncommitted) return;
    comments += await checkComments(uncommitted, model);

    const contents = () => JSON.stringify(NAMES.map((path) => [index[path], working[path]]));
    const reviewed = contents();
    model.apply(generated.during);
    const later = await read("uncommitted", repository);
    expect(isSameRepository(later?.repository, uncommitted.repository)).toBe(contents() === reviewed);
  });
  await fc.assert(property, { numRuns: scaled(40) });
  expect(comments).toBeGreaterThan(scaled(400));
});
