// An answer about a repository that changes during the review.
import { describe, expect, test, vi } from "vitest";
import { act, NEXT, reply, world } from "../../e2e/support/fake-agent.ts";
import { createServe } from "../../server/store/serve.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { formatResult } from "../../shared/result/result.ts";
import { prepareDocument } from "../../shared/review/changes/prepare.ts";
import { filesIn } from "../../shared/review/diff.ts";
import { placeAt } from "../../shared/review/pointing.ts";
import { createRepositoryView } from "../../shared/review/repository/view.ts";
import { reviewsOf } from "../../shared/review/review.ts";
import { scratchRepository } from "./git/testing.ts";

const REVIEW = repairArguments({ question: "Commit?", options: ["Approve", "Revise"], changes: "uncommitted" });
const APPROVE = [{ type: "pick", row: 0 }, NEXT];
const REVISE = [{ type: "pick", row: 1 }, NEXT];
const WARNING = "The repository has changed since the user saw it. The answer is about the earlier changes.";
const LINES = Array.from({ length: 30 }, (_, at) => `step(${at + 1});\n`).join("");

function reviewing() {
  const repository = scratchRepository();
  const head = repository.commit({ "a.ts": LINES }).slice(0, 7);
  repository.write({ "a.ts": `${LINES}last();\n` });
  const place = world(repository.root);
  const agent = place.startAgent();
  const open = () => agent.runtime.asks.held().findLast(({ signal }) => !signal.aborted);
  /** Acts on the open ask, and gives the ask that follows it. */
  async function held(...actions) {
    const ask = open();
    expect(await act(ask, ...actions)).toBeUndefined();
    expect(ask.stored.state.ended).toMatchObject({ held: true, got: [] });
    return vi.waitUntil(open);
  }
  return { ...place, ...agent, repository, head, open, held };
}

const linesOf = async (outcome) => formatResult(REVIEW.questions, await outcome).content[0].text.split("\n");

/** Comments on a line that only expanding shows. */
async function commentOn(ask, text) {
  const view = createRepositoryView(reviewsOf(ask.questionnaire)[0], ask.loadTexts);
  const file = () => filesIn(view.review.version.parts)[0];
  await view.load([file()]);
  view.expandFile(file());
  const place = placeAt(view.review, { from: file().rows.find((row) => row.text === text).line });
  act(ask, { type: "comment", id: "cfirst", comment: { ...place, text: "Why?" } });
}

test("the result says what was reviewed, and a comment has the file's own line", async () => {
  const { call, head } = reviewing();
  const { ask, outcome } = await call(REVIEW);
  await commentOn(ask, "step(5);");
  await act(ask, ...APPROVE);
  expect((await linesOf(outcome)).slice(0, 3)).toEqual([
    "1 -> Approve",
    `Reviewed: 1 file, uncommitted changes on ${head}`,
    expect.stringMatching(/^Comment on "step\(5\);" \(a\.ts:5\): "Why\?"/),
  ]);
  expect((await outcome).comments).toMatchObject([{ source: "changes", line: 5, inDiff: { path: "a.ts", line: 5 } }]);
});

test("an approval is held every time: for an edit, a new file, staging, and a line that only the index has", async () => {
  const { call, repository, held, open } = reviewing();
  const { outcome } = await call(REVIEW);
  const stageUnseen = () => {
    repository.write({ "new.ts": "wipe();" });
    repository.git("add", "new.ts");
    repository.write({ "new.ts": "" });
  };
  for (const change of [
    () => repository.write({ "a.ts": "other" }),
    () => repository.write({ "new.ts": "" }),
    () => repository.git("add", "a.ts"),
    () => repository.git("add", "new.ts"),
    stageUnseen,
  ]) {
    change();
    await held(...APPROVE);
  }
  expect(open().questionnaire.repository.files.at(-1)).toMatchObject({ path: "new.ts", isStagedText: true });
  await act(open(), ...APPROVE);
  expect(await linesOf(outcome)).toEqual(["1 -> Approve", expect.stringMatching(/^Reviewed: 2 files/)]);
});

test("an approval is held for each further edit inside a submodule, and goes once there is none", async () => {
  const { call, repository, held, open } = reviewing();
  const library = scratchRepository();
  library.commit({ "b.ts": "1" });
  repository.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "library");
  repository.write({ "library/b.ts": "2" });
  const { outcome } = await call(REVIEW);
  repository.write({ "library/b.ts": "wipe();" });
  await held(...APPROVE);
  await act(open(), ...APPROVE);
  expect(await linesOf(outcome)).toEqual(["1 -> Approve", expect.stringMatching(/^Reviewed: 4 files/)]);
});

test.each([
  ["Revise", REVISE],
  ["a reply", reply("Look again.")],
])("%s is held once with its comments, and then goes with a warning", async (_, ending) => {
  const { call, repository, held } = reviewing();
  const { ask, outcome } = await call(REVIEW);
  await commentOn(ask, "step(5);");
  repository.write({ "a.ts": `first();\n${LINES}` });
  const second = await held(...ending);
  repository.write({ "b.ts": "more" });
  await act(second, ...ending);
  expect(await linesOf(outcome)).toEqual(expect.arrayContaining([WARNING, expect.stringContaining("(a.ts:6)")]));
});

