import { existsSync, readFileSync, statSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { DESCRIPTION, PARAMETERS } from "../../extension/core/tool.ts";
import { CODE_LINK, earlierRows, kill, rows } from "../support/agents.ts";
import { fakeCommand } from "../support/herdr.ts";
import { LINK, LINK_MS, until } from "../support/host.ts";
import { startMcp } from "../support/mcp.ts";
import { openTab } from "../support/open-tab.ts";
import { choice, joinSocket, linkToAll } from "../support/socket.ts";
import { saved } from "../support/store.ts";
import {
  button,
  DATABASE,
  DROP,
  expect,
  heading,
  listening,
  NOTES,
  one,
  picture,
  press,
  radio,
  test,
  visit,
} from "../support/test.ts";
import { forwardPort } from "../support/tunnel.ts";

/** How long the user types across a client's limit of 5 s. */
const TYPING_MS = Number(process.env.MCP_TYPING_SECONDS ?? 9) * 1000;

const notes = (page) => page.getByRole("textbox", { name: NOTES.question });
const shows = async (page, { question }) => {
  await expect(heading(page, question)).toBeVisible();
  await listening(page);
};

test("a client gets Pi's tool and errors, and no wait if nobody can be reached", async ({ host }) => {
  const { client, call } = await startMcp(host);
  expect((await client.listTools()).tools).toMatchObject([
    { name: "ask_user", description: DESCRIPTION, inputSchema: PARAMETERS },
  ]);
  expect(await call({ questions: [] })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/^questions is empty/) }],
  });
  expect(await call(one(DROP, { file: "plan.md" }))).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/does not exist/) }],
  });
  expect(await call(one(DROP, { context: "x".repeat(11_000_000) }))).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/^The arguments are over 2 MB/) }],
  });
  await expect(client.callTool({ name: "other", arguments: one(DROP) })).rejects.toThrow(
    "No such tool. To ask, call ask_user.",
  );
  expect(host.servers()).toEqual([]);
  expect(await call(one(DROP))).toEqual({
    content: [{ type: "text", text: expect.stringMatching(/^No user available/) }],
  });
});

test("the link comes in a form or a progress message, and only the page answers", async ({ host }) => {
  const mcp = await startMcp(host, { forms: true });
  // As a model might write it.
  const answered = mcp.ask({ questions: JSON.stringify([DATABASE]) });
  const [link] = (await until(() => mcp.forms[0], "a form", LINK_MS)).message.match(LINK);
  mcp.forms[0].close("accept");
  const second = await until(() => mcp.forms[1], "the form to come back");
  const tab = await joinSocket(link);
  await tab.answer((await tab.next("ask")).ask.id, choice({ selected: [1] }));
  expect(await answered).toBe("1 -> Postgres");
  await until(() => second.withdrawn.aborted, "the form to be withdrawn");

  const gemini = await startMcp(host, { name: "gemini-cli-mcp-client" });
  const messages = [];
  const told = gemini.ask(one(DATABASE), { onprogress: ({ message }) => messages.push(message) });
  const other = await joinSocket(await until(() => messages.join().match(LINK)?.[0], "a link"), "other");
  const queuedMessages = [];
  const queued = gemini.ask(one(DATABASE), { onprogress: ({ message }) => queuedMessages.push(message) });
  expect(await until(() => queuedMessages[0], "the queued call's link")).toBe(messages.at(-1));
  for (const row of [0, 1]) await other.answer((await other.next("ask")).ask.id, choice({ selected: [row] }));
  expect([await told, await queued]).toEqual(["1 -> SQLite", "1 -> Postgres"]);
  // A link that went through a client opens that agent alone.
  expect(host.servers().flatMap(({ tokens }) => Object.values(tokens).map(({ own }) => own))).toContain(
    link.split("#")[1],
  );
});

test("a client of only the 2026-07-28 protocol gets the link in a form, and the answer once that is closed", async ({
  host,
}) => {
  const mcp = await startMcp(host, { forms: true, protocol: "2026-07-28" });
  const declined = mcp.ask(one(DROP));
  await until(() => mcp.forms[0], "a form", LINK_MS);
  // A form that is closed at once counts as unread.
  await pause(600);
  mcp.forms[0].close("decline");
  expect(await declined).toMatch(/^Aborted/);

  const answered = mcp.ask(one(DATABASE));
  (await until(() => mcp.forms[1], "the next form")).close("accept");
  const returned = await until(() => mcp.forms[2], "the form to come back");
  const tab = await joinSocket(returned.message.match(LINK)[0]);
  const { ask } = await tab.next("ask");
  await tab.answer(ask.id, choice({ selected: [1] }));
  await tab.next("ended");
  returned.close("cancel");
  expect(await answered).toBe("1 -> Postgres");

  const cancel = new AbortController();
  const cancelled = mcp.call(one(NOTES), { signal: cancel.signal }).catch(() => "cancelled");
  await tab.next("ask");
  cancel.abort();
  expect(await cancelled).toBe("cancelled");
  expect((await tab.next("ended")).ended).toMatchObject({ info: { host: "My editor" }, status: "aborted" });
  expect(mcp.forms).toHaveLength(3);
});

