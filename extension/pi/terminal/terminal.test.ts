// Which ask has the terminal, and where each key goes, with the real wizard and real asks.
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { visibleWidth } from "@mariozechner/pi-tui";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { release } from "../../../server/store/owner.ts";
import { asksInMemory } from "../../../server/store/testing.ts";
import { questionnaireFor } from "../../../shared/ask/started.ts";
import { repairArguments } from "../../../shared/repair/index.ts";
import { createAsking } from "../../core/asking.ts";
import { createEditorFile } from "./editor-file.ts";
import { TYPING_PAUSE_MS } from "./showing.ts";
import { createTerminal } from "./terminal.ts";
import { fakePi } from "./testing.ts";

const ENTER = "\r";
const ESCAPE = "\x1b";
const DOWN = "\x1b[B";
const CTRL_C = "\x03";
const NAME = { question: "Which name?" };
const PORT = { question: "Which port?" };
const DROP = { question: "Drop the table?", type: "confirm" };
const DATABASE = { question: "Which database?", options: ["Postgres", "SQLite"] };
const TOKEN = { question: "Token?", type: "secret" };
/** Long enough for a new ask to start taking keys. */
const SETTLED = 500;

beforeEach(() => void vi.useFakeTimers({ now: Date.now() }).advanceTimersByTime(1));
afterEach(() => void vi.useRealTimers());

function start(terminalSetting = "wizard") {
  const folder = mkdtempSync(join(tmpdir(), "ask-terminal-"));
  vi.stubEnv("PI_CODING_AGENT_DIR", folder);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const pi = fakePi();
  const asks = asksInMemory();
  const terminal = createTerminal(asks, pi.typing);
  const settings = { terminal: terminalSetting, timeouts: true, page: false, review: "batch" };
  const place = { ctx: pi.ctx, settings };
  const asking = createAsking(asks, {
    showWaiting: (ask) => terminal.present(ask, place),
    showOnPage: (ask) => terminal.list(ask, place),
    unreadable: expect.unreachable,
  });
  const earlier = [];
  const answers = [];
  const host = (leaves) => ({
    name: "Pi",
    session: { id: "session", cwd: folder },
    delivery: { confirms: true, leaves, late: { waitsFor: "its next step", deliver: (late) => answers.push(late) } },
    saidSince: () => "I went with the default.",
    history: () => ({
      earlier: earlier.map((ask, age) => ({ ask, promptSince: false, revised: age === 0 })),
      record: (id) => earlier.unshift(id),
      agentMessage: () => "",
    }),
  });

  async function call(...questions) {
    const leaving = new AbortController();
    const aborting = new AbortController();
    const outcome = asking.call(repairArguments({ questions }), host(leaving.signal), settings, aborting.signal);
    await pi.wait(0);
    const ends = (controller) => () => pi.wait(0, controller.abort());
    return { outcome, ask: asks.held().find((ask) => ask.hasCall), leave: ends(leaving), abort: ends(aborting) };
  }

  const reviews = {
    lastMessage: "I kept the cache.",
    start: (subject) => asking.start(questionnaireFor(subject), host(), settings),
  };
  const altR = () => pi.wait(0, void terminal.openMenu(pi.ctx, reviews));

  return {
    ...pi,
    folder,
    asks,
    asking,
    terminal,
    place,
    call,
    /** A call whose ask has begun to take keys. */
    async asked(...questions) {
      const made = await call(...questions);
      await pi.wait(SETTLED);
      return made;
    },
    async post(args) {
      await asking.post(repairArguments(args.questions ? args : { questions: [args] }), host(), settings);
      await pi.wait(0);
      return asks.held().at(-1);
    },
    altR,
    /** Opens the newest ask from the menu, and waits until it takes keys. */
    async reopen() {
      await altR();
      await pi.press([ENTER], SETTLED);
    },
    answers,
    delivered: () => answers.flatMap((answer) => answer.take()?.content[0].text ?? []).join("\n"),
    unsentOf: ({ id }) => Object.values(asks.store.read(id).state.unsent).map(({ text }) => text),
  };
}

