// `pi-ask-web review`, with no agent.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { COMMAND } from "../support/agents.ts";
import { asBrowser, commentOn, seesReview, sendVerdict, startReview } from "../support/review-command.ts";
import { button, expect, heading, test } from "../support/test.ts";
import { KEY, startTerminal } from "../support/tui.ts";

const PLAN = "# Move invoices\n\nCopy the rows.\n\nKeep the old table for a week.\n\nTell the support team.\n";

test("in a terminal it prints the link, and what was written before Ctrl+C or a kill returns", async ({
  host,
  page,
}) => {
  writeFileSync(join(host.cwd, "plan.md"), PLAN);
  const start = () => startTerminal(host, { args: [COMMAND, "review", "plan.md"], cwd: host.cwd, env: host.env });
  const frames = [];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => frames.push(String(payload))));
  const first = start();
  await page.goto(await first.link());
  await seesReview(page, "Copy the rows.");
  await commentOn(page, "Copy the rows.", "Which rows?");
  await page.reload();
  await seesReview(page, "Which rows?");
  first.type(KEY.ctrlC);
  expect(await first.exited).toMatchObject({ exitCode: 1 });
  await first.sees("Nothing was approved.");

  const second = start();
  await second.sees("in the tab that you have open");
  await seesReview(page, "Which rows?");
  second.kill("SIGKILL");
  await expect(page.getByText("waits for you to copy it")).toBeVisible();

  const third = start();
  await expect(page.getByText("waits for you to copy it")).toBeHidden();
  await seesReview(page, "Which rows?");
  await sendVerdict(page, "Revise");
  expect(await third.exited).toMatchObject({ exitCode: 1 });
  await third.sees(/Review from the user, of the file "plan.md"\.\nVerdict: Revise\nComment on "Copy the rows."/);
  await expect(heading(page, "Delivered")).toBeVisible();
  // The tab never heard that the answer waits for anything.
  expect([...new Set(frames.join().match(/(?<="stage":")\w+/g))]).toEqual(["confirming", "delivered"]);
});

test("in a script it opens the browser once, prints no link, refuses a second run, and exits with 0 only for Approve", async ({
  host,
  page,
}) => {
  writeFileSync(join(host.cwd, "plan.md"), PLAN);
  const { env, calls } = await asBrowser(host, page);
  const cancelled = startReview(host, ["plan.md"], env);
  await seesReview(page, "Copy the rows.");
  await button(page, "Cancel").click();
  expect(await cancelled.ended).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(/not sent[^#]*$/) });

  const approved = startReview(host, ["plan.md"], env);
  await seesReview(page, "Copy the rows.");
  expect(await startReview(host, ["./plan.md"], env).ended).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(`Another run (process ${approved.child.pid}) waits for this review.`),
  });
  writeFileSync(join(host.cwd, "plan.md"), PLAN.replace("a week", "an hour"));
  await sendVerdict(page, "Approve");
  await seesReview(page, "hour");
  expect(approved.child.exitCode).toBeNull();
  await sendVerdict(page, "Approve");
  expect(await approved.ended).toEqual({
    code: 0,
    stdout: 'Review from the user, of the file "plan.md".\nVerdict: Approve\n',
    stderr: "",
  });
  expect(calls).toHaveLength(1);
});

test("an error exits with 2, says why, and prints nothing on stdout", async ({ host }) => {
  writeFileSync(join(host.cwd, "plan.md"), PLAN);
  writeFileSync(join(host.cwd, "empty.md"), "");
  for (const [args, reason] of [
    [["plan.md"], /no browser or tab/],
    [["empty.md"], /"empty.md" is empty\.\n$/],
    [[], /cannot open: .* is not in a git repository/],
    [["plna.md"], /No file has that name either/],
    [["plan.md", "staged"], /Usage/],
    [["--output=x"], /Usage/],
  ] as const) {
    expect(await startReview(host, [...args]).ended).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(reason),
    });
  }
});