test("the browser opens once for all clients, and a cancel, a limit or an exit keeps the text", async ({
  host,
  page,
}) => {
  const browser = await fakeCommand(host, "my-browser", async () => [0, {}]);
  const env = { BROWSER: browser.path, SSH_TTY: "remote" };
  const never = await startMcp(host, { env: { ...env, PI_ASK_WEB_OPEN: "never" } });
  expect(await never.ask(one(DROP))).toMatch(/^No user available/);

  const mcp = await startMcp(host, { env });
  const cancel = new AbortController();
  const cancelled = mcp.call(one(NOTES), { signal: cancel.signal }).catch(() => "cancelled");
  const [launched] = await until(() => browser.calls[0], "the browser", LINK_MS);
  expect(launched).toMatch(CODE_LINK);
  await visit(page, launched);
  await expect(rows(page)).toHaveText([/my-project.*My editor|My editor.*my-project/]);
  await notes(page).fill("Half a thought");
  await saved(host, "Half a thought");
  cancel.abort();
  expect(await cancelled).toBe("cancelled");
  await expect(heading(page, "These questions have ended")).toBeVisible();

  const again = mcp.call(one(NOTES)).catch(() => "closed");
  await shows(page, NOTES);
  await expect(notes(page)).toHaveValue("Half a thought");
  await kill(mcp.pid, "SIGTERM");
  expect(await again).toBe("closed");
  await expect(page.getByText("This agent has gone.")).toBeVisible();

  const hurried = await startMcp(host, { env, args: ["--limit", "15"] });
  // A choice between only two may be an approval, which a timeout does not report.
  const args = { questions: [{ ...DATABASE, options: [...DATABASE.options, "MySQL"] }, NOTES] };
  const late = hurried.ask(args);
  await shows(page, DATABASE);
  await radio(page, "Postgres").click();
  await button(page, "Next").click();
  await expect(notes(page)).toHaveValue("Half a thought");
  await notes(page).fill("Still typing");
  expect((await late).split("\n")).toEqual([
    expect.stringMatching(/^Timed out/),
    expect.stringContaining("never sent"),
    "1 -> Postgres (unconfirmed)",
    expect.stringContaining("repeat the call"),
  ]);
  const wentOn = page.getByText("My editor went on without an answer.");
  await expect(wentOn).toBeVisible();
  const repeated = hurried.call(args).catch(() => "closed");
  await expect(wentOn).toBeHidden();
  await hurried.client.close();
  expect(await repeated).toBe("closed");
  await expect(page.getByText("This agent has gone.")).toBeVisible();
  await expect(notes(page)).toHaveValue("Still typing");
  await expect(rows(page)).toHaveCount(1);
  expect(browser.calls).toHaveLength(1);
});

test("an image is returned, and a secret and a long result are files that go with the server", async ({
  host,
  page,
}) => {
  const mcp = await startMcp(host, { forms: true });
  const token = { question: "Which token?", type: "secret" };
  const secret = mcp.ask(one(token));
  await visit(page, (await until(() => mcp.forms[0], "a form", LINK_MS)).message.match(LINK)[0]);
  await page.keyboard.type("hunter2-hunter2");
  await press(page, "Enter");
  const secretFile = JSON.parse(/".*secret-1"/.exec(await secret)[0]);
  expect(readFileSync(secretFile, "utf8")).toBe("hunter2-hunter2");

  const long = mcp.call(one(NOTES));
  const essay = "日本語".repeat(4000);
  const buffer = await picture(page, 4, 4);
  await shows(page, NOTES);
  await notes(page).fill(essay);
  await page.locator("input[type=file]").setInputFiles({ name: "a.png", mimeType: "image/png", buffer });
  await expect(page.getByRole("img", { name: "a.png" })).toBeVisible();
  await button(page, "Send").click();
  const [{ text }, image] = (await long).content;
  expect(image).toMatchObject({ type: "image", mimeType: "image/png" });
  const [, resultFile] = /^The result is too long.*?: (.*)$/.exec(text);
  expect(readFileSync(resultFile, "utf8")).toBe(`1 -> "${essay}" (1 image)`);
  if (process.platform !== "win32") expect(statSync(resultFile).mode & 0o777).toBe(0o600);
  expect(mcp.forms).toHaveLength(1);

  await mcp.client.close();
  expect([secretFile, resultFile].filter(existsSync)).toEqual([]);
});

