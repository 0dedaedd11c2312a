import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startReceiver } from "../../../e2e/support/receiver.ts";
import { asksInMemory, FACTS, waitingAsk } from "../../../server/store/testing.ts";
import { repairArguments } from "../../../shared/repair/index.ts";
import { notificationOf } from "./notification.ts";
import { sendNotification } from "./send.ts";

const MESSY = { title: "Pi asks in お店", text: '@"$(touch x)" どれ?', url: "https://ask.example/#ask-token" };

async function receiver(manner?) {
  const started = await startReceiver(manner);
  onTestFinished(started.close);
  return started;
}

function notificationFor(question: string, facts = {}) {
  const questionnaire = repairArguments({ questions: [{ question }], context: "A document" });
  return notificationOf(waitingAsk(asksInMemory(), { questionnaire, facts: { ...FACTS, ...facts } }).stored);
}

/** Gives the function that lets the time limit of the next notification run out. */
function holdTimeLimit() {
  const limit = new AbortController();
  const spy = vi.spyOn(AbortSignal, "timeout").mockReturnValueOnce(limit.signal);
  onTestFinished(() => spy.mockRestore());
  return () => limit.abort();
}

test("a notification has the first line of a question, and of a prompt only the tool", () => {
  expect(notificationFor("@どれ?\nMore")).toEqual({ title: "Fake asks in project", text: "@どれ?" });
  expect(notificationFor("Run rm?", { wait: { kind: "permission", tool: "Bash" } }).text).toBe("Allow Bash?");
  expect(JSON.stringify(notificationFor("Run rm?", { wait: { kind: "dialog" } }))).not.toContain("rm");
});

test("a project's name cannot add a header", async () => {
  const { url, received } = await receiver();
  const info = { ...FACTS.info, project: "shop\r\nActions: view" };
  await sendNotification(url, notificationFor("Why?", { info }));
  expect(received).toMatchObject([{ title: "Fake asks in shop Actions: view" }]);
});

test("an address gets ntfy's POST, with its user name and password as a login", async () => {
  const { url, received } = await receiver();
  await sendNotification(`${url.replace("//", "//me:p%40ss@")}?priority=5`, MESSY);
  const headers = { click: MESSY.url, authorization: `Basic ${btoa("me:p@ss")}` };
  expect(received).toMatchObject([{ path: "/my-topic?priority=5", title: MESSY.title, body: MESSY.text, headers }]);
});

test("a redirect is a failure, and the error does not give the topic away", async () => {
  const { url, received } = await receiver({ status: 307 });
  await expect(sendNotification(url, MESSY)).rejects.toThrow(
    /^The notification through 127\.0\.0\.1:\d+ failed: .* 307\.$/,
  );
  expect(received).toHaveLength(1);
});

test("a receiver that hangs is given up", async () => {
  const { url, received } = await receiver({});
  const runOut = holdTimeLimit();
  const sending = sendNotification(url, MESSY);
  await vi.waitUntil(() => received[0], 20_000);
  runOut();
  await expect(sending).rejects.toThrow("did not finish in 10 s");
});

test("a command gets the text in its environment, and its arguments as they are", async () => {
  const folder = mkdtempSync(join(tmpdir(), "ask-notify-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "got.json");
  const script = `const { ASK_TITLE: title, ASK_TEXT: text, ASK_URL: url } = process.env;
    fs.writeFileSync(process.argv[1], JSON.stringify({ title, text, url, argument: process.argv[2] }));`;
  await sendNotification([process.execPath, "-e", script, file, "$ASK_TEXT"], MESSY);
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual({ ...MESSY, argument: "$ASK_TEXT" });
});

test("a command that is missing, fails or hangs says so", async () => {
  await expect(sendNotification(["no-such-notifier"], MESSY)).rejects.toThrow("there is no such program");
  await expect(sendNotification([process.execPath, "-e", "process.exit(3)"], MESSY)).rejects.toThrow("exited with 3");
  const runOut = holdTimeLimit();
  const sending = sendNotification([process.execPath, "-e", "setInterval(() => {}, 1000)"], MESSY);
  runOut();
  await expect(sending).rejects.toThrow("did not finish");
});
