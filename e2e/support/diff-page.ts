// The parts of a diff on the page, and what a reviewer does with them.

import axe from "axe-core";
import { withoutNumbers } from "./comments.ts";
import { button, expect, press, radio, test } from "./test.ts";

export const row = (page, text: string, side = "new") =>
  page.locator(`.diff-row[data-side=${side}]`, { hasText: text });
export const numbers = (page, text: string, side?: string) => row(page, text, side).locator(".diff-numbers");
export const entry = (page, name: string) =>
  page.locator(".diff-entry").filter({ has: page.getByText(name, { exact: true }) });
export const header = (page, path: string) =>
  page.locator(".diff-header", { has: page.getByRole("heading", { name: path }) });

export async function save(page, text: string) {
  await expect(page.locator(".thread textarea")).toBeFocused();
  await page.keyboard.type(text);
  await press(page, "Enter");
}

export async function send(host, page, index = 0) {
  // The last files grow to their true height just after the scroll. Scrolling first lets the click wait for that.
  await radio(page, "Revise").scrollIntoViewIfNeeded();
  await radio(page, "Revise").click();
  await button(page, "Send").click();
  return withoutNumbers(await host.result(index))
    .split("\n")
    .slice(1);
}

export async function checkLooks(page, name: string, looks: ["light" | "dark", number][]) {
  await page.evaluate(axe.source);
  for (const [colorScheme, width] of looks) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 900 });
    await expect(page.locator(".diff-tree.is-beside")).toHaveCount(Number(width > 1000));
    await page.screenshot({ path: test.info().outputPath(`${name}-${colorScheme}-${width}.png`) });
    const found = async () => (await axe.run()).violations.map(({ id, nodes }) => [id, nodes[0].html]);
    expect(await page.evaluate(found)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
}
