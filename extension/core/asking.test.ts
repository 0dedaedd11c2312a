// The whole life of an ask, against a fake host.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { act, NEXT, NO, reply, world, write, YES } from "../../e2e/support/fake-agent.ts";
import { createServe, describeStored } from "../../server/store/serve.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { formatResult } from "../../shared/result/result.ts";

const one = (question, rest = {}) => repairArguments({ questions: [question], ...rest });
const NAME = one({ question: "Which name?" });
const PORT = one({ question: "Which port?" });
const PLAN = one({ question: "Go ahead?", type: "confirm" }, { file: "plan.md" });

const openAsksOf = (runtime) => runtime.asks.held().filter(({ signal }) => !signal.aborted);
const textOf = (result) => result.content[0].text;

describe("while a call waits", () => {
  test("the result is the call's return value, and is delivered only when the host says so", async () => {
    const { startAgent, stageOf, stateOf, elsewhere } = world();
    const { call, runtime, host, answers } = startAgent();
    const { ask, outcome, callEnded } = await call(NAME);
    expect(elsewhere(ask)).toBeUndefined();
    act(ask, write("crux"), NEXT);
    expect(callEnded.aborted).toBe(true);
    expect(textOf(formatResult(NAME.questions, await outcome))).toBe('1 -> "crux"');
    expect(stageOf(ask)).toBe("confirming");
    await runtime.delivered(ask.id, host);
    expect(stateOf(ask).ended).toMatchObject({ progress: { stage: "delivered" } });
    expect(stateOf(ask).ended.outcome).toBeUndefined();
    expect(elsewhere(ask)).toBeDefined();
    expect(answers).toEqual([]);
  });

  test("a host that cannot confirm has its result handed over", async () => {
    const { startAgent, stageOf } = world();
    const { ask } = await startAgent({ confirms: false }).call(NAME);
    act(ask, write("crux"), NEXT);
    expect(stageOf(ask)).toBe("handed_over");
  });

  test("another process can say that the host's own dialog won, and what was sent moves to Unsent", async () => {
    const { startAgent, stateOf } = world();
    const hook = startAgent();
    const { ask } = await hook.call(NAME);
    act(ask, write("crux"), NEXT);
    await hook.runtime.shutdown();
    const confirmer = startAgent();
    await confirmer.runtime.settle(ask.id, confirmer.host, (found) =>
      found.overrule([{ title: "Which name?", text: "vela" }]),
    );
    expect(stateOf(ask).ended).toMatchObject({ status: "answered", tooLate: true, got: [{ text: "vela" }] });
    expect(Object.values(stateOf(ask).unsent)).toMatchObject([{ text: "crux" }]);
  });

  test("an abort ends the ask, and later typing goes to its Unsent", async () => {
    const { startAgent, stateOf } = world();
    const { call, runtime } = startAgent();
    const aborting = new AbortController();
    const { ask, outcome } = await call(NAME, {}, aborting.signal);
    aborting.abort();
    expect(await outcome).toMatchObject({ status: "aborted" });
    act(ask, write("too late"));
    expect(openAsksOf(runtime)).toEqual([]);
    expect(Object.values(stateOf(ask).unsent)).toMatchObject([{ text: "too late" }]);
  });

  test.each([
    ["its host has no late delivery", NAME, { late: null }],
    ["it has a secret", one({ question: "Token?", type: "secret" }), {}],
  ])("an ask ends with its call if %s", async (_, questionnaire, options) => {
    const { startAgent, stateOf } = world();
    const ask = await startAgent(options).timeOut(questionnaire);
    expect(stateOf(ask).ended).toMatchObject({ status: "timed_out" });
  });

  test("a secret that is sent is in no file of the store", async () => {
    const { startAgent, filesOf } = world();
    const { ask, outcome } = await startAgent().call(one({ question: "Token?", type: "secret" }));
    act(ask, write("hunter2-hunter2"), NEXT);
    expect((await outcome).drafts[0].text).toBe("hunter2-hunter2");
    expect(filesOf(ask).join()).not.toContain("hunter2");
  });
});

