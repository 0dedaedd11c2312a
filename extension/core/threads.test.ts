// The threads of a stored review, through every way in which a round can end. The host is fake, and the store is real.
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { act, NEXT, NO, reply, world, YES } from "../../e2e/support/fake-agent.ts";
import { RETENTION_MS } from "../../server/store/format.ts";
import { sweepStore } from "../../server/store/retention.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { formatResult } from "../../shared/result/result.ts";
import { viewedId } from "../../shared/review/places.ts";
import { placeAt } from "../../shared/review/pointing.ts";
import { reviewsOf } from "../../shared/review/review.ts";
import { describeLooseReply, shownThreads } from "../../shared/review/threads/shown.ts";
import { answerTo, newComment, resolveThread, sendAgain, writeComment } from "../../shared/steps/commenting.ts";
import { scratchRepository } from "./git/testing.ts";

const PLAN = `# Move the invoices

Copy the rows into their own table in batches.

Retry each batch three times before giving up.

Drop the old column on the same evening.`;
const OTHER_PLAN = `# Rotate the keys

Make a new signing key for every region.

Publish both keys for a week, and then revoke the first.`;

const { questions } = repairArguments({ question: "Go ahead?", type: "confirm" });
const about = (more = { file: "plan.md" }) => repairArguments({ questions, ...more });
const replying = (...replies) => about({ file: "plan.md", replies: replies.map(([id, text]) => ({ id, text })) });
const reviewOf = (ask) => reviewsOf(ask.questionnaire).at(-1);
const threadsOf = (ask) => shownThreads(reviewOf(ask), ask.state);
const onLine = (ask, from, text) => writeComment(newComment(placeAt(reviewOf(ask), { from })), text);
const answer = (ask, at, text) => writeComment(answerTo(threadsOf(ask)[at], ask.state.comments), text);
const resolve = (ask, at) => resolveThread(threadsOf(ask)[at], true);
const textOf = async ({ outcome }) => formatResult(questions, await outcome).content[0].text;

/** Each thread as `#1 at 5: Why? / agent: Because.` */
function conversations(ask) {
  return threadsOf(ask).map(({ number, above, place, messages }) => {
    const said = messages.map(({ by, text }) => (by === "user" ? text : `agent: ${text}`));
    return `#${number} ${above ?? `at ${place.line}`}: ${said.join(" / ")}`;
  });
}

function filesUnder(folder) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  return names.map((name) => join(folder, name)).filter((path) => statSync(path).isFile());
}
const filesWith = (folder, text) =>
  filesUnder(join(folder, "ask-web")).filter((path) => readFileSync(path, "utf8").includes(text));

/** A session whose first round has sent "Why three?" on line 5 of the plan. */
async function afterFirstRound() {
  const here = world();
  here.writePlan(PLAN);
  const agent = here.startAgent({ confirms: false });
  const first = await agent.call(about());
  act(first.ask, onLine(first.ask, 5, "Why three?"), NO, NEXT);
  return { ...here, ...agent, first };
}

