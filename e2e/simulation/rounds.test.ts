// Takes plans, patches and a repository's changes through five rounds of edits, with threads, replies and Viewed marks.
import { expect, test } from "vitest";
import { readChanges } from "../../extension/core/git/changes.ts";
import { scratchRepository } from "../../extension/core/git/testing.ts";
import { SEED, scaled } from "../../scripts/property-runs.ts";
import { wholeReviews } from "../../server/store/reviews/rounds.ts";
import { filesIn } from "../../shared/review/diff.ts";
import { linesIn } from "../../shared/review/file.ts";
import { stillViewed } from "../../shared/review/follow/next-round.ts";
import { viewedId } from "../../shared/review/places.ts";
import { placeAt, placeOfRows } from "../../shared/review/pointing.ts";
import { reviewOf } from "../../shared/review/testing.ts";
import { stepRound, withReplies, withSent } from "../../shared/review/threads/round.ts";
import { shownThreads } from "../../shared/review/threads/shown.ts";
import { createEditor, type File, render } from "./edited-files.ts";
import { random } from "./world.ts";

const ROUNDS = 5;
const passagesOf = (file: File) => file.sections.flat();
const passageIn = (file: File, id: number) => passagesOf(file).find((passage) => passage.id === id);
const wordsIn = (file: File, id: number) => passageIn(file, id)?.words.join(" ");

/** Each version of the files: edited, left alone, renamed, or reverted to any earlier version. The first is the base. */
function historyOf(rng, paths: string[]): File[][] {
  const editor = createEditor(rng);
  const history = [paths.map(editor.newFile)];
  function nextOf(file: File, nth: number): File {
    // The first file always has changes, so that there is always something to review.
    if (nth === 0) return { ...editor.edited(file), firstNumber: 1 + history.length };
    const roll = history.length === 1 ? 9 : rng.below(10);
    if (roll < 2) return file;
    if (roll < 4) return rng.one(history)[nth];
    const renamed = { ...file, path: `renamed${history.length}-${paths[nth]}` };
    return roll < 6 ? rng.one([renamed, editor.edited(renamed)]) : editor.edited(file);
  }
  while (history.length <= ROUNDS + 1) {
    const isPlanReverted = paths.length === 1 && history.length > 2 && rng.below(5) === 0;
    history.push(isPlanReverted ? rng.one(history) : history.at(-1).map(nextOf));
  }
  return history;
}

/** The place of a comment on a whole passage, if the review shows all of its lines. */
function placeOf(review, file: File, id: number) {
  const [from, to] = render(file).ranges.get(id);
  if (!review.version.parts) return placeAt(review, { from, to });
  const shown = filesIn(review.version.parts).find(({ path }) => path === file.path);
  const isShown = shown && linesIn(shown.text, from, to).length === to - from + 1;
  return isShown ? placeOfRows(review, shown, "new", [{ new: from }, { new: to }]) : undefined;
}

/**
 * The texts alone cannot tell which of two equal neighbours is the older. Nor can they tell a move from a copy whose
 * original was deleted or reworded in the same round. In those two cases either passage is right.
 */
function isAsGood(found: number, own: number, last: File, now: File): boolean {
  function areNeighbours(file: File): boolean {
    const passages = passagesOf(file).filter(({ id }) => id === found || passageIn(last, id));
    const [from, to] = [own, found].map((id) => passages.indexOf(passageIn(file, id))).sort((a, b) => a - b);
    const [first, ...others] = passages.slice(from, to + 1);
    return from >= 0 && others.every(({ origin, words }) => origin === first.origin || `${words}` === `${first.words}`);
  }
  const isCopy = !passageIn(last, found) && passageIn(now, found).origin === passageIn(last, own)?.origin;
  return (
    found === own || (isCopy && wordsIn(now, own) !== wordsIn(last, own)) || areNeighbours(now) || areNeighbours(last)
  );
}

