// One session's asks on a real disk: what comes back when the model asks again, and what the files hold.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { createCall } from "../../extension/core/call.ts";
import { withVerdict } from "../../shared/ask/approval.ts";
import { repairArguments } from "../../shared/repair/index.ts";
import { formatResult } from "../../shared/result/result.ts";
import { createController } from "../../shared/steps/controller.ts";
import { createArchive } from "../process/archive.ts";
import { createAgentStore } from "./agent-store.ts";
import { createAgentAsks, createAsks } from "./asks.ts";
import { createFileStore } from "./files.ts";
import { sweepStore } from "./retention.ts";
import { FACTS, waitingAsk } from "./testing.ts";

const DB = { question: "Which database?", options: ["SQLite", "Postgres", "MySQL"] };
const PARTS = { question: "Which parts?", type: "multiselect", options: ["Auth", "Search", "Export"] };
const DROP = { question: "Drop it?", type: "confirm" };
const NAME = { question: "Name?", default: "app" };
const TOKEN = { question: "Token?", type: "secret" };
const PLAN = "# Plan\n\nCopy the **old** rows.\n\nDrop the table.";
const COMMENT = { source: "context", line: 3, quote: "the old rows", text: "In batches." };
const DAY = 24 * 3600 * 1000;

const NEXT = { type: "next" };
const pick = (row) => ({ type: "pick", row });
const write = (text, field = "text") => ({ type: "edit", field, text, at: 0 });
const comment = (value = COMMENT) => ({ type: "comment", id: "c1", comment: value });
const REPLY = [{ type: "reply" }, { type: "editReply", text: "Why?" }, NEXT];
const textsOf = ({ unsent }) => Object.values(unsent).map(({ text }) => text);

function session({ saved = true } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "ask-store-"));
  const file = join(folder, "session.jsonl");
  const asks = join(folder, "asks");
  writeFileSync(file, "");
  onTestFinished(() => {
    held.releaseAll();
    rmSync(folder, { recursive: true });
  });
  const ids = [];
  const problems = [];
  const report = (error) => problems.push(error.message);
  const disk = createFileStore(folder);
  const held = createAgentAsks(createAgentStore(disk, report));

  function ask({ fileText, ...args }, { promptSince = false, interrupted } = {}) {
    const earlier = ids.map((id, age) => ({ ask: id, promptSince, revised: age === 0 && !promptSince }));
    const history = { interrupted, earlier, agentMessage: () => "", record: (id) => ids.unshift(id) };
    const ask = waitingAsk(held, {
      questionnaire: withVerdict({ ...repairArguments(args), fileText }),
      history,
      facts: { ...FACTS, info: { ...FACTS.info, host: "Pi" }, sessionFile: saved ? file : undefined },
      unreadable: report,
    });
    void createCall({ confirms: false }).waitOn(ask, repairArguments(args).timeout);
    function surface(source) {
      const controller = createController(ask.state, crypto.randomUUID(), {
        edit(edits) {
          ask.edit(edits);
          controller.saved(edits.map(({ revision }) => revision));
        },
        end(request) {
          const refusal = ask.end(request, source);
          if (refusal) controller.refused(refusal);
        },
        secrets: (steps) => ask.setSecrets(source, steps),
        changed() {},
      });
      ask.subscribe(({ updates }) => updates && controller.receive(updates));
      return (...actions) => {
        for (const action of actions) controller.dispatch(action);
        ask.touch(controller.steps.step);
        return controller.steps;
      };
    }
    const result = async () => formatResult(ask.questions, await ask.outcome).content[0].text;
    return { ask, act: surface("terminal"), surface, result };
  }

  /** Answers `first`, replies instead, and gives the ask that the model then makes. */
  function again(first, actions, second = first, options) {
    ask(first).act(...actions, ...REPLY);
    return ask(second, options);
  }

  const paths = () => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  const onDisk = () =>
    paths()
      .flatMap((path) => (statSync(path).isFile() ? readFileSync(path, "utf8") : []))
      .join("\n");
  /** Returns the function that makes room again. */
  function fillDisk() {
    const { write } = disk;
    disk.write = () => {
      throw new Error("ENOSPC");
    };
    return () => Object.assign(disk, { write });
  }
  return { quit: held.releaseAll, folder, file, asks, ids, problems, ask, again, paths, onDisk, fillDisk };
}