test("a staged text that its working file has replaced is not listed as gone", async () => {
  const { call, repository, held } = reviewing();
  repository.git("add", "a.ts");
  repository.write({ "a.ts": `${LINES}other();\n` });
  await call(REVIEW);
  repository.git("add", "a.ts");
  const second = await held(...APPROVE);
  expect(prepareDocument(reviewsOf(second.questionnaire)[0])).toMatchObject({
    summary: "Not sent: the repository changed. No file's text changed since your last review",
    fileChanges: { gone: [] },
  });
  expect(second.state.restored.summary).toMatch(/^Nothing was sent\./);
});

test("a review that was stopped and started again is still the first round", async () => {
  const { call } = reviewing();
  const { ask } = await call(REVIEW);
  await commentOn(ask, "step(5);");
  ask.abort();
  const { ask: again } = await call(repairArguments({ ...REVIEW, context: "Once more." }));
  expect(reviewsOf(again.questionnaire).at(-1).round).toBeUndefined();
  expect(Object.values(again.state.comments)).toMatchObject([{ line: 5 }]);
});

test("changes that were committed meanwhile cannot be approved, and the user can still reply", async () => {
  const { call, repository } = reviewing();
  const { ask, outcome } = await call(REVIEW);
  repository.commit({ "unseen.ts": "wipe();" });
  expect(await act(ask, ...APPROVE)).toMatch(/^Not sent: .* no file differs/);
  await act(ask, ...reply("Why did you commit?"));
  expect(await linesOf(outcome)).toContain(WARNING);
});

test("a send is refused if another surface changes the answer while git runs", async () => {
  const { call } = reviewing();
  const { ask } = await call(REVIEW);
  const sending = act(ask, ...APPROVE);
  act(ask, { type: "pick", row: 1 });
  expect(await sending).toMatch(/changed/);
  expect(ask.signal.aborted).toBe(false);
});

test("a page that asks what became of its send hears nothing until git has answered", async () => {
  const { call } = reviewing();
  const { ask, outcome } = await call(REVIEW);
  const heard = [];
  const page = { id: "page", send: (message) => heard.push(message) };
  const serve = createServe();
  serve(page, ask, { type: "ticket", request: "first" });
  const end = (endRequest) => serve(page, ask, { type: "end", ticket: heard[0].ticket, endRequest });
  act({ state: ask.state, edit: ask.edit, end }, ...APPROVE);
  serve(page, ask, { type: "ticket", request: "probe" });
  await outcome;
  await vi.waitFor(() => expect(heard.map(({ type }) => type)).toEqual(["ticket", "ended"]));
});

describe("a late answer", () => {
  async function taken(answer) {
    await answer.check();
    return answer.take()?.content[0].text;
  }

  test("that approves returns to the user if the repository has changed before its delivery", async () => {
    const { timeOut, repository, answers, open } = reviewing();
    await act(await timeOut(REVIEW), ...APPROVE);
    repository.write({ "unseen.ts": "wipe();" });
    expect(await taken(answers[0])).toBeUndefined();
    await act(open(), ...APPROVE);
    expect(await taken(answers[1])).toMatch(
      /^Late answer .* about the uncommitted changes .*: Approve\nReviewed: 2 files/s,
    );
  });

  test("that asks for more work goes with a warning", async () => {
    const { timeOut, repository, answers } = reviewing();
    await act(await timeOut(REVIEW), ...REVISE);
    repository.write({ "unseen.ts": "wipe();" });
    expect(await taken(answers[0])).toContain(WARNING);
  });

  test("that was sent while no agent ran is checked by the next one", async () => {
    const { timeOut, runtime, repository, elsewhere, startAgent, stateOf } = reviewing();
    const ask = await timeOut(REVIEW);
    await runtime.shutdown();
    const stored = elsewhere(ask);
    const [{ next }] = stored.questionnaire.repository.files;
    expect(await stored.loadTexts([next.id, "0".repeat(40)])).toEqual([
      { text: `${LINES}last();\n` },
      { error: "its text is no longer stored" },
    ]);
    act(stored, ...APPROVE);
    repository.git("add", "a.ts");
    const resumed = startAgent();
    expect(await taken(await resumed.runtime.collect(ask.id, resumed.host))).toBeUndefined();
    expect(stateOf(ask).ended).toMatchObject({ held: true });
  });
});

test("Reply instead is held if a file has changed, and keeps its words", async () => {
  const { startAgent, writePlan } = world();
  const { call, runtime } = startAgent();
  const { ask } = await call(repairArguments({ question: "Go ahead?", type: "confirm", file: "plan.md" }));
  writePlan("# Plan\n\nDrop the rows.");
  act(ask, ...reply("Why copy?"));
  const next = await vi.waitUntil(() => runtime.asks.held().find(({ id }) => id !== ask.id));
  expect([next.questionnaire.fileText, next.state.reply]).toEqual(["# Plan\n\nDrop the rows.", "Why copy?"]);
});