/** A user who comments, answers and marks files, and who checks each round against the ids of the passages. */
function createUser(rng, base: File[], tally) {
  /** By the id of a thread: its file and passage, the passage's words at the user's last message, and all messages. */
  const truths = new Map();
  /** By the index of a file: its name and text when the user marked it. */
  const seen = new Map();
  const stateOf = (file: File) => `${file.path}\n${render(file).text}`;
  let before;
  let threads = [];
  let viewed = {};

  function checkThread({ id, place, above, changed, messages }, review, files: File[]) {
    const truth = truths.get(id);
    expect(messages.map(({ by, text }) => [by, text])).toEqual(truth.messages);
    const file = files[truth.nth];
    if (passageIn(file, truth.passage) && placeOf(review, file, truth.passage)) tally[above ? "above" : "inPlace"]++;
    if (above) return;
    const isRemoved = place.side === "old";
    const shown = isRemoved ? base[truth.nth] : file;
    if (place.path) expect(place.path).toBe(shown.path);
    // A call that has grown over more lines may keep its thread on the first of them.
    const lastLine = place.lastLine ?? place.line;
    const isOn = ([from, to]: number[]) => from === place.line && (changed ? lastLine <= to : lastLine === to);
    const [found] = [...render(shown).ranges].find(([, range]) => isOn(range)) ?? [];
    const about = `thread ${id} of passage ${truth.passage} at ${JSON.stringify(place)}`;
    expect(found && isAsGood(found, truth.passage, truth.lastSeenIn, shown), about).toBe(true);
    Object.assign(truth, { passage: found, lastSeenIn: shown });
    expect(changed, about).toBe(isRemoved || wordsIn(file, found) !== truth.words);
  }

  function checkViewed(review, files: File[]) {
    for (const shown of filesIn(review.version.parts)) {
      const nth = files.findIndex(({ path }) => path === shown.path);
      if (nth >= 0) expect(viewed[viewedId(review, shown)] ?? false).toBe(seen.get(nth) === stateOf(files[nth]));
    }
  }

  function markViewed(review, files: File[]) {
    seen.clear();
    for (const shown of filesIn(review.version.parts)) {
      const nth = files.findIndex(({ path }) => path === shown.path);
      if (nth >= 0 && rng.below(2)) viewed[viewedId(review, shown)] = true;
      if (viewed[viewedId(review, shown)]) seen.set(nth, stateOf(files[nth]));
    }
  }

  function send(review, files: File[], ask: string) {
    const comments = {};
    const numbers = {};
    function write(id: string, place, truth) {
      comments[id] = { ...place, text: `Comment in ${ask}` };
      const messages = [...(truth.messages ?? []), ["user", comments[id].text]];
      truths.set(id, {
        ...truth,
        lastSeenIn: files[truth.nth],
        words: wordsIn(files[truth.nth], truth.passage),
        messages,
      });
    }
    for (const { id, place, above } of threads)
      if (!above && place.side !== "old" && rng.below(8) === 0) write(id, place, truths.get(id));
    for (const [nth, file] of files.entries()) {
      for (const { id: passage } of passagesOf(file)) {
        const place = rng.below(5) === 0 && placeOf(review, file, passage);
        const id = `c${truths.size}`;
        numbers[id] = truths.size + 1;
        if (place) write(id, place, { nth, passage });
      }
    }
    threads = withSent(threads, review, { ask, comments, numbers });
  }

  return function takeRound(review, files: File[], ask: string) {
    if (before) {
      const answered = threads.filter(() => rng.below(4) === 0);
      const text = `Resolved. You: approved in ${ask}`;
      for (const { id } of answered) truths.get(id).messages.push(["agent", text]);
      const replies = answered.map(({ number }) => ({ id: number, text, by: "user", resolved: true }));
      // Threads are stored between rounds.
      threads = JSON.parse(JSON.stringify(withReplies(stepRound(before, threads, review).threads, replies, ask)));
      viewed = stillViewed(before, viewed, review);
    }
    const shown = shownThreads({ ...review, threads }, { comments: {}, resolved: {} });
    expect(shown.flatMap(({ id, resolved }) => (resolved ? [] : id)).sort()).toEqual([...truths.keys()].sort());
    for (const thread of shown) checkThread(thread, review, files);
    checkViewed(review, files);
    markViewed(review, files);
    send(review, files, ask);
    before = review;
  };
}

/** `start` gives the function that shows each version, as one review for each user. */
async function play(runs: number, paths: string[], start: (base: File[]) => (files: File[]) => Promise<unknown[]>) {
  const tally = { inPlace: 0, above: 0 };
  for (let run = 0; run < runs; run++) {
    const rng = random(SEED * 1_000_003 + run * 7919);
    const history = historyOf(rng, paths);
    const reviewsOf = start(history[0]);
    const users = [];
    for (let round = 1; round < history.length; round++) {
      for (const [at, review] of (await reviewsOf(history[round])).entries()) {
        users[at] ??= createUser(rng, history[0], tally);
        try {
          users[at](review, history[round], `ask${round}`);
        } catch (cause) {
          throw new Error(`Run ${run}, round ${round}: ${cause.message}`, { cause });
        }
      }
    }
  }
  // Listing threads above must not be the easy way out.
  expect(tally.inPlace / (tally.inPlace + tally.above)).toBeGreaterThan(0.9);
}

test("in a plan, each thread is on its own passage or listed above, and says truly whether it has changed", async () => {
  await play(scaled(100), ["plan.md"], () => async ([file]) => [reviewOf(file.path, render(file).text)]);
}, 120_000);

test("the same holds in a patch and in a repository's changes, where a file stays Viewed only as it was seen", async () => {
  await play(scaled(8), ["main.md", "net.ts", "notes.md"], (base) => {
    const repository = scratchRepository();
    const textsOf = (files: File[]) => Object.fromEntries(files.map((file) => [file.path, render(file).text]));
    repository.commit(textsOf(base));
    let written = base;
    return async (files) => {
      repository.write({ ...Object.fromEntries(written.map(({ path }) => [path, null])), ...textsOf(files) });
      written = files;
      repository.git("add", "-A");
      const { repository: changes, texts } = await readChanges("uncommitted", repository.root);
      const [whole] = wholeReviews({ changes: "uncommitted", repository: changes }, texts);
      return [reviewOf("review.diff", repository.git("diff", "--cached")), whole];
    };
  });
}, 120_000);