test("a killed server's secret is deleted when the next starts, which waits for a tab whose tunnel is cut", async ({
  host,
  page,
}) => {
  const killed = await startMcp(host, { forms: true });
  const secret = killed.ask(one({ question: "Which token?", type: "secret" }));
  const link = (await until(() => killed.forms[0], "a form", LINK_MS)).message.match(LINK)[0];
  const tunnel = await forwardPort(host, linkToAll(host, link));
  await visit(page, tunnel.link);
  await page.keyboard.type("hunter2-hunter2");
  await press(page, "Enter");
  const secretFile = JSON.parse(/".*secret-1"/.exec(await secret)[0]);
  await kill(killed.pid);
  tunnel.cut();
  expect(existsSync(secretFile)).toBe(true);
  const mcp = await startMcp(host, { env: { PI_ASK_WEB_OPEN: "never" } });
  expect(existsSync(secretFile)).toBe(false);

  const answered = mcp.ask(one(DROP));
  // The outage is the input: longer than the 6 s for which a browser is kept from opening.
  await pause(9000);
  tunnel.mend();
  await shows(page, DROP);
  await press(page, "2", "Enter");
  expect(await answered).toBe("1 -> no");
});

test("typing across a client's limit arrives whole as one ask, and none of it reaches another agent", async ({
  host,
  page,
}) => {
  test.setTimeout(TYPING_MS + 90_000);
  await openTab(host, page);
  // Nothing tells the server of this client's limit but the first call's cancel.
  const hurried = await startMcp(host);
  const patient = await startMcp(host, { name: "Other editor", args: ["--limit", "600"] });
  let timeouts = 0;
  async function askUntilAnswered() {
    const result = await hurried.ask(one(NOTES), { timeout: 5000 }).catch(({ message }) => message);
    if (!/^(Request timed|Timed) out/.test(result)) return result;
    timeouts++;
    return askUntilAnswered();
  }
  const answered = askUntilAnswered();
  await shows(page, NOTES);
  const other = patient.ask(one({ question: "Which title?" }), { timeout: 600_000 });
  await expect(rows(page)).toHaveCount(2);

  let typed = "";
  for (const end = Date.now() + TYPING_MS; Date.now() < end; ) {
    const word = `word${typed.length} `;
    await page.keyboard.type(word, { delay: 40 });
    typed += word;
  }
  await page.keyboard.type("done\n");
  expect(await answered).toBe(`1 -> "${typed}done"`);
  expect(timeouts).toBeGreaterThanOrEqual(Math.floor(TYPING_MS / 5000));
  await expect(earlierRows(page)).toHaveCount(1);
  await shows(page, { question: "Which title?" });
  await page.keyboard.type("Crux\n");
  expect(await other).toBe('1 -> "Crux"');
});

test("two clients in one folder stay apart, and each gets its own drafts back after a kill", async ({ host, page }) => {
  await openTab(host, page);
  const title = { question: "Which title?" };
  const box = (question) => page.getByRole("textbox", { name: question.question });
  const killed = [];
  for (const [question, draft] of [
    [NOTES, "First draft"],
    [title, "Second draft"],
  ]) {
    const mcp = await startMcp(host);
    void mcp.ask(one(question)).catch(() => {});
    await rows(page).getByText(question.question).click();
    await box(question).fill(draft);
    await saved(host, draft);
    killed.push(mcp.pid);
  }
  const third = await startMcp(host);
  const own = third.ask(one(NOTES));
  await expect(rows(page)).toHaveCount(3);
  await rows(page).last().getByText(NOTES.question).click();
  await expect(box(NOTES)).toHaveValue("");
  await box(NOTES).fill("Third");
  await button(page, "Send").click();
  expect(await own).toBe('1 -> "Third"');

  for (const pid of killed) await kill(pid);
  await expect(rows(page)).toHaveText([/Agent gone/, /Agent gone/]);
  await expect(page.getByRole("timer")).toHaveCount(0);
  await rows(page).getByText(title.question).click();
  const answered = (await startMcp(host)).ask(one(title));
  await expect(page.getByText(/^Restored/)).toBeVisible();
  await expect(rows(page)).toHaveCount(2);
  await button(page, "Send").click();
  expect(await answered).toBe('1 -> "Second draft"');
  await expect(rows(page)).toHaveText([/Anything else.*Agent gone/]);
});