afterEach(() => vi.useRealTimers());

describe("asking again", () => {
  const FILLED = [pick(0), pick(1), write("SSO"), write("soon", "note"), NEXT];

  test.each([
    ["adds an option", { ...PARTS, options: ["Mail", ...PARTS.options] }, [1, 2], []],
    ["relabels an option", { ...PARTS, options: ["Auth", "Find", "Export"] }, [0], ["Search"]],
    ["adds a line", { ...PARTS, question: "Which parts?\nAll are optional." }, [0, 1], []],
    ["rewords the question", { ...PARTS, question: "What should I build?" }, [0, 1], []],
  ])("when the model %s, the answer is filled in but open", (_, changed, selected, unsent) => {
    const steps = session()
      .again({ questions: [PARTS, DB] }, [...FILLED, pick(1), NEXT], { questions: [changed, DB] })
      .act();
    expect(steps.drafts).toMatchObject([
      { state: "open", selected, other: true, text: "SSO", note: "soon" },
      { state: "answered", selected: [1] },
    ]);
    expect([steps.step, textsOf(steps)]).toEqual([0, unsent]);
    expect(steps.restored).toBe("Restored: 2 answers (1 to confirm).");
  });

  test.each([["id"], ["header"]])("a reworded question is found by its %s", (key) => {
    const first = { question: "Package name?", [key]: "name" };
    const second = { question: "What name should the npm package have?", [key]: "name" };
    const { act } = session().again({ questions: [first, DB] }, [write("crux")], { questions: [DB, second] });
    expect(act().drafts[1].text).toBe("crux");
  });

  const finding = (question, more = {}) => ({ question, header: "Finding", options: ["Fix it", "Ignore"], ...more });
  const GERMAN = { options: ["Beheben", "Ignorieren"] };

  test.each([
    [[finding("SQL injection in the login form?")], [finding("No rate limit on the login form?")]],
    [[finding("Unused import of lodash in src/a.ts")], [finding("Unused import of lodash in src/b.ts")]],
    [[finding("What about this?\nA password is logged.")], [finding("What about this?\nThe cache never expires.")]],
    [[finding("Fix?", { context: "A password is logged." })], [finding("Fix?", { context: "A test is slow." })]],
    [
      [finding("Passwort im Log?", GERMAN), finding("Langsamer Test?", GERMAN)],
      [finding("Offener Port?", GERMAN), finding("Langsamer Test?", GERMAN)],
    ],
  ])("%#: another finding under the same header is blank, and the answer is in Unsent", (first, second) => {
    const steps = session()
      .again({ questions: first }, [pick(1), write("known", "note")], { questions: second })
      .act();
    expect(steps.drafts[0]).toMatchObject({ state: "open", selected: [], note: "" });
    expect(textsOf(steps)).toEqual([`${first[0].options[1]}\nknown`]);
  });

  test.each([
    ["What should the package be called?", "Which branch should I delete?", ""],
    ["Name?", "Name of the branch to delete?", ""],
    ["パッケージの名前は何ですか？", "どのブランチを削除しますか？", ""],
    ["パッケージの名前は何ですか？", "新しいパッケージの名前は何ですか？", "crux"],
  ])("under one id, the answer to %j is filled in at %j as %j", (before, after, text) => {
    const asking = (question) => ({ questions: [{ question, id: "q1" }] });
    const steps = session()
      .again(asking(before), [write("crux")], asking(after))
      .act();
    expect([steps.drafts[0].text, textsOf(steps)]).toEqual([text, text ? [] : ["crux"]]);
  });

  test.each([
    [["Löschen", "Behalten"], "open", [0]],
    [["Proceed", "Abort"], "open", [0]],
    [["Yes please", "Later", "Never"], "open", [0]],
    [["Yes", "Cancel"], "open", []],
    [["✅ `Yes`, drop it", "Not yet", "Ask Bob"], "open", []],
    [["Yesterday", "Today", "Tomorrow"], "answered", [0]],
  ])("the first of %j comes back %s, as %j", (options, state, selected) => {
    const { act } = session().again({ questions: [{ question: "Now?", options }, NAME] }, [pick(0), NEXT]);
    expect(act().drafts[0]).toMatchObject({ state, selected });
  });

  test("an accepted prefill comes back to be confirmed, and cannot go out as skipped", async () => {
    const { again, ask } = session();
    const asking = (context) => ({ questions: [NAME, DB], context });
    again(asking("For the shop."), [NEXT], asking("For the blog.")).act(...REPLY);
    const { act, result } = ask(asking("For the wiki."));
    expect(act().restored).toBe("Restored: 1 answer (1 to confirm).");
    expect(act({ type: "recap" }, NEXT).hint).toContain("Enter confirms it");
    act(NEXT, NEXT);
    expect(await result()).toBe('1 -> "app"\n2 -> (skipped)');
  });

  test("an answer does not move to a question that only has some of its words", () => {
    const first = { questions: [DB, { question: "Who owns the billing service?" }] };
    const env = { question: "Which env?", options: ["prod", "staging"] };
    const second = { questions: [env, { question: "Who may delete the billing service?" }] };
    const steps = session()
      .again(first, [write("DuckDB"), NEXT, write("Carol")], second)
      .act();
    expect([steps.drafts.map(({ text }) => text), textsOf(steps)]).toEqual([
      ["", ""],
      ["DuckDB", "Carol"],
    ]);
  });

  test("a note that comes back without its approval is not counted as an answer", () => {
    const { act } = session().again({ questions: [DROP] }, [pick(0), write("on Monday", "note")]);
    expect(act().restored).toBe("Restored: 1 note. Answer again: question 1.");
  });

  test("a No comes back, and a Yes is only shown", () => {
    const { act } = session().again({ questions: [DROP, { ...DROP, question: "And the logs?" }] }, [
      pick(1),
      NEXT,
      pick(0),
      NEXT,
    ]);
    expect(act()).toMatchObject({
      step: 1,
      drafts: [
        { state: "answered", selected: [1] },
        { state: "open", selected: [] },
      ],
      earlierAnswers: { 1: "Yes" },
      restored: "Restored: 1 answer. Answer again: question 2.",
    });
  });

  test.each([
    [{ questions: [{ question: "Go?", options: ["Yes (Recommended)", "No"] }, DB] }, 0, []],
    [{ questions: [{ question: "Go?", options: ["Approve", "No"] }], context: PLAN }, 0, []],
    [{ questions: [{ question: "Go?", options: ["Approve", "No"] }], context: PLAN }, 1, [1]],
    [{ questions: [DB], context: "For the shop." }, 0, [0]],
    [{ questions: [PARTS] }, 2, [2]],
  ])("of %j, row %i comes back as %j", (args, row, selected) => {
    expect(
      session()
        .again(args, [pick(row)])
        .act().drafts[0].selected,
    ).toEqual(selected);
  });

  test("an approval is not filled in where it is no longer one, and You decide does not become a verdict", () => {
    const go = { question: "Go?", options: ["Approve", "No"] };
    const [alone, beside] = [[go], [go, DB]].map((questions) => ({ questions, context: PLAN }));
    const blank = { state: "open", selected: [] };
    const approved = session()
      .again(alone, [pick(0)], beside)
      .act();
    expect([approved.drafts[0], approved.earlierAnswers]).toMatchObject([blank, { 0: "Approve" }]);
    const delegated = session()
      .again(beside, [{ type: "delegate" }], alone)
      .act();
    expect([delegated.drafts[0], delegated.earlierAnswers]).toMatchObject([blank, { 0: "You decide" }]);
  });

  test("a ranking keeps its order, and an image its bytes", async () => {
    const { ask } = session();
    const args = { questions: [{ ...PARTS, type: "rank" }] };
    const first = ask(args);
    first.ask.images.set("shot", { mimeType: "image/png", data: "AAAA" });
    first.act(pick(2), pick(0), { type: "images", step: 0, images: [{ id: "shot", name: "shot.png" }] }, ...REPLY);
    const second = ask(args);
    second.act(NEXT, NEXT);
    expect(await second.result()).toBe('1 -> (ranked) ["Export","Auth"] (1 image)');
    expect((await second.ask.outcome).images).toEqual([{ mimeType: "image/png", data: "AAAA" }]);
  });

  test("one changed description opens that row alone, and Skip and You decide stay", () => {
    const rows = [1, 2, 3, 4].map((number) => ({ question: `Finding ${number}?`, options: ["Fix", "Later"] }));
    const changed = rows.with(3, { ...rows[3], options: [{ label: "Fix", description: "Now" }, "Later"] });
    const keys = [
      { type: "skip" },
      { type: "delegate" },
      { type: "key", text: "1", at: 0 },
      { type: "key", text: "2", at: 1 },
    ];
    const steps = session().again({ questions: rows }, keys, { questions: changed }).act();
    expect(steps.drafts.map(({ state }) => state)).toEqual(["skipped", "delegated", "answered", "open"]);
    expect([steps.step, steps.drafts[3].selected]).toEqual([3, [1]]);
  });

  test.each([
    ["another context", { context: "Production" }, {}],
    ["a prompt since", {}, { promptSince: true }],
  ])("%s opens every question", (_, change, options) => {
    const args = { questions: [DB, NAME], context: "Staging" };
    const steps = session()
      .again(args, [pick(1), NEXT, { type: "delegate" }], { ...args, ...change }, options)
      .act();
    expect(steps).toMatchObject({
      drafts: [{ state: "open", selected: [1] }, { state: "open" }],
      earlierAnswers: { 1: "You decide" },
    });
  });

  test("a new prefill is shown, and the user's text can be put back", () => {
    const { act } = session().again({ questions: [NAME] }, [write("crux")], {
      questions: [{ ...NAME, default: "shop" }],
    });
    expect([act().drafts[0].text, textsOf(act())]).toEqual(["shop", ["crux"]]);
    expect(act({ type: "useUnsent", id: Object.keys(act().unsent)[0] }).drafts[0].text).toBe("crux");
  });

  test("an answer whose question has gone is in Unsent, and returns with its question", () => {
    const { again, ask } = session();
    const between = again({ questions: [DB, NAME] }, [pick(1), NEXT, write("crux")], { questions: [DROP] });
    expect(textsOf(between.act())).toEqual(["Postgres", "crux"]);
    between.act(pick(1), NEXT, NEXT);
    expect(ask({ questions: [DB, NAME] }).act().drafts).toMatchObject([{ selected: [1] }, { text: "crux" }]);
  });

  test.each([
    [`Intro.\n\n${PLAN}`, true, [{ ...COMMENT, line: 5 }], []],
    ["# Plan\n\nNothing is copied.", false, [], ["In batches."]],
  ])("after an abort, a comment follows its passage into %j", (context, promptSince, comments, unsent) => {
    const { ask } = session();
    const first = ask({ questions: [DROP], context: PLAN });
    first.act(comment());
    first.ask.abort();
    const steps = ask({ questions: [{ question: "Is the plan ready?" }], context }, { promptSince }).act();
    expect([Object.values(steps.comments), textsOf(steps)]).toEqual([comments, unsent]);
  });

  test("after a cancel nothing is filled in, and a comment can be used in full", async () => {
    const { ask } = session();
    const args = { questions: [DROP], file: "plan.md", fileText: PLAN };
    const long = "Slowly.\n".repeat(40).trim();
    ask(args).act(pick(1), comment({ ...COMMENT, source: "file", text: long }), { type: "confirmCancel" });
    const { act, result } = ask({ ...args, questions: [{ ...DROP, question: "Ready now?" }] }, { promptSince: true });
    expect(act()).toMatchObject({ drafts: [{ selected: [] }], restored: "" });
    act({ type: "useUnsent", id: Object.keys(act().unsent)[0] }, pick(1), NEXT, NEXT);
    expect(await result()).toContain(`1 -> no\nComment on "the old rows" (line 3): ${JSON.stringify(long)} [#1]`);
  });

  test("what was sent does not come back", () => {
    const { again, ask } = session();
    const args = { questions: [NAME], context: PLAN };
    const second = again(args, [write("crux"), comment()]);
    expect(second.act()).toMatchObject({ reply: "", drafts: [{ text: "crux" }] });
    expect(second.act().comments).toEqual({});
    second.act(NEXT, NEXT);
    expect(ask(args).act()).toMatchObject({ restored: "", drafts: [{ text: "app" }] });
  });

  test("a removed comment and cleared answers are in Unsent", () => {
    const { act } = session().again({ questions: [DB, NAME], context: PLAN }, [pick(1), NEXT, write("crux")]);
    const steps = act({ type: "startOver" }, comment(), { type: "removeComment", id: "c1", comment: COMMENT });
    expect(textsOf(steps)).toEqual(["crux", "Which database? Postgres", "In batches."]);
  });
});