test("a thread keeps its number and both voices until the user resolves it", async () => {
  const { call, first, writePlan, stateOf } = await afterFirstRound();
  expect((await textOf(first)).split("\n").slice(1)).toEqual([
    'Comment on "Retry each batch three times before giving up." (line 5): "Why three?" [#1]',
    'To answer a comment, ask again with the same file and replies: [{"id":1,"text":"…"}].',
  ]);

  writePlan(PLAN.replace("Copy", "Warn support first.\n\nCopy"));
  const second = await call(about({ file: "plan.md", replies: [{ id: 1, text: "It is the limit.", resolved: true }] }));
  expect(threadsOf(second.ask)).toMatchObject([{ replied: true, changed: false, resolved: false, hasNewReply: true }]);
  act(second.ask, onLine(second.ask, 9, "Wait."), answer(second.ask, 0, "Too many."), NO, NEXT);
  expect(await textOf(second)).toMatch(/\(line 7\): "Too many\." \[#1\]\n.*\(line 9\): "Wait\." \[#2\]\n/);

  const third = await call(about());
  act(third.ask, NO, NEXT);
  expect(await textOf(third)).toBe("1 -> no");
  const fourth = await call(about());
  expect(conversations(fourth.ask)).toEqual([
    "#1 at 7: Why three? / agent: It is the limit. / Too many.",
    "#2 at 9: Wait.",
  ]);
  expect(stateOf(fourth.ask)).toMatchObject({ round: 4, reviews: stateOf(first.ask).reviews });
  act(fourth.ask, resolve(fourth.ask, 0), NO, NEXT);
  expect(conversations((await call(about())).ask)).toEqual(["#2 at 9: Wait."]);
});

describe("a review outlives a round that ends", () => {
  const ENDINGS = {
    "with Reply instead": ({ ask }) => act(ask, ...reply("Hm.")),
    "with a cancel": ({ ask }) => ask.end({ type: "cancel" }, "user"),
    "with an abort": ({ ask }) => ask.abort(),
    "in the host's own dialog": ({ ask }) => ask.answeredInHost([{ title: "Your answer", text: "No" }]),
    "with a kill": (_, { runtime }) => runtime.shutdown(),
  };
  test.each(Object.entries(ENDINGS))("%s", async (_, end) => {
    const session = await afterFirstRound();
    await end(await session.call(replying([1, "It is the limit."])), session);
    session.writePlan(`Intro.\n\n${PLAN}`);
    const { ask } = await session.startAgent().call(about());
    expect(conversations(ask)).toEqual(["#1 at 7: Why three? / agent: It is the limit."]);
  });

  test("with a timeout: the marks, the tick and a half-written answer go on too, and a reply is not doubled", async () => {
    const { call, timeOut, writePlan, folder } = await afterFirstRound();
    writePlan(PLAN.replace("three", "five"));
    const unanswered = await timeOut(replying([1, "Now five."]));
    act(unanswered, answer(unanswered, 0, "Still too ma"), resolve(unanswered, 0));
    writePlan(
      PLAN.replace("Retry each batch three times before giving up.", "Retry each batch twice before giving up."),
    );
    const { ask } = await call(replying([1, "Now five."], [1, "No, two."]));
    expect(conversations(ask)).toEqual(["#1 at 5: Why three? / agent: Now five. / agent: No, two."]);
    expect(threadsOf(ask)).toMatchObject([{ resolved: true, changed: true, draft: { text: "Still too ma" } }]);
    expect(reviewOf(ask).round.earlier().saved).toBe(PLAN);
    act(ask, answer(ask, 0, ""));
    expect(filesWith(folder, "Still too ma")).toEqual([]);
  });

  test("with a held send: nothing has been sent, and a suggestion on lines that changed is not", async () => {
    const { call, writePlan, runtime } = await afterFirstRound();
    const second = await call(replying([1, "It is the limit."]));
    const suggest = (from, replacement) => {
      const { id, comment } = newComment(placeAt(reviewOf(second.ask), { from }));
      return { type: "comment", id, comment: { ...comment, replacement } };
    };
    writePlan(PLAN.replace("on the same evening.", "on the same evening. Tell support."));
    act(second.ask, suggest(3, "Copy them at once."), suggest(7, "Keep it."), NO, NEXT);
    const held = await vi.waitUntil(() => runtime.asks.held().find(({ id }) => id !== second.ask.id));
    expect(conversations(held)).toEqual(["#1 at 5: Why three? / agent: It is the limit."]);
    expect(Object.values(held.state.unsent)).toMatchObject([{ text: "Replace with:\nKeep it." }]);
    act(held, NO, NEXT);
    expect(await textOf(second)).toContain('(line 3): "" Replace with: "Copy them at once." [#2]\nTo answer');
  });

  test("with a step inserted above a suggestion, which gets the new number when it is held or sent again", async () => {
    const { call, writePlan, runtime } = await afterFirstRound();
    const steps = (...first) => [PLAN, ...[...first, "Drop it."].map((step, at) => `${at + 1}. ${step}`)].join("\n");
    const line = PLAN.split("\n").length + 1;
    writePlan(steps());
    const second = await call(about());
    const { id, comment } = newComment(placeAt(reviewOf(second.ask), { from: line }));
    writePlan(steps("Back up."));
    act(second.ask, { type: "comment", id, comment: { ...comment, replacement: "1. Keep it." } }, NO, NEXT);
    act(await vi.waitUntil(() => runtime.asks.held().find((ask) => ask.id !== second.ask.id)), NO, NEXT);
    expect(await textOf(second)).toContain('Replace with: "2. Keep it."');

    writePlan(steps("Warn support.", "Back up."));
    const third = await call(about());
    const open = await vi.waitUntil(() => runtime.asks.held().find(({ signal }) => !signal.aborted));
    act(open, sendAgain(reviewOf(open).threads.at(-1)), NO, NEXT);
    expect(await textOf(third)).toContain('Replace with: "3. Keep it."');
  });

  test("with a late answer that is taken back: only what reaches the model starts a thread", async () => {
    const { call, timeOut, answers, runtime, writePlan, folder } = await afterFirstRound();
    const late = await timeOut(about());
    act(late, onLine(late, 3, "Rude."), onLine(late, 7, "Wait."), answer(late, 0, "Well?"), NO, NEXT);
    writePlan(`Intro.\n\n${PLAN}`);
    const meanwhile = await call(about());
    expect(conversations(meanwhile.ask)).toEqual(["#1 at 7: Why three?"]);

    late.takeBack();
    const reopened = runtime.asks.held().find(({ id }) => id === late.id);
    const [id] = Object.entries(reopened.state.comments).find(([, { text }]) => text === "Rude.");
    writePlan(PLAN);
    act(reopened, { type: "comment", id, comment: null }, NEXT);
    expect(answers.at(-1).take().content[0].text).toMatch(/"Well\?" \[#1\]\n.*"Wait\." \[#3\]/);
    expect(filesWith(folder, "Rude.")).toEqual([]);

    meanwhile.ask.abort();
    writePlan(`Intro.\n\nMore.\n\n${PLAN}`);
    const next = await call(about());
    expect(conversations(next.ask)).toEqual(["#1 at 9: Why three? / Well?", "#3 at 11: Wait."]);
    act(next.ask, NO, NEXT);
    expect(conversations((await call(about())).ask)).toHaveLength(2);
  });

  test("with a held send in an ask that is older than the last round: that round's threads stay", async () => {
    const { call, timeOut, runtime, writePlan } = await afterFirstRound();
    const late = await timeOut(about());
    act(late, NO, NEXT);
    writePlan(`Intro.\n\n${PLAN}`);
    const { ask } = await call(about());
    act(ask, onLine(ask, 9, "Wait."), NO, NEXT);
    late.takeBack();
    act(
      runtime.asks.held().find(({ id }) => id === late.id),
      NEXT,
    );
    const held = await vi.waitUntil(() => runtime.asks.held().find(({ id }) => id !== late.id));
    expect(conversations(held)).toEqual(["#1 at 7: Why three?", "#2 at 9: Wait."]);
  });

  test("with a send that lost to the host's own dialog: its comments start no thread", async () => {
    const { call } = await afterFirstRound();
    const { ask } = await call(about());
    act(ask, onLine(ask, 7, "Wait."), NO, NEXT);
    ask.overrule([{ title: "Your answer", text: "No" }]);
    expect(conversations((await call(about())).ask)).toEqual(["#1 at 5: Why three?"]);
  });
});

describe("replies", () => {
  test("one with an unknown number stands above the document, and joins its thread when that is shown again", async () => {
    const { call } = await afterFirstRound();
    const replies = [{ id: 1, text: "It is the limit." }, { id: 9, text: "Done." }, { text: "Thanks." }];
    const { ask } = await call(about({ replies }));
    expect(ask.questionnaire.looseReplies.map(describeLooseReply)).toEqual([
      "The agent replied to #1, “Why three?”",
      "The agent replied to #9",
      "The agent replied",
    ]);
    act(ask, NO, NEXT);
    expect(conversations((await call(about())).ask)).toEqual(["#1 at 5: Why three? / agent: It is the limit."]);
  });

  test("a repeated call is the same ask, unless it has a new reply", async () => {
    const { timeOut } = await afterFirstRound();
    const { id } = await timeOut(replying([1, "One."]));
    expect((await timeOut(replying([1, "One."]))).id).toBe(id);
    expect(conversations(await timeOut(replying([1, "Two."])))).toEqual([
      "#1 at 5: Why three? / agent: One. / agent: Two.",
    ]);
  });

  test("a secret is masked in them, and in what the agent said since the last round", async () => {
    const { runtime, host, first } = await afterFirstRound();
    const shown = [];
    const since = [];
    function agentMessage(_, lastRound) {
      since.push(lastRound);
      return "I used sk-Zq7X-long.";
    }
    const talking = {
      ...host,
      history: () => ({ ...host.history(), agentMessage }),
      present: async (ask) => shown.push(ask),
    };
    const given = runtime.askForModel(about({ questions: [{ question: "Key?", type: "secret" }] }), talking);
    act(await vi.waitUntil(() => shown.shift()), { type: "edit", field: "text", text: "sk-Zq7X-long", at: 0 }, NEXT);
    await given;
    void runtime.ask(replying([1, "See sk-Zq7X-long."]), talking);
    const ask = await vi.waitUntil(() => shown.shift());
    expect(since).toEqual([undefined, first.ask.id]);
    expect(ask.agentMessage).toBe("I used [secret hidden].");
    expect(conversations(ask)).toEqual(["#1 at 5: Why three? / agent: See [secret hidden]."]);
  });
});

describe("which review a document is in", () => {
  test("an unrelated plan in the same file starts a new one, which lists the open threads", async () => {
    const { call, writePlan, stateOf, first } = await afterFirstRound();
    writePlan(OTHER_PLAN);
    const second = await call(about());
    expect(reviewOf(second.ask).round).toBeUndefined();
    expect(threadsOf(second.ask)).toMatchObject([{ above: "earlierReview", folded: true, ignored: false }]);
    expect(stateOf(second.ask).round).toBe(1);
    expect(stateOf(second.ask).reviews).not.toEqual(stateOf(first.ask).reviews);
    act(second.ask, answer(second.ask, 0, "And this?"), onLine(second.ask, 3, "Which?"), NO, NEXT);
    expect(await textOf(second)).toContain('giving up." (removed near line 5): "And this?" [#1]');
    writePlan(`${OTHER_PLAN}\n\nMore.`);
    expect(conversations((await call(about())).ask)).toEqual([
      "#1 earlierReview: Why three? / And this?",
      "#2 at 3: Which?",
    ]);
  });

  test("a plan keeps its threads when it moves to the context and back, but a second file like it has none", async () => {
    const { call, folder } = await afterFirstRound();
    const inContext = await call(about({ context: PLAN }));
    act(inContext.ask, onLine(inContext.ask, 7, "Wait."), NO, NEXT);
    writeFileSync(join(folder, "copy.md"), OTHER_PLAN);
    act((await call(about({ file: "copy.md" }))).ask, NO, NEXT);
    writeFileSync(join(folder, "other.md"), OTHER_PLAN);
    const alike = await call(about({ file: "other.md" }));
    expect(reviewOf(alike.ask).round).toBeUndefined();
    act(alike.ask, NO, NEXT);
    const { ask } = await call(about());
    expect(conversations(ask)).toEqual(["#1 at 5: Why three?", "#2 at 7: Wait."]);
    expect(threadsOf(ask).map(({ place }) => place.source)).toEqual(["file", "file"]);
  });

  test("a message in which the agent quotes its plan is no round of that plan", async () => {
    const { runtime, host } = await afterFirstRound();
    expect(conversations(await runtime.startReview({ message: PLAN }, host))).toEqual([]);
  });

  test("a context that is rewritten after comments still lists them", async () => {
    const { call } = world().startAgent({ confirms: false });
    const { ask } = await call(about({ context: PLAN }));
    act(ask, onLine(ask, 5, "Start again."), NO, NEXT);
    const rewritten = await call(about({ context: `${OTHER_PLAN}\n\n`.repeat(4) }));
    expect(conversations(rewritten.ask)).toEqual(["#1 earlierReview: Start again."]);
  });

  test("a thread on the context that came with a file is listed above the file once that context is gone", async () => {
    const { call } = await afterFirstRound();
    const withContext = about({ file: "plan.md", context: "It takes two weeks." });
    const { ask } = await call(withContext);
    act(ask, writeComment(newComment({ source: "context", line: 1, quote: "two weeks" }), "Too long."), NO, NEXT);
    const same = await call(withContext);
    expect(reviewsOf(same.ask.questionnaire).map(({ threads }) => threads.length)).toEqual([1, 1]);
    act(same.ask, NO, NEXT);
    for (const next of [about({ file: "plan.md", context: "Here is my new plan." }), about(), withContext]) {
      const later = await call(next);
      expect(conversations(later.ask)).toEqual(["#2 earlierReview: Too long.", "#1 at 5: Why three?"]);
      expect(reviewsOf(later.ask.questionnaire).flatMap(({ threads }) => threads)).toHaveLength(2);
      act(later.ask, NO, NEXT);
    }
  });

  const lines = (name) => Array.from({ length: 30 }, (_, at) => `${name}(${at + 1});\n`).join("");
  const COMMENT = { path: "a.ts", side: "new", line: 5, quote: "retry(3);", text: "Why three?" };

  describe.each(["changes", "file"])("in a repository, shown as %s", (source) => {
    /** The first round has a comment on `a.ts`, and both files are Viewed. */
    async function reviewed() {
      const repository = scratchRepository();
      repository.commit({ "a.ts": lines("a"), "b.ts": lines("b"), "c.ts": lines("c") });
      const a = lines("a").replace("a(5)", "retry(3)");
      repository.write({ "a.ts": a, "b.ts": `${lines("b")}done();\n` });
      const { startAgent, folder } = world(repository.root);
      const agent = startAgent({ confirms: false });
      function call() {
        if (source === "changes") return agent.call(about({ changes: "uncommitted" }));
        writeFileSync(join(folder, "review.diff"), `${repository.git("diff", "HEAD")}\n`);
        return agent.call(about({ file: join(folder, "review.diff") }));
      }
      const { ask, outcome } = await call();
      const review = reviewOf(ask);
      const viewed = review.version.parts.map((file) => ({ type: "viewed", id: viewedId(review, file), viewed: true }));
      await act(ask, ...viewed, { type: "comment", id: "c1", comment: { source, ...COMMENT } }, NO, NEXT);
      await outcome;
      return { ...repository, ...agent, a, call };
    }

    test("an edit is the next round", async () => {
      const { write, a, call } = await reviewed();
      write({ "a.ts": `import "limit";\n${a}` });
      const { ask } = await call();
      expect(conversations(ask)).toEqual(["#1 at 6: Why three?"]);
      expect(Object.keys(ask.state.viewed)).toEqual([`${source}:1:b.ts`]);
      const earlier = reviewOf(ask).round.earlier().repository?.files[0].next.id;
      if (earlier) expect(await ask.loadTexts([earlier])).toEqual([{ text: a }]);
    });

    test("so is the same work on a base that others have moved", async () => {
      const { git, write, a, call } = await reviewed();
      write({ "a.ts": `${lines("a")}theirs();\n` });
      git("commit", "--quiet", "-m", "Theirs", "a.ts");
      write({ "a.ts": `${a}theirs();\n` });
      expect(conversations((await call()).ask)).toEqual(["#1 at 5: Why three?"]);
    });

    test.each([["c.ts"], ["a.ts"]])(
      "the next task after a commit is a new review, also if it changes %s",
      async (path) => {
        const { commit, write, a, call } = await reviewed();
        commit({});
        write({ [path]: `${path === "a.ts" ? a : lines("c")}next();\n` });
        const { ask } = await call();
        expect(reviewOf(ask).round).toBeUndefined();
        expect(conversations(ask)).toEqual(["#1 earlierReview: Why three?"]);
      },
    );
  });

  test("a review that the user starts shares its threads with the model's, but another value of changes does not", async () => {
    const { root, commit, write } = scratchRepository();
    commit({ "a.ts": lines("a") });
    write({ "a.ts": lines("a").replace("a(5)", "retry(3)") });
    const { runtime, host, call, answers } = world(root).startAgent({ confirms: false });
    const started = await runtime.startReview({ changes: "uncommitted" }, host);
    await act(started, { type: "comment", id: "c1", comment: { source: "changes", ...COMMENT } }, NO, NEXT);
    expect((await answers[0].take()).content[0].text).toContain('"Why three?" [#1]\nTo answer a comment, ask again');
    const other = await call(about({ changes: "HEAD" }));
    expect(conversations(other.ask)).toEqual([]);
    other.ask.abort();
    const { ask } = await call(about({ changes: "uncommitted", replies: [{ id: 1, text: "The limit." }] }));
    expect(conversations(ask)).toEqual(["#1 at 5: Why three? / agent: The limit."]);
  });
});

describe("the store", () => {
  test("a version is stored once, and goes with the last ask of its review, but a number is never used again", async () => {
    const { call, first, folder, elsewhere } = await afterFirstRound();
    const second = await call(about());
    act(second.ask, NO, NEXT);
    expect(filesWith(folder, "Drop the old column")).toEqual([expect.stringMatching(/reviews.*version-/)]);
    if (process.platform !== "win32")
      for (const path of filesUnder(join(folder, "ask-web", "reviews"))) expect(statSync(path).mode & 0o077).toBe(0);

    elsewhere(first.ask).clear();
    expect(conversations(elsewhere(second.ask))).toEqual(["#1 at 5: Why three?"]);
    elsewhere(second.ask).clear();
    expect([...filesWith(folder, "Drop the old column"), ...filesWith(folder, "Why three?")]).toEqual([]);

    const third = await call(about());
    act(third.ask, onLine(third.ask, 3, "Which rows?"), YES, NEXT);
    expect(await textOf(third)).toContain('"Which rows?" [#2]');
  });

  test("pruning deletes a review with its asks, and one whose ask a killed process did not finish deleting", async () => {
    const { call, first, folder, writePlan } = await afterFirstRound();
    const privateFolder = join(folder, "ask-web");
    writePlan(OTHER_PLAN);
    act((await call(about())).ask, NO, NEXT);
    rmSync(join(privateFolder, "asks", first.ask.id), { recursive: true });
    await sweepStore(privateFolder);
    expect(readdirSync(join(privateFolder, "reviews"))).toHaveLength(1);
    const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 14 * RETENTION_MS);
    onTestFinished(() => later.mockRestore());
    await sweepStore(privateFolder);
    expect(filesUnder(privateFolder)).toEqual([join(privateFolder, "asks", "swept")]);
  });

  test("an open thread outlasts the 7 days in its last round alone, and that round goes once it is resolved", async () => {
    const { call, folder } = await afterFirstRound();
    const privateFolder = join(folder, "ask-web");
    const now = vi.spyOn(Date, "now");
    onTestFinished(() => now.mockRestore());
    async function asksAfterTwoWeeks() {
      now.mockReturnValue(Date.now() + 2 * RETENTION_MS);
      await sweepStore(privateFolder);
      return readdirSync(join(privateFolder, "asks")).filter((name) => name !== "swept");
    }

    const second = await call(about());
    act(second.ask, NO, NEXT);
    await second.outcome;
    expect(await asksAfterTwoWeeks()).toEqual([second.ask.id]);
    const third = await call(about());
    expect(conversations(third.ask)).toEqual(["#1 at 5: Why three?"]);
    act(third.ask, resolve(third.ask, 0), YES, NEXT);
    await third.outcome;
    expect(await asksAfterTwoWeeks()).toEqual([]);
  });

  test("a damaged review is reported, and the new ask opens as a first round", async () => {
    const { runtime, host, folder } = await afterFirstRound();
    writeFileSync(filesWith(folder, "Drop the old column")[0], "{");
    const warn = vi.fn();
    const ask = await new Promise((present) =>
      runtime.ask(about(), { ...host, warn, present: async (shown) => present(shown) }),
    );
    expect(conversations(ask)).toEqual([]);
    expect(warn).toHaveBeenCalledWith(expect.stringMatching(/version-\w+\.json is damaged/));
  });

  test("a session that is not saved has threads too, and leaves nothing on the disk", async () => {
    const { startAgent, writePlan, folder } = world();
    writePlan(PLAN);
    const { runtime, host } = startAgent({ confirms: false });
    const earlier = [];
    const history = () => ({ earlier, agentMessage: () => "", record: (ask) => earlier.unshift({ ask }) });
    const unsaved = { ...host, session: { ...host.session, file: undefined }, history };
    const call = () => new Promise((shown) => runtime.ask(about(), { ...unsaved, present: async (ask) => shown(ask) }));
    const first = await call();
    act(first, onLine(first, 5, "Why three?"), NO, NEXT);
    expect(conversations(await call())).toEqual(["#1 at 5: Why three?"]);
    expect(filesUnder(join(folder, "ask-web"))).toEqual([]);
  });
});
