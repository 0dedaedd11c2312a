// Review changes, in the list of agents.
import { textOf } from "../../scripts/scripted-model.ts";
import { LINK, until } from "../support/host.ts";
import { openTab } from "../support/open-tab.ts";
import { createRepository } from "../support/repository.ts";
import { commentOn, seesReview, sendVerdict } from "../support/review-command.ts";
import { startRpc } from "../support/rpc.ts";
import { joinSocket } from "../support/socket.ts";
import { button, DATABASE, expect, heading, one, test } from "../support/test.ts";

test("the link to all agents reviews a listed agent's changes, and a link to that agent alone cannot", async ({
  host,
  page,
}) => {
  const { git } = createRepository(host);
  await openTab(host, page);
  const pi = startRpc(host);
  pi.ask(one(DATABASE, { wait: false }));
  await pi.idle();

  const own = await joinSocket(await until(() => JSON.stringify(pi.records).match(LINK)?.[0], "its link"));
  own.send({ type: "review", ask: "request", changes: "uncommitted" });
  expect(await own.next("review")).toMatchObject({ error: "Only the link to all agents can start a review." });

  git("checkout", "--quiet", "-b", "retries");
  git("commit", "--quiet", "-am", "Retry more");
  await button(page, "Review changes").click();
  await expect(page.getByText("no file differs")).toBeVisible();
  await button(page, "Review the branch").click();
  await seesReview(page, "retry(3)");
  await commentOn(page, "retry(3)", "Why three?");
  await sendVerdict(page, "Revise");
  const isReview = (text: string) => text.startsWith("Review from the user, of the changes on this branch.");
  expect(await until(() => host.requests.at(-1).messages.map(textOf).find(isReview))).toContain('"Why three?"');
  await expect(heading(page, DATABASE.question)).toBeVisible();
});
