import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import axe from "axe-core";
import { startRpc } from "../support/rpc.ts";
import { button, checkbox, example, expect, heading, openPage, press, test, visit } from "../support/test.ts";
import { forwardPort } from "../support/tunnel.ts";

const KEY_FILE = "-----BEGIN-----\nZq7Xw9Vt\n-----END-----\n";

async function checkAccess(page: Page) {
  await page.evaluate(axe.source);
  for (const width of [1280, 360]) {
    await page.setViewportSize({ width, height: 720 });
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await page.evaluate(() => axe.run());
      expect.soft(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
}

test.use({ viewport: { width: 360, height: 720 }, contextOptions: { reducedMotion: "reduce" } });

test("twelve findings take fourteen keys", async ({ host, page }) => {
  await openPage(host, page, { questions: example("triage").questions.slice(0, 12) });
  await expect(page.getByRole("radio")).toHaveCount(48);
  await expect(page.getByRole("radio", { checked: true })).toHaveCount(0);
  await page.keyboard.type("123");
  await expect(page.getByRole("heading", { name: "Invoices are summed" })).toBeFocused();
  await page.keyboard.type("123123123");
  await expect(page.getByRole("heading", { name: "Mixed quotes" })).toBeInViewport();
  await press(page, "Enter", "Enter");
  const labels = ["Fix", "Later", "Ignore"];
  expect((await host.result()).split("\n")).toEqual(
    Array.from({ length: 12 }, (_, row) => `${row + 1} -> ${labels[row % 3]}`),
  );
});

test("a list, a ranking and a secret follow-up, by mouse and key, beside another tab", async ({ host, page }) => {
  const pi = startRpc(host);
  pi.ask(example("triage"));
  const link = await pi.link();
  const tunnel = await forwardPort(host, link);
  await visit(page, tunnel.link);
  const other = await page.context().newPage();
  let heard = "";
  other.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      heard += payload;
    }),
  );
  await visit(other, link);
  await page.bringToFront();

  const row = (name: string) => page.getByRole("radiogroup", { name });
  await row("retry loop").getByRole("radio", { name: "Ignore" }).click();
  await press(page, "Alt+c");
  await page.keyboard.type("2 weeks old");
  await press(page, "Enter");
  await row("Unused import").getByRole("radio", { name: "Other" }).click();
  await page.keyboard.type("Ask Kim");
  await checkAccess(page);
  await press(page, "Enter", "ArrowRight", "ArrowRight", "Space");
  await button(page, "Remaining rows: As recommended").click();
  await expect(page.getByRole("navigation", { name: "Questions" })).toHaveText(/^FindingsPrioritiesDeployReview$/);
  await button(page, "Next").click();

  await page.keyboard.type("412");
  await press(page, "Shift+ArrowUp");
  await expect(page.locator("[aria-live]", { hasText: "Speed: place 2 of 3" })).toBeAttached();
  await expect(checkbox(page, "Speed 2")).toBeFocused();
  await button(page, "Move Test coverage down").click();
  await expect(button(page, "Move Test coverage down")).toBeFocused();
  await page.locator(".grip").last().hover();
  await page.mouse.down();
  await page.mouse.move(200, 0, { steps: 5 });
  await page.mouse.up();
  await checkAccess(page);
  await button(page, "Next").click();

  // Offline, the page stores what Pi has not got, and offers it to copy.
  tunnel.cut();
  await expect(page.getByText("Pi cannot be reached")).toBeVisible();
  await press(page, "1", "Enter");
  await page.getByLabel("staging deploy token").evaluate((box, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, KEY_FILE);
  await checkAccess(page);
  await press(page, "F9");
  await expect(heading(page, "Review your answers")).toBeVisible();
  const traces = () =>
    page.evaluate(() => {
      const boxes = [...document.querySelectorAll("textarea")].map(({ value }) => value);
      return JSON.stringify([document.body.innerHTML, boxes, localStorage, sessionStorage, history.state]);
    });
  await page.evaluate(() => dispatchEvent(new Event("pagehide")));
  expect(await traces()).toContain("pi-ask-web:outbox");
  expect(await traces()).not.toContain("Zq7Xw9Vt");
  tunnel.mend();
  await expect(page.getByText("Pi cannot be reached")).toBeHidden();
  await press(page, "Enter");

  const result = await host.result();
  expect(result).toContain(
    '1 -> Fix\n2 -> Ignore (note: "2 weeks old")\n3 -> (custom) "Ask Kim"\n4 -> Later\n5 -> Later',
  );
  expect(result).toContain('13 -> (ranked) ["Safety","Speed","Test coverage"]\n14 -> yes');
  expect(readFileSync(JSON.parse(/".*secret-15"/.exec(result)[0]), "utf8")).toBe(KEY_FILE);
  await expect(other.getByRole("main").getByText("•••••••• (secret)")).toBeVisible();
  await pi.idle();
  const kept = JSON.stringify([host.sessionEntries(), host.requests, pi.records]);
  expect(kept + heard + (await traces())).not.toContain("Zq7Xw9Vt");
});