describe("when the call ends", () => {
  test("an idle ask folds at once, and the prompt takes keys", async () => {
    const pi = start();
    await (await pi.asked(NAME)).leave();
    expect(pi.screen()).toBe(" ? 1 open ask. Pi went on without an answer: Which name?  alt+r answer");
    await pi.press("hi");
    expect(pi.prompt()).toBe("hi");
  });

  test("typing goes on under a line that says what happened, and Pi is no longer blocked", async () => {
    const pi = start();
    const { leave } = await pi.asked(NAME);
    await pi.press("do not ");
    expect(pi.isBlocked()).toBe(true);
    await leave();
    pi.asking.noteWhatWasSaid();
    await pi.press("ever drop", TYPING_PAUSE_MS - 500);
    expect(pi.screen()).toContain("Pi went on without an answer. It said: “I went with the default.”");
    expect(pi.isBlocked()).toBe(false);
    await pi.press([ENTER]);
    expect(pi.delivered()).toContain('"do not ever drop"');
    expect(pi.prompt()).toBe("");
  });

  test("it folds once typing stops, and Alt+R goes on in the same box", async () => {
    const pi = start();
    const { leave } = await pi.asked(DATABASE);
    await pi.press("only the ");
    await leave();
    await pi.wait(TYPING_PAUSE_MS);
    expect(pi.screen()).toContain("1 open ask");
    await pi.reopen();
    await pi.press([..."old rows", ENTER]);
    expect(pi.delivered()).toContain("only the old rows");
  });

  test("it does not fold from under another extension's dialog", async () => {
    const pi = start();
    const { leave } = await pi.asked(NAME);
    const uncover = pi.cover();
    await leave();
    await pi.wait(2 * TYPING_PAUSE_MS);
    expect(pi.screen()).toBe("Another dialog");
    uncover();
    expect(pi.screen()).toContain("Question 1/1");
  });
});

describe("a later call", () => {
  test.each([
    ["repeats the ask", [PORT, NAME]],
    ["edits the ask", [{ question: "Which name, then?" }, DROP, PORT]],
  ])("that %s takes every key of the sentence", async (_, questions) => {
    const pi = start();
    const { leave } = await pi.asked(PORT, NAME);
    await pi.press("the usual ");
    await leave();
    await pi.press("one, ");
    const { ask } = await pi.call(...questions);
    await pi.press("please");
    expect(ask.state.drafts[questions.indexOf(PORT)].text).toBe("the usual one, please");
    expect(pi.isBlocked()).toBe(true);
    expect(pi.prompt()).toBe("");
    expect(pi.asks.held()).toEqual([ask]);
  });

  test("unfolds the ask with its drafts, and leaves a sentence at the prompt to the prompt", async () => {
    const pi = start();
    const { leave } = await pi.asked(NAME);
    await pi.press("app");
    await leave();
    await pi.wait(TYPING_PAUSE_MS);
    await pi.press("and ");
    const second = await pi.call(NAME);
    await pi.press("then");
    expect(pi.screen()).toContain("│ app ");
    await second.leave();
    await pi.wait(2 * TYPING_PAUSE_MS);
    expect(pi.prompt()).toBe("and then");
    expect(pi.unsentOf(second.ask)).toEqual([]);
  });

  test("that edits away the question being answered gets none of its keys", async () => {
    const pi = start();
    const first = await pi.asked(PORT, NAME);
    await pi.press("the usual, sa");
    await first.leave();
    const { ask } = await pi.call(DROP, NAME);
    await pi.press(["y", ENTER]);
    await pi.wait(TYPING_PAUSE_MS);
    expect(ask.state.drafts.map(({ selected, text }) => [...selected, text])).toEqual([[""], [""]]);
    expect(pi.unsentOf(first.ask)).toEqual(["the usual, say"]);
    expect(pi.screen()).toContain(DROP.question);
  });

  test("about something else waits until typing stops, and neither ask loses text", async () => {
    const pi = start();
    await pi.post(NAME);
    await pi.reopen();
    await pi.press("my ");
    const { outcome } = await pi.call(DROP);
    await pi.press("y");
    expect(pi.screen()).toContain("Pi waits for this next: Drop the table?");
    await pi.wait(TYPING_PAUSE_MS);
    await pi.wait(SETTLED);
    await pi.press([DOWN, "n", ENTER]);
    expect((await outcome).drafts[0].selected).toEqual([1]);
    await pi.reopen();
    expect(pi.screen()).toContain("│ my y");
  });

  describe.each(["wizard", "dialogs"])("that follows a half-written answer in the %s", (setting) => {
    async function pushedOut(pi) {
      await pi.post(NAME);
      await pi.reopen();
      await pi.press("let me think, ");
    }
    async function foldedItself(pi) {
      const { leave } = await pi.asked(NAME);
      await pi.press("let me think, ");
      await leave();
      await pi.wait(2 * TYPING_PAUSE_MS);
    }

    test.each([
      ["was pushed out", pushedOut, DOWN],
      ["folded by itself", foldedItself, ESCAPE],
    ])("which %s holds keys back after any pause, until it is woken", async (_, begin, wake) => {
      const pi = start(setting);
      await begin(pi);
      const { ask, abort } = await pi.call(PORT);
      await pi.wait(TYPING_PAUSE_MS);
      await pi.wait(10 * TYPING_PAUSE_MS);
      await pi.press([..."yes", ENTER], TYPING_PAUSE_MS);
      expect(ask.signal.aborted).toBe(false);
      expect(pi.screen()).toContain("Waiting while you type");
      await pi.press([wake, ..."80"]);
      expect(ask.state.drafts[0].text).toBe("80");
      await abort();
      expect(pi.prompt()).toBe("yes");
    });

    test("takes keys as usual if it repeats that ask", async () => {
      const pi = start(setting);
      await foldedItself(pi);
      const { ask } = await pi.asked(NAME);
      await pi.press("app");
      expect(ask.state.drafts[0].text).toContain("app");
    });
  });

  test("holds keys back after a half-written Other, too", async () => {
    const pi = start();
    const { leave } = await pi.asked(DATABASE);
    await pi.press("let me think, ");
    await leave();
    await pi.wait(2 * TYPING_PAUSE_MS);
    const { ask } = await pi.asked(DROP);
    await pi.press([..."yes", ENTER], 1000);
    expect(ask.state.drafts[0].selected).toEqual([]);
  });

  test("closes the menu", async () => {
    const pi = start();
    await pi.post(NAME);
    await pi.post(PORT);
    await pi.altR();
    await pi.call(DROP);
    expect(pi.screen()).toMatch(/Question 1\/1[\s\S]*Drop the table\?/);
  });
});