describe("after its call has ended", () => {
  test("an ask stays open, and its answer is a message that can be taken once", async () => {
    const { startAgent, stageOf } = world();
    const { timeOut, answers, runtime } = startAgent();
    const ask = await timeOut(NAME);
    runtime.agentStopped();
    expect(ask.wentOn).toEqual({ why: "timed_out", said: "I went with the default." });
    act(ask, write("crux"), NEXT);
    expect(stageOf(ask)).toBe("sent");
    expect(textOf(answers[0].take())).toMatch(/^Late answer .* UTC .*\nQuestion 1, "Which name\?": "crux"$/);
    expect(stageOf(ask)).toBe("confirming");
    expect(answers[0].take()).toBeUndefined();
  });

  test("an agent holds several asks, and each answer is its own", async () => {
    const { startAgent } = world();
    const { runtime, host, answers, call } = startAgent();
    await runtime.post(NAME, host);
    await runtime.post(PORT, host);
    const waiting = await call(one({ question: "Anything else?" }));
    const [name, port, third] = openAsksOf(runtime);
    expect(third).toBe(waiting.ask);
    act(port, write("8080"), NEXT);
    act(name, write("crux"), NEXT);
    expect(answers.map((answer) => textOf(answer.take()).split("\n")[1])).toEqual([
      'Question 1, "Which port?": "8080"',
      'Question 1, "Which name?": "crux"',
    ]);
    expect(waiting.callEnded.aborted).toBe(false);
  });

  test("an ask that did not wait gives way to its own edit, but not to one that only looks like it", async () => {
    const { runtime, host } = world().startAgent();
    const database = (use) => ({ question: `Which database for ${use}?`, options: ["SQLite", "Postgres"] });
    const runIt = (context) => one({ question: "Run it?", type: "confirm" }, { context });
    for (const questionnaire of [one(database("tests")), one(database("reports")), runIt("make"), runIt("make clean")])
      await runtime.post(questionnaire, host);
    const [edited, ...others] = openAsksOf(runtime);
    expect(others).toHaveLength(3);
    await runtime.post(repairArguments({ questions: [database("tests"), ...NAME.questions] }), host);
    expect([edited.signal.aborted, openAsksOf(runtime).length]).toEqual([true, 4]);
  });

  test("a returned result that the host has lost goes as a late answer", async () => {
    const { call, runtime, answers } = world().startAgent();
    const { ask } = await call(NAME);
    act(ask, write("crux"), NEXT);
    runtime.undelivered(ask.id);
    expect(textOf(answers[0].take())).toMatch(/^Late answer [\s\S]*"crux"$/);
  });

  test("a repeated call waits on the same ask", async () => {
    const { startAgent, disk } = world();
    const { timeOut, call, answers } = startAgent();
    const first = await timeOut(NAME);
    act(first, write("cr"));
    await timeOut(NAME);
    const { ask, outcome } = await call(NAME);
    expect([ask, ask.wentOn, disk.list().length]).toEqual([first, undefined, 1]);
    act(ask, NEXT);
    expect((await outcome).drafts[0].text).toBe("cr");
    expect(answers).toEqual([]);
  });

  test("a repeated call returns an answer that was sent meanwhile, and no message follows", async () => {
    const { startAgent } = world();
    const { timeOut, runtime, host, answers } = startAgent();
    act(await timeOut(PLAN), YES, NEXT);
    expect(textOf(formatResult(PLAN.questions, await runtime.ask(PLAN, host)))).toBe("1 -> yes");
    expect(answers[0].take()).toBeUndefined();
  });

  test.each([
    ["after a prompt", () => {}, { promptAt: Number.POSITIVE_INFINITY }],
    ["about other text", (writePlan) => writePlan("# Plan\n\nDrop the table."), {}],
  ])("an old approval does not answer the same call %s", async (_, change, options) => {
    const { startAgent, writePlan } = world();
    const { timeOut, call } = startAgent();
    const first = await timeOut(PLAN);
    act(first, YES, NEXT);
    change(writePlan);
    const { ask } = await call(PLAN, options);
    expect(ask.id).not.toBe(first.id);
    expect(ask.state.drafts[0].selected).toEqual([]);
  });

  test("an edited ask takes the old one's place, with its drafts", async () => {
    const { startAgent } = world();
    const { timeOut, call, runtime } = startAgent();
    const first = await timeOut(NAME);
    act(first, write("crux"));
    const { ask } = await call({ questions: [...NAME.questions, ...PORT.questions] });
    expect(openAsksOf(runtime)).toEqual([ask]);
    expect([first.signal.aborted, ask.state.drafts[0].text]).toEqual([true, "crux"]);
  });

  test("a reply that is taken back returns to its box, and only its second version is delivered", async () => {
    const { startAgent } = world();
    const { timeOut, answers, runtime } = startAgent();
    const first = await timeOut(NAME);
    act(first, ...reply("Why?"));
    first.takeBack();
    const [again] = openAsksOf(runtime);
    expect([again.id, again.state.reply]).toEqual([first.id, "Why?"]);
    act(again, ...reply("Why not?"));
    expect(answers[0].take()).toBeUndefined();
    expect(textOf(answers[1].take())).toContain('The user replied instead: "Why not?"');
  });

  test("an answer that the host has cannot be taken back, unless the host drops it", async () => {
    const { startAgent } = world();
    const { timeOut, answers, runtime } = startAgent();
    const ask = await timeOut(NAME);
    act(ask, write("crux"), NEXT);
    answers[0].take();
    ask.takeBack();
    expect(openAsksOf(runtime)).toEqual([]);
    answers[0].putBack("your next prompt");
    ask.takeBack();
    expect(openAsksOf(runtime)).toHaveLength(1);
  });

  test("a late approval returns to the user if its file has changed by the delivery, and a No goes with a warning", async () => {
    const { startAgent, writePlan } = world();
    const { timeOut, answers, runtime } = startAgent();
    act(await timeOut(PLAN), YES, NEXT);
    writePlan("# Plan\n\nDrop the table.");
    expect(answers[0].take()).toBeUndefined();
    const [next] = openAsksOf(runtime);
    expect(next.questionnaire).toMatchObject({ fileText: "# Plan\n\nDrop the table.", rounds: [{ held: true }] });
    expect([next.state.drafts[0].selected, next.wentOn.returned]).toEqual([[], "changed"]);
    act(next, NO, NEXT);
    writePlan("# Plan\n\nKeep the table.");
    expect(textOf(answers[1].take())).toMatch(/: no\nThe file has changed/);
  });

  test("a late approval whose file is gone returns with the reason, and cannot be sent again", async () => {
    const { startAgent, folder } = world();
    const { timeOut, answers, runtime } = startAgent();
    act(await timeOut(PLAN), YES, NEXT);
    rmSync(join(folder, "plan.md"));
    expect(answers[0].take()).toBeUndefined();
    const [again] = openAsksOf(runtime);
    expect(again.wentOn.returned).toBe("gone");
    expect(act(again, YES, NEXT)).toMatch(/^Not sent: the file is gone/);
    expect(answers).toHaveLength(1);
  });

  test("a repeated call hears that its ask was dismissed meanwhile, and the call after it asks anew", async () => {
    const { startAgent } = world();
    const { timeOut, runtime, host } = startAgent({ confirms: false });
    const first = await timeOut(NAME);
    first.dismiss("user");
    expect(await runtime.ask(NAME, host)).toMatchObject({ status: "cancelled", ask: first.id });
    expect(runtime.asks.held()).toEqual([]);
    expect((await timeOut(NAME)).id).not.toBe(first.id);
  });

  test("an approval is refused where it counts only during the call", async () => {
    const { startAgent } = world();
    const { timeOut, answers } = startAgent({ late: { noApproval: true } });
    const ask = await timeOut(PLAN);
    expect(act(ask, YES, NEXT)).toBe("Not sent: an approval counts only while Fake waits for it.");
    act(ask, NO, NEXT);
    expect(answers).toHaveLength(1);
  });

  test("the model hears of a dismissal only if it still expects an answer", async () => {
    const { startAgent } = world();
    const { timeOut, answers, runtime, host } = startAgent();
    (await timeOut(NAME)).dismiss("user");
    expect(answers).toEqual([]);
    await runtime.post(PORT, host);
    openAsksOf(runtime)[0].dismiss("user");
    expect(answers[0].isNews).toBe(false);
    expect(textOf(answers[0].take())).toMatch(/"Which port\?"\.\nCancelled by the user/);
  });
});