test("a verdict on one file is not brought back for another", () => {
  const about = (file) => ({ questions: [DROP], file, fileText: PLAN });
  const { ask } = session().again(about("a.md"), [pick(0), write("looks fine", "note")], about("b.md"));
  expect(ask.state).toMatchObject({ drafts: [{ selected: [], note: "" }] });
  expect([ask.state.earlierAnswers, textsOf(ask.state)]).toEqual([{}, ["Yes\nlooks fine"]]);
});

describe("a timeout", () => {
  test("reports completed questions, without an approval or a note that may be half written", async () => {
    vi.useFakeTimers();
    const { ask, onDisk } = session();
    const args = { questions: [DB, DROP, { ...DROP, question: "Logs?" }, NAME], timeout: 60_000 };
    const { act, result } = ask(args);
    act(
      pick(1),
      NEXT,
      pick(0),
      NEXT,
      pick(1),
      NEXT,
      write("half a thou"),
      { type: "go", step: 0 },
      write("only i", "note"),
    );
    vi.advanceTimersByTime(60_000);
    expect((await result()).split("\n").slice(2)).toEqual(["1 -> Postgres (unconfirmed)", "3 -> no (unconfirmed)"]);
    expect(onDisk()).toContain("half a thou");

    const second = ask(args);
    expect(second.ask.state.drafts[0].note).toBe("only i");
    vi.advanceTimersByTime(60_000);
    expect(await second.result()).toBe(await result());
  });

  test("reports no answer that may be an approval, in any language", async () => {
    vi.useFakeTimers();
    const choices = [
      ["削除する", "やめる"],
      ["Yes please", "Later", "Never"],
      ["Approve", "Revise", "Reject"],
      DB.options,
    ];
    const questions = choices.map((options, at) => ({ question: `Question ${at}?`, options }));
    const { act, result } = session().ask({ questions, timeout: 60_000 });
    act(...questions.flatMap(() => [pick(0), NEXT]));
    vi.advanceTimersByTime(60_000);
    expect((await result()).split("\n").slice(2)).toEqual(["4 -> SQLite (unconfirmed)"]);
  });

  test("keeps 30 s from the last action, and may be longer than a timer can count", () => {
    vi.useFakeTimers();
    const [{ ask }, { ask: patient }] = [5000, 2 ** 32].map((timeout) => session().ask({ questions: [DB], timeout }));
    vi.advanceTimersByTime(4000);
    ask.touch();
    vi.advanceTimersByTime(29_999);
    expect(ask.signal.aborted).toBe(false);
    vi.advanceTimersByTime(1);
    expect([ask.signal.aborted, patient.signal.aborted]).toEqual([true, false]);
  });
});