describe.each(["wizard", "dialogs"])("Alt+R in the %s", (setting) => {
  test("opens an ask that stays until Esc, and reports no blocked status", async () => {
    const pi = start(setting);
    await pi.post(NAME);
    await pi.press("draft");
    await pi.reopen();
    await pi.press("app");
    await pi.wait(2 * TYPING_PAUSE_MS);
    expect(pi.screen()).toContain("│ app");
    expect(pi.isBlocked()).toBe(false);
    await pi.press([ESCAPE]);
    expect(pi.screen()).toBe(" ? 1 open ask: Which name?  alt+r answer");
    expect(pi.prompt()).toBe("draft");
  });

  test("offers a choice of several, newest first", async () => {
    const pi = start(setting);
    await pi.post(NAME);
    await pi.post(PORT);
    expect(pi.screen()).toContain("2 open asks");
    await pi.altR();
    await pi.press([DOWN, ENTER], SETTLED);
    await pi.press([..."app", ENTER]);
    expect(pi.delivered()).toContain('"Which name?": "app"');
  });

  test("Ctrl+C dismisses the ask", async () => {
    const pi = start(setting);
    await pi.post(DROP);
    await pi.reopen();
    expect(pi.isBlocked()).toBe(false);
    await pi.press([CTRL_C]);
    expect(pi.answers.map(({ isNews }) => isNews)).toEqual([false]);
    expect(pi.screen()).toBe("");
  });
});

