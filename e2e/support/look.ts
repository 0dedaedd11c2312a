import { expect, type Page, type TestInfo } from "@playwright/test";
import axe from "axe-core";

/** Leaves a picture of the page at each width in light and dark, and checks it with axe. */
export async function look(page: Page, info: TestInfo, name: string, widths = [1280, 360]) {
  for (const width of widths) {
    for (const colorScheme of ["light", "dark"] as const) {
      await page.setViewportSize({ width, height: 720 });
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await page.screenshot({ path: info.outputPath(`${name}-${width}-${colorScheme}.png`) });
    }
    await page.evaluate(axe.source);
    expect((await page.evaluate(() => axe.run())).violations).toEqual([]);
  }
}