describe("after its agent has gone", () => {
  test("the server takes edits and the send, and the resumed agent delivers it", async () => {
    const { startAgent, elsewhere, stateOf } = world();
    const first = startAgent();
    const { ask } = await first.call(NAME);
    act(ask, write("cr"));
    await first.runtime.shutdown();
    act(elsewhere(ask), write("crux"), NEXT);
    expect(stateOf(ask).ended.progress).toEqual({ stage: "sent", waitsFor: "a resume" });
    const second = startAgent();
    await second.runtime.adopt([ask.id], second.host);
    expect(elsewhere(ask)).toBeUndefined();
    expect(textOf(second.answers[0].take())).toContain('"crux"');
  });

  test("a tab is no longer told what that agent was waiting for", async () => {
    const { startAgent, elsewhere } = world();
    const { timeOut, answers, runtime } = startAgent();
    const ask = await timeOut(NAME);
    act(ask, write("crux"), NEXT);
    answers[0].waitFor("the next step");
    expect(describeStored(ask).ended.progress.waitsFor).toBe("the next step");
    await runtime.shutdown();
    expect(describeStored(elsewhere(ask)).ended.progress.waitsFor).toBe("a resume");
  });

  test("a result that was never confirmed is delivered at the resume, and a delivered one is not", async () => {
    const { startAgent } = world();
    const first = startAgent();
    const ids = [];
    for (const questionnaire of [NAME, PORT]) {
      const { ask } = await first.call(questionnaire);
      act(ask, write("crux"), NEXT);
      ids.push(ask.id);
    }
    await first.runtime.delivered(ids[0], first.host);
    await first.runtime.shutdown();
    const second = startAgent();
    await second.runtime.adopt(ids, second.host);
    expect(second.answers.map(({ ask }) => ask)).toEqual([ids[1]]);
  });

  test("a short-lived process collects an answer only once it is sent, and never one that another has taken", async () => {
    const { startAgent, elsewhere, disk } = world();
    const first = startAgent();
    const ask = await first.timeOut(NAME);
    await first.runtime.shutdown();
    async function collect() {
      const { runtime, host } = startAgent();
      const result = (await runtime.collect(ask.id, host))?.take();
      await runtime.shutdown();
      return result?.content[0].text;
    }
    expect(await collect()).toBeUndefined();
    act(elsewhere(ask), write("crux"), NEXT);
    expect(await collect()).toContain("crux");
    expect(await collect()).toBeUndefined();
    expect(disk.isOwned(ask.id)).toBe(false);
  });

  test("an ask that has no late delivery takes edits, but no send", async () => {
    const { startAgent, elsewhere, stateOf } = world();
    const { ask } = await startAgent({ late: null }).call(NAME);
    ask.interrupt();
    expect(act(elsewhere(ask), write("crux"), NEXT)).toBe("Not sent: this can be sent only while Fake waits for it.");
    expect(stateOf(ask).drafts[0].text).toBe("crux");
  });
});