describe("a review from the menu", () => {
  test("opens in the wizard, and reaches the model only when it is sent", async () => {
    const pi = start();
    await pi.altR();
    await pi.press([DOWN, DOWN, ENTER], SETTLED);
    expect(pi.screen()).toContain("I kept the cache.");
    await pi.press([..."Drop it.", ENTER]);
    expect(pi.delivered()).toMatch(/^Review from the user.*\nReply: "Drop it."$/);
  });

  test("leaves the prompt and a call free while it loads, and says why it failed", async () => {
    const pi = start();
    let fail = expect.unreachable;
    const loading = new Promise((_, reject) => {
      fail = reject;
    });
    await pi.wait(0, void pi.terminal.openMenu(pi.ctx, { lastMessage: "", start: () => loading }));
    expect(pi.screen()).not.toContain("last message");
    await pi.press([ENTER, "h", "i"]);
    expect(pi.screen()).toContain("Opening your review");
    expect(pi.prompt()).toBe("hi");
    const { abort } = await pi.call(DROP);
    expect(pi.screen()).toContain("Drop the table?");
    await abort();
    await pi.wait(2 * TYPING_PAUSE_MS, fail(new Error("There are no uncommitted changes.")));
    expect(pi.notices.at(-1)).toContain("There are no uncommitted changes.");
    expect(pi.screen()).toBe("");
  });
});

test("a key straight after the Esc that folds goes to the prompt", async () => {
  const pi = start();
  const ask = await pi.post(NAME);
  await pi.reopen();
  await pi.press([ESCAPE, "h", "i"], 10);
  expect(pi.prompt()).toBe("hi");
  expect(ask.state.drafts[0].text).toBe("");
});

test("Esc folds a document at the place that the user has reached", async () => {
  const pi = start();
  const context = Array.from({ length: 80 }, (_, index) => `Paragraph ${index}.`).join("\n\n");
  await pi.post({ questions: [DROP], context });
  await pi.reopen();
  await pi.press(["\x1b[F", ESCAPE]);
  expect(pi.screen()).toContain("1 open ask");
  await pi.reopen();
  expect(pi.screen()).toContain("Paragraph 79.");
});

describe("a late answer", () => {
  async function sent() {
    const pi = start();
    await pi.post(NAME);
    await pi.reopen();
    await pi.press([..."app", ENTER]);
    return pi;
  }

  test("says what it waits for, until it is delivered", async () => {
    const pi = await sent();
    pi.answers[0].waitFor("your next prompt");
    await pi.wait(0);
    expect(pi.screen()).toBe(" ✓ Sent. It waits for your next prompt. Which name?  alt+r take back");
    pi.asks.held()[0].advance({ stage: "delivered" });
    await pi.wait(0);
    expect(pi.screen()).toBe("");
  });

  test("is taken back into the wizard, and a second Enter does not send it again", async () => {
    const pi = await sent();
    await pi.altR();
    await pi.press([ENTER, ENTER], 100);
    expect(pi.delivered()).toBe("");
    expect(pi.screen()).toContain("│ app");
  });

  test("that is held because its file has changed opens the next round", async () => {
    const pi = start();
    writeFileSync(join(pi.folder, "plan.md"), "Copy the rows.");
    await pi.post({ questions: [DROP], file: "plan.md" });
    await pi.reopen();
    writeFileSync(join(pi.folder, "plan.md"), "Delete the rows.");
    await pi.press([ENTER, "y", ENTER], 1000);
    await pi.wait(2 * TYPING_PAUSE_MS);
    expect(pi.screen()).toContain("[-Copy-]{+Delete+} the rows.");
    expect(pi.delivered()).toBe("");
  });

  test.each([
    ["changed", (file) => writeFileSync(file, "Delete the rows.")],
    ["is gone", (file) => rmSync(file)],
  ])("that returns because its file %s says so, at the prompt and in the wizard", async (what, change) => {
    const pi = start();
    const file = join(pi.folder, "plan.md");
    writeFileSync(file, "Copy the rows.");
    await pi.post({ questions: [DROP], file: "plan.md" });
    await pi.reopen();
    await pi.press([ENTER, "y", ENTER], 1000);
    change(file);
    expect(pi.delivered()).toBe("");
    await pi.wait(0);
    expect(pi.screen()).toContain(`1 open ask. Not sent: the file ${what}. Drop the table?`);
    await pi.reopen();
    expect(pi.screen()).toContain(`Not sent: the file ${what}.`);
  });

  test("cannot be taken back once Pi has it", async () => {
    const pi = await sent();
    await pi.reopen();
    expect(pi.delivered()).toContain('"app"');
    await pi.press([ENTER]);
    expect(pi.notices).toEqual(["Too late to take it back: Pi has your answer."]);
  });
});

