// Finding, reading and clearing earlier asks.
import { askIn, earlierRows, rows, waitingList } from "../support/agents.ts";
import { storeEarlierAsks } from "../support/earlier.ts";
import { look } from "../support/look.ts";
import { linkToAll } from "../support/socket.ts";
import { saved, storedText } from "../support/store.ts";
import { button, DROP, expect, heading, NOTES, one, press, radio, test, visit } from "../support/test.ts";

const search = (page) => page.getByRole("searchbox", { name: "Search Earlier" });
const listBar = (page) => waitingList(page).getByRole("button", { name: /^Waiting/ });

test("in a day's work, the oldest answer is found, read and cleared, and the waiting ask is left alone", async ({
  host,
  page,
}, info) => {
  storeEarlierAsks(host.home, 200);
  const { pi, link } = await askIn(host, "shop", one(NOTES));
  await visit(page, linkToAll(host, link));
  await page.getByRole("textbox").fill("Half a thought");
  await expect(earlierRows(page)).toHaveCount(19);

  await search(page).pressSequentially("SHOP kingfisher-0");
  await expect(earlierRows(page)).toHaveText([/^shop.*Move checkout.*\d:\d\d.*release 0.*kingfisher-0/]);
  await page.keyboard.press("Enter");
  await expect(heading(page, "What should release 0 be called?")).toBeFocused();
  await expect(page.getByRole("main")).toContainText(/Delivered.*You answered.*kingfisher-0/);
  await page.goBack();
  await expect(page.getByRole("textbox")).toHaveValue("Half a thought");
  await page.goForward();
  await page.reload();
  await button(page, "More from this agent").click();
  await expect(earlierRows(page)).toHaveCount(20);
  await earlierRows(page).last().scrollIntoViewIfNeeded();
  await expect(earlierRows(page)).toHaveCount(34);
  await button(page, "Clear").click();
  await expect(earlierRows(page)).toHaveCount(33);
  expect(storedText(host)).not.toContain("kingfisher-0");

  await search(page).fill("why a queue");
  await earlierRows(page).filter({ hasText: "Round 3" }).first().click();
  const plan = page.getByRole("region", { name: /^plan/ });
  await expect(plan).toContainText(/Why a queue, and not a table\?.*Invoices live as JSON/);
  await expect(plan.getByRole("button", { name: /^(Comment|Edit|Remove|Resolve)$/ })).toHaveCount(0);
  await look(page, info, "earlier-plan", [1440, 800, 360]);
  await button(page, "Clear").click();
  await expect(page.getByRole("dialog", { name: "Delete open threads?" })).toBeVisible();
  await look(page, info, "clear-threads", [360]);
  await button(page, "Keep it").click();
  await listBar(page).click();
  await look(page, info, "list", [360]);

  await rows(page).click();
  await button(page, "Send").click();
  expect(await pi.result()).toBe('1 -> "Half a thought"');
  expect(storedText(host)).not.toContain("SHOP");
});

test("two agents' equal asks differ in Earlier and keep their order, and a new link still knows who sent", async ({
  host,
  page,
}) => {
  const first = await askIn(host, "shop", one(DROP));
  const second = await askIn(host, "shop", one(DROP));
  await visit(page, linkToAll(host, first.link));
  await second.pi.answer("No");
  await radio(page, "Yes").check();
  await button(page, "Send").click();
  await first.pi.idle();
  await first.pi.request({ type: "new_session" });
  const both = [/^shop\s+Prompt 1.*table\?No$/, /^shop\s+Prompt 0.*table\?Yes$/];
  await expect(earlierRows(page)).toHaveText(both);
  await expect(heading(page, "Delivered")).toBeVisible();

  await listBar(page).click();
  await page.reload();
  await expect(search(page)).toBeHidden();
  await listBar(page).click();
  await expect(earlierRows(page)).toHaveText(both);
  await page.goto(first.link);
  await expect(heading(page, "Delivered")).toBeVisible();
});

test("on a phone, unsent text stays behind the waiting ask, and Clear asks before it deletes that", async ({
  host,
  page,
}) => {
  await page.setViewportSize({ width: 360, height: 640 });
  const { pi, link } = await askIn(host, "shop", one(NOTES));
  await visit(page, linkToAll(host, link));
  await page.getByRole("textbox").fill("A long draft\n".repeat(40));
  await saved(host, "A long draft");
  await pi.answer(null);
  await pi.idle();
  pi.askAs(one(DROP));
  await pi.link();
  await page.reload();
  await expect(radio(page, "No")).toBeInViewport();
  await expect(page.getByRole("main")).toContainText("Unsent text");

  await waitingList(page).getByRole("button", { name: "Waiting 1 · Earlier" }).click();
  // The list covers the ask, so these keys must not answer it.
  await press(page, "y", "Enter", "Enter", "Escape");
  await expect(radio(page, "Yes")).not.toBeChecked();
  await listBar(page).click();
  await earlierRows(page).click();
  await button(page, "Clear").click();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(page.getByRole("list", { name: "Unsent" })).toBeVisible();
  await button(page, "Clear").click();
  await button(page, "Delete").click();
  await expect(heading(page, DROP.question)).toBeVisible();
  expect(storedText(host)).not.toContain("A long draft");
});