describe("a secret", () => {
  test("is in no file, nor is its note or stray text, and the next ask says that it is needed again", () => {
    const { ask, onDisk } = session();
    const args = { questions: [TOKEN, DB] };
    const paste = { type: "paste", text: "sk-Zq7X", at: 0 };
    const steps = ask(args).act(write("sk-Zq7X", "note"), write("sk-Zq7X"), NEXT, pick(0), NEXT, paste, ...REPLY);
    expect(onDisk() + JSON.stringify([steps.unsent, steps.drafts[0].note])).not.toContain("sk-Zq7X");
    expect(ask(args).act()).toMatchObject({ step: 0, restored: "Restored: 1 answer. Answer again: question 1." });
  });

  test("that is typed on the page holds a send from the terminal", async () => {
    const { act, surface, result } = session().ask({ questions: [TOKEN] });
    const page = surface("page");
    page(write("sk-Zq7X"));
    expect(act({ type: "skip" }, NEXT).hint).toContain("the secret is typed on the page");
    page(write(""));
    act(NEXT);
    expect(await result()).toBe("1 -> (skipped)");
  });
});

describe("the files", () => {
  test("hold no text that was erased or discarded, also after it came back in a later ask", () => {
    const { again, onDisk } = session();
    const { act } = again(
      { questions: [NAME, { question: "Why?" }] },
      [write("first-word"), NEXT, write("second-word")],
      { questions: [NAME] },
    );
    expect(onDisk()).toMatch(/first-word[\s\S]*second-word/);
    act(write("other"), { type: "discardUnsent", id: Object.keys(act().unsent)[0] });
    expect(onDisk()).not.toMatch(/first-word|second-word/);
  });

  test("hold no text that a tab discarded while the agent was gone", () => {
    const { again, folder, onDisk } = session();
    const { ask } = again({ questions: [NAME] }, [write("crux")], { questions: [DROP] });
    ask.interrupt();
    const change = { field: "unsent", of: Object.keys(ask.state.unsent)[0], value: null };
    const inServer = createAsks(createFileStore(folder)).find(ask.id);
    expect(onDisk()).toContain("crux");
    inServer.edit([{ change, revision: "tab/1", seen: "" }]);
    expect(onDisk()).not.toContain("crux");
  });

  test("that cannot be made at all are reported, and the drafts still come back", async () => {
    const { again, asks, problems } = session();
    writeFileSync(asks, "");
    const { act, result } = again({ questions: [NAME] }, [write("crux")]);
    act(NEXT, NEXT);
    expect([await result(), problems.length > 0]).toEqual(['1 -> "crux"', true]);
  });

  test.each([
    ["sent", [write("other"), NEXT, NEXT]],
    ["cancelled", [write(""), { type: "cancel" }]],
  ])("hold no erased text once the ask is %s on a full disk", (_, actions) => {
    const { ask, onDisk, fillDisk } = session();
    const first = ask({ questions: [{ question: "Why?" }] });
    first.act(write("crux"));
    fillDisk();
    first.act(...actions);
    expect(first.ask.signal.aborted).toBe(true);
    expect(onDisk()).not.toContain("crux");
  });

  test.each([
    ["Reply instead", REPLY],
    ["a send that leaves it out", [pick(0), NEXT, NEXT]],
  ])("keep the last saved text on a full disk after %s, also when the model asks again", (_, actions) => {
    const { ask, onDisk, fillDisk } = session();
    const first = ask({ questions: [DB] });
    first.act(write("crux"));
    fillDisk();
    first.act(...actions);
    expect(first.ask.signal.aborted).toBe(true);
    ask({ questions: [DB] });
    expect(onDisk()).toContain("crux");
  });

  test.each([
    ["has room again", true, ["vela"]],
    ["is still full", false, undefined],
  ])("hold no erased text of a cancelled ask after a quit, if the disk %s", (_, makesRoom, unsent) => {
    const { ask, onDisk, fillDisk, quit, folder, ids } = session();
    const { act } = ask({ questions: [{ question: "Why?" }] });
    act(write("crux"));
    const makeRoom = fillDisk();
    act(write("vela"), { type: "cancel" }, { type: "confirmCancel" });
    if (makesRoom) makeRoom();
    quit();
    expect(onDisk()).not.toContain("crux");
    const stored = createFileStore(folder).read(ids[0]);
    expect(stored && textsOf(stored.state)).toEqual(unsent);
  });

  test("of an open ask reach a new tab, however many asks came later", () => {
    const { ask, folder } = session();
    const { ask: killed } = ask({ questions: [{ question: "Why?" }] });
    killed.interrupt();
    for (let count = 0; count < 60; count++) ask({ questions: [NAME] }, { promptSince: true }).act(NEXT, NEXT);
    const heard = [];
    createArchive(createFileStore(folder)).greet({ all: true, send: (message) => heard.push(message) });
    expect(heard).toHaveLength(21);
    expect(heard[0]).toMatchObject({ type: "stored", ask: { id: killed.id } });
  });

  test("keep the text that a send left out", async () => {
    const { ask, folder, ids } = session();
    const { act, result } = ask({ questions: [DB] });
    act(write("DuckDB"), pick(0), NEXT, NEXT);
    expect(await result()).toBe("1 -> SQLite");
    expect(textsOf(createFileStore(folder).read(ids[0]).state)).toEqual(["DuckDB"]);
  });

  test.skipIf(process.platform === "win32")("are for the user alone, and a key does not rewrite the plan", () => {
    const { ask, paths, asks, ids } = session();
    const { act } = ask({ questions: [NAME], file: "plan.md", fileText: PLAN });
    const plan = () => statSync(join(asks, ids[0], "documents.json")).ino;
    const before = plan();
    act(write("c"));
    expect(plan()).toBe(before);
    expect(readFileSync(join(asks, ids[0], "ask.json"), "utf8")).not.toContain("Drop the table");
    expect(paths().filter((path) => path.startsWith(asks) && statSync(path).mode & 0o77)).toEqual([]);
  });

  test("are not made for a session that is not saved, and its drafts still come back", () => {
    const { again, paths, file } = session({ saved: false });
    expect(again({ questions: [NAME] }, [write("crux")]).act().drafts[0].text).toBe("crux");
    expect(paths()).toEqual([file]);
  });

  test.each([
    ["damaged", (text) => text.slice(0, -9)],
    ["damaged", (text) => text.replace('"drafts":[', '"drafts":[7,')],
    ["from a later version", (text) => text.replace('"version":2', '"version":3')],
  ])("that are %s are reported and left alone, and the ask goes on", async (fault, spoil) => {
    const { ask, asks, ids, problems } = session();
    const first = ask({ questions: [NAME] });
    first.act(write("crux"));
    first.ask.abort();
    const path = join(asks, ids[0], "ask.json");
    const spoiled = spoil(readFileSync(path, "utf8"));
    writeFileSync(path, spoiled);
    const { act, result } = ask({ questions: [NAME] }, { interrupted: ids[0] });
    act(NEXT, NEXT);
    expect([await result(), [...new Set(problems)]]).toEqual(['1 -> "app"', [expect.stringContaining(`is ${fault}`)]]);
    expect(readFileSync(path, "utf8")).toBe(spoiled);
  });

  test("expire after 7 days, or with the session of an interrupted ask", async () => {
    const { ask, folder, file, ids, asks } = session();
    ask({ questions: [NAME] }).act(NEXT, NEXT);
    const interrupted = ask({ questions: [DB] }).ask;
    interrupted.interrupt();
    const damaged = ask({ questions: [DROP] }, { promptSince: true }).ask;
    damaged.abort();
    writeFileSync(join(asks, damaged.id, "ask.json"), "{");
    const left = async (days) => {
      vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + days * DAY });
      await sweepStore(folder);
      vi.useRealTimers();
      return createFileStore(folder).list().sort();
    };
    expect(await left(6)).toEqual(ids.toSorted());
    expect(await left(8)).toEqual([interrupted.id]);
    rmSync(file);
    expect(await left(0)).toEqual([]);
  });
});

