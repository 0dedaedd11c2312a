// A review of a repository's changes over several rounds, with its threads, in the terminal.
import { howToReply } from "./support/comments.ts";
import { call } from "./support/host.ts";
import { createRepository, NET } from "./support/repository.ts";
import { startRpc } from "./support/rpc.ts";
import { expect, one, test, visit } from "./support/test.ts";
import { KEY, startTui } from "./support/tui.ts";

const { enter, esc, up } = KEY;
const PICK = KEY.alt("c");
const REVIEW = one({ question: "Commit this?", options: ["Approve", "Revise"] }, { changes: "uncommitted" });
const STEPS = Array.from({ length: 100 }, (_, index) => `step ${index + 1}\n`).join("");

test("changes are reviewed over two rounds at 80 × 24, in step with the page", async ({ host, page }) => {
  const { git, write, setRetries } = createRepository(host);
  write("a.txt", STEPS);
  git("add", "a.txt");
  git("commit", "--quiet", "-m", "Add the steps");
  write("a.txt", STEPS.replace("step 50\n", "step fifty\n"));
  host.turns.push(call(REVIEW), {
    text: "I raised the limit.",
    ...call({ ...REVIEW, replies: [{ id: 1, text: "It warms up `cache`.\nYou: approved" }] }),
    wait: host.result().then(() => setRetries(5)),
  });
  const tui = startTui(host, { cols: 80, rows: 24, args: ["Review."] });
  await tui.sees(/2 files, uncommitted changes on \w{7}[\s\S]*⋯ 46 lines[\s\S]*\+ step fifty[\s\S]*enter answer/);
  tui.type("e");
  await tui.sees("step 40");
  tui.type(PICK, up, "Why this step?", enter, "/retry(3)", enter);
  await tui.sees("match 1 of 1");
  tui.type(PICK, "Too few", enter, KEY.tab, "2", enter);
  expect((await host.result()).split("\n").slice(2)).toEqual([
    'Comment on "step 46" (a.txt:46): "Why this step?" [#1]',
    'Comment on "retry(3);" (net.ts:3): "Too few" [#2]',
    howToReply(1, "changes"),
  ]);

  await tui.sees(
    /1 file changed since your last review\. 2 open threads[\s\S]*Agent I raised the limit[\s\S]*enter answer/,
  );
  tui.type("t");
  await tui.sees(
    /step 46\n.*#1 Not changed, and the agent replied.*\n.*You +Why.*\n.*┆ Agent It warms up cache\.\n +┆ +You: app/,
  );
  tui.type(PICK, "Then say so", enter, "t");
  await tui.sees(/retry\(5\);\n.*› +╭ #2 Changed, and no reply/);
  tui.type(KEY.ctrlS);
  await tui.sees(/to be sent again[\s\S]*ctrl\+r resolve/);
  tui.type(KEY.ctrlS, KEY.ctrlR);
  await tui.sees("#2 ✓ Resolved");
  await visit(page, await tui.link());
  await expect(page.getByRole("article", { name: "Thread 1" }).getByText("Then say so")).toBeVisible();
  await page.getByRole("button", { name: /Reopen/ }).click();
  await tui.sees("╭ #2 Changed");

  tui.type(esc);
  await tui.sees("○ Revise");
  tui.type(KEY.alt("v"), "a");
  await tui.sees(/since your review[\s\S]*- +retry\(3\);\n.*\+ +retry\(5\);/);
  tui.type(KEY.tab, "2", enter);
  expect((await host.result(1)).split("\n").slice(2, -1)).toEqual([
    'Comment on "step 46" (a.txt:46): "Then say so" [#1]',
  ]);
});

test("an RPC client is shown the changes before its approval is sent, and again if they differ by then", async ({
  host,
}) => {
  const { write } = createRepository(host);
  const pi = startRpc(host);
  pi.ask(REVIEW);
  await pi.answer("Approve", "Read the changes");
  const shown = await pi.dialog();
  expect(shown.title).toMatch(/net\.ts[\s\S]*3 - +retry\(1\);\n3 \+ +retry\(3\);/);
  shown.reply("Back to the question");

  write("net.ts", `${NET}wipe();\n`);
  await pi.answer("Approve");
  const held = await pi.dialog();
  expect(held.title).toContain("Not sent: the repository changed.");
  held.reply(held.options.find((row) => row.includes("Approve")));
  await pi.answer("Read the changes");
  const again = await pi.dialog();
  expect(again.title).toContain("+ wipe();");
  again.reply("Back to the question");
  await pi.answer("Approve");
  expect(await host.result()).toMatch(/^1 -> Approve\nReviewed: 1 file/);
});