describe("keys after an ending", () => {
  test("join their sentence in Unsent and in the prompt, and Enter sends nothing", async () => {
    const pi = start();
    const { ask, abort } = await pi.asked(NAME);
    await pi.press("do not ");
    await abort();
    await pi.press([..."ever drop", ENTER, ENTER]);
    expect(pi.screen()).toMatch(/The questions ended: Which name\?\n │ do not ever drop/);
    await pi.wait(TYPING_PAUSE_MS);
    expect(pi.unsentOf(ask)).toEqual(["do not ever drop"]);
    expect(pi.prompt()).toBe("do not ever drop");
  });

  test("never reach the next ask", async () => {
    const pi = start();
    const { abort } = await pi.asked(NAME);
    await pi.press("sa");
    await abort();
    const { ask } = await pi.call(DROP);
    await pi.press(["y", ENTER], 1000);
    expect(ask.state.drafts[0].selected).toEqual([]);
    await pi.wait(TYPING_PAUSE_MS);
    expect(pi.screen()).toContain(DROP.question);
  });

  test("go straight to the prompt if the user had stopped typing", async () => {
    const pi = start();
    const { abort } = await pi.asked(NAME);
    await pi.press("app");
    await pi.wait(TYPING_PAUSE_MS);
    await abort();
    await pi.press("hi");
    expect(pi.prompt()).toBe("hi");
  });

  test("are discarded unseen if they finish a secret", async () => {
    const pi = start();
    const { ask, abort } = await pi.asked(TOKEN);
    await pi.press("hun");
    await abort();
    await pi.press([..."ter2", ENTER], 3000);
    expect(pi.screen()).not.toContain("ter2");
    await pi.wait(TYPING_PAUSE_MS);
    expect(pi.screen() + pi.prompt()).toBe("");
    expect(JSON.stringify(pi.asks.store.read(ask.id).state)).not.toMatch(/hun|ter2/);
  });
});

describe("what the editor saved before Pi was killed", () => {
  async function resumeWith(origin, change = () => {}) {
    const pi = start();
    const ask = await pi.post({ questions: [DATABASE], context: "Keep the logs." });
    const editing = join(pi.folder, "ask-web", "editing");
    writeFileSync(createEditorFile(ask, "", origin).path, "two\r\nlines\r\n");
    release(join(editing, ask.id));
    change(ask);
    pi.terminal.list(ask, pi.place);
    expect(readdirSync(editing)).toEqual([]);
    return ask.state;
  }

  test("returns to Other, which is then the choice", async () => {
    const { drafts } = await resumeWith({ field: "text", of: 0, value: "" });
    expect(drafts[0]).toMatchObject({ text: "two\nlines", other: true, state: "open" });
  });

  test("returns as a comment that had no text yet", async () => {
    const passage = { source: "context", line: 1, lastLine: 1, quote: "Keep the logs." };
    const { comments } = await resumeWith({ field: "comment", of: "c1", value: { ...passage, text: "" } });
    expect(comments.c1).toMatchObject({ quote: "Keep the logs.", text: "two\nlines" });
  });

  test("goes to Unsent if the page has changed the field since", async () => {
    const change = { field: "note", of: 0, value: "from the page" };
    const { drafts, unsent } = await resumeWith({ ...change, value: "" }, (ask) =>
      ask.edit([{ change, revision: "page/1", seen: "" }]),
    );
    expect(drafts[0].note).toBe("from the page");
    expect(Object.values(unsent).map(({ text }) => text)).toEqual(["two\nlines"]);
  });
});

test("no line is wider than the terminal, whatever the titles", async () => {
  const pi = start();
  const messy = { question: `\x1b[31m数据库 👩‍👩‍👧\t\`${"very/long/path".repeat(30)}\`\u202e?` };
  function expectToFit() {
    for (let width = 1; width <= 100; width++) {
      expect(Math.max(...pi.lines(width).map(visibleWidth))).toBeLessThanOrEqual(width);
    }
  }
  await pi.post(messy);
  await pi.reopen();
  expectToFit();
  await pi.press([..."app", ENTER]);
  await pi.post({ question: "Ещё один вопрос ".repeat(20) });
  expectToFit();
  await pi.altR();
  expectToFit();
  const { abort } = await pi.asked({ question: `${"长".repeat(300)}?` });
  await pi.wait(TYPING_PAUSE_MS);
  await pi.press("typing");
  await abort();
  expect(pi.screen()).toContain("The questions ended");
  expectToFit();
});