test("an ask has one owner, and a writer that is killed in mid-save leaves it whole", async () => {
  const { ask, folder, ids } = session();
  const args = { questions: [NAME] };
  ask(args).ask.abort();
  const script = `
    import { createJiti } from "jiti";
    const { createFileStore } = await createJiti(process.cwd()).import(process.argv[1]);
    const store = createFileStore(process.argv[2]);
    const ask = store.read(process.argv[3]);
    store.claim(ask.state.id);
    for (let saves = 0; ; saves++) {
      ask.state.drafts[0].text = String(saves % 10).repeat(2_000_000);
      store.write(ask);
      if (saves === 1) console.log("saving");
    }`;
  const module = join(import.meta.dirname, "files.ts");
  const options = { cwd: import.meta.dirname, stdio: ["ignore", "pipe", "inherit"] };
  const writer = spawn(process.execPath, ["--input-type=module", "-e", script, module, folder, ids[0]], options);
  onTestFinished(() => writer.kill("SIGKILL"));
  await once(writer.stdout, "data");
  expect(() => ask(args, { interrupted: ids[0] })).toThrow(`Another Pi (process ${writer.pid}) still waits`);

  const temporary = join(folder, "asks", ids[0], "ask.json.tmp");
  while (!statSync(temporary, { throwIfNoEntry: false }));
  writer.kill("SIGKILL");
  await once(writer, "exit");
  const resumed = ask(args, { interrupted: ids[0] }).ask;
  const { text } = resumed.state.drafts[0];
  expect([resumed.id, text === text[0].repeat(2_000_000)]).toEqual([ids[0], true]);
  expect(statSync(temporary, { throwIfNoEntry: false })).toBeUndefined();
});
