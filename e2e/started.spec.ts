// Reviews that the user starts with Alt+R.
import { textOf } from "../scripts/scripted-model.ts";
import { type Host, until } from "./support/host.ts";
import { createRepository } from "./support/repository.ts";
import { choice, joinSocket } from "./support/socket.ts";
import { expect, test } from "./support/test.ts";
import { KEY, startTui } from "./support/tui.ts";

const REVISE = choice({ selected: [1] });

function reviewsSent(host: Host) {
  const texts = host.requests.at(-1)?.messages.map(textOf) ?? [];
  return texts.filter((text) => text.startsWith("Review from the user"));
}

async function pick(tui, entry: string) {
  tui.type(KEY.alt("r"));
  await tui.sees(/start a review[\s\S]*close/i);
  const rows = tui.screen().split("\n");
  const steps = rows.findLastIndex((row) => row.includes(entry)) - rows.findLastIndex((row) => /^\s*→/.test(row));
  tui.type(KEY.down.repeat(steps), KEY.enter);
}

test("a review of the changes opens on both surfaces, outlives a reload and a kill, and arrives once", async ({
  host,
}) => {
  createRepository(host);
  const first = startTui(host, { args: ["Go."], cols: 80, rows: 24 });
  await first.sees("Understood.");
  expect(host.servers()).toEqual([]);
  await pick(first, "Review the uncommitted changes");
  await first.sees("retry(3)");
  await first.sees("esc fold");
  first.type(KEY.esc);
  await first.sees("1 open ask: Your review of the uncommitted changes");
  first.type("/reload");
  await first.sees(/\/reload\s*\n.*──/);
  first.type(KEY.enter);
  await first.sees(/Reloaded[\s\S]*1 open ask/);
  first.kill("SIGKILL");
  await first.exited;

  const second = startTui(host, { args: ["-c"] });
  await second.sees("1 open ask");
  await pick(second, "Your review of the uncommitted changes");
  const page = await joinSocket(await second.link());
  const { ask } = await page.next("ask");
  expect(host.requests).toHaveLength(1);
  await page.answer(ask.id, REVISE);
  await until(() => reviewsSent(host)[0], "the review");
  await second.sees("Review from you");
  expect(reviewsSent(host)).toEqual([
    expect.stringMatching(/^Review from the user, of the uncommitted changes\.\nVerdict: Revise\nReviewed: 1 file/),
  ]);
  expect(host.blocked()).not.toContain(true);
});

test("a cancelled review sends nothing, one that cannot open says why, and the last message takes a reply", async ({
  host,
}) => {
  const { git } = createRepository(host);
  host.turns.push({ text: "I kept the cache." });
  const tui = startTui(host, { args: ["Go."], settings: { page: false }, cols: 80, rows: 24 });
  await tui.sees("I kept the cache.");
  await pick(tui, "Review the changes on this branch");
  await tui.sees(/retry\(3\)[\s\S]*esc fold/);
  tui.type(KEY.ctrlC);
  await tui.lacks("retry(3)");

  git("checkout", "--quiet", "net.ts");
  await pick(tui, "Review the uncommitted changes");
  await tui.sees("no file differs");

  await pick(tui, "Review Pi's last message");
  await tui.listening();
  tui.type("Drop it.", KEY.enter);
  await until(() => reviewsSent(host)[0], "the review");
  expect(host.requests).toHaveLength(2);
  expect(host.requests[1].messages.slice(3).map(textOf)).toEqual([
    'Review from the user, of your message that starts with "I kept the cache.".\nReply: "Drop it."',
  ]);
});