test("5,000 comments in one message are refused unread, and are not acknowledged", async () => {
  const { startAgent, stateOf } = world();
  const { ask } = await startAgent().call(PLAN);
  const value = { source: "file", line: 1, quote: "Plan", text: "No." };
  const edits = (count) =>
    Array.from({ length: count }, (_, at) => ({
      change: { field: "comment", of: `c${at}`, value },
      revision: "tab/1",
      seen: "",
    }));
  const heard = [];
  const page = { id: "tab", send: (message) => heard.push(message) };
  for (const count of [5000, 501]) createServe()(page, ask, { type: "edit", ask: ask.id, edits: edits(count) });
  expect(heard).toMatchObject([
    { type: "refused", reason: "At most 2500 changes can be saved at once." },
    { type: "refused", reason: "At most 500 comments can be kept." },
  ]);
  expect(stateOf(ask)).toMatchObject({ comments: {}, unsent: {} });
});

describe("a review that the user starts", () => {
  const FILE = { file: "plan.md" };
  const APPROVE = YES;
  const REVISE = NO;

  function comment(ask, text, source = "file") {
    const value = { source, line: 3, quote: "Copy the rows.", text };
    ask.edit([{ change: { field: "comment", of: "c1", value }, revision: "user/1", seen: "" }]);
  }

  test("reaches the model as a message with the verdict and the comments", async () => {
    const { runtime, host, answers } = world().startAgent();
    const ask = await runtime.startReview(FILE, host);
    comment(ask, "Which rows?");
    act(ask, REVISE, NEXT);
    expect(answers[0].isPrompt).toBe(true);
    const [heading, verdict, commented] = textOf(answers[0].take()).split("\n");
    expect(heading).toBe('Review from the user, of the file "plan.md".');
    expect(verdict).toBe("Verdict: Revise");
    expect(commented).toMatch(/^Comment on "Copy the rows." .*"Which rows\?"/);
  });

  test("of a message names that message, and a reply approves nothing", async () => {
    const { runtime, host, answers } = world().startAgent();
    act(await runtime.startReview({ message: "Done.\n\nI kept the cache." }, host), ...reply("Drop it."));
    expect(textOf(answers[0].take())).toBe(
      'Review from the user, of your message that starts with "Done. I kept the cache.".\n' +
        'Nothing was approved. The user wrote: "Drop it."',
    );
  });

  test("of a message that has only comments does not say that the reply was skipped", async () => {
    const { runtime, host, answers } = world().startAgent();
    const ask = await runtime.startReview({ message: "Done.\n\nCopy the rows." }, host);
    comment(ask, "Which rows?", "context");
    act(ask, NEXT);
    expect(textOf(answers[0].take())).toMatch(/^Review from the user[^\n]*\nComment on [^\n]*"Which rows\?" \[#1]$/);
  });

  test("sends nothing when it is cancelled or dismissed", async () => {
    const { runtime, host, answers } = world().startAgent();
    (await runtime.startReview(FILE, host)).end({ type: "cancel" }, "user");
    (await runtime.startReview(FILE, host)).dismiss("user");
    expect(answers).toEqual([]);
    expect(runtime.asks.held()).toEqual([]);
  });

  test("is the same ask when it is started again, and a new one with its comments once the file has changed", async () => {
    const { startAgent, writePlan } = world();
    const { runtime, host } = startAgent();
    const first = await runtime.startReview(FILE, host);
    comment(first, "Which rows?");
    expect(await runtime.startReview(FILE, host)).toBe(first);
    writePlan("# Plan\n\nCopy the rows.\n\nDrop the table.");
    const second = await runtime.startReview(FILE, host);
    expect(openAsksOf(runtime)).toEqual([second]);
    expect(Object.values(second.state.comments)).toMatchObject([{ text: "Which rows?" }]);
  });

  test("is the model's own ask if that is open, and gives its comments to the model's later ask", async () => {
    const { runtime, host, call } = world().startAgent();
    comment(await runtime.startReview(FILE, host), "Which rows?");
    const { ask } = await call(PLAN);
    expect(openAsksOf(runtime)).toEqual([ask]);
    expect(Object.values(ask.state.comments)).toMatchObject([{ text: "Which rows?" }]);
    expect(await runtime.startReview(FILE, host)).toBe(ask);
  });

  test("leaves asks about other subjects alone", async () => {
    const { runtime, host, timeOut } = world().startAgent();
    const name = await timeOut(NAME);
    const first = await runtime.startReview({ message: "One.\nTwo." }, host);
    const second = await runtime.startReview({ message: "Three.\nFour." }, host);
    expect(openAsksOf(runtime)).toEqual([name, first, second]);
  });

  test("is still the user's review in a later process, where an approval of an older text returns", async () => {
    const { startAgent, writePlan } = world();
    const before = startAgent();
    const ask = await before.runtime.startReview(FILE, before.host);
    act(ask, APPROVE, NEXT);
    await before.runtime.shutdown();
    writePlan("# Plan\n\nDrop the rows.");

    const { runtime, host, answers } = startAgent();
    await runtime.adopt([ask.id], host);
    expect(answers[0].take()).toBeUndefined();
    const [returned] = openAsksOf(runtime);
    expect(returned.wentOn).toMatchObject({ why: "started", returned: "changed" });
    act(returned, APPROVE, NEXT);
    expect(textOf(answers[1].take())).toMatch(/^Review from the user.*\nVerdict: Approve$/);
  });
});
