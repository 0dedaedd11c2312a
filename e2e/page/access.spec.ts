import { cpSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { ROOT } from "../../scripts/setup.mjs";
import { call } from "../support/host.ts";
import { startRpc } from "../support/rpc.ts";
import { button, example, expect, heading, one, openPage, press, radio, test, visit } from "../support/test.ts";

const LONG = {
  question: `/${"very-long-path/".repeat(8)}${"語".repeat(40)}`,
  options: Array.from({ length: 14 }, (_, index) => `${"x".repeat(50)}${index}`),
};

for (const colorScheme of ["light", "dark"] as const) {
  for (const width of [320, 1280]) {
    test.describe(`${colorScheme} at ${width} px`, () => {
      test.use({ colorScheme, viewport: { width, height: 720 }, contextOptions: { reducedMotion: "reduce" } });

      test("no screen has an axe violation or scrolls sideways", async ({ host, page }, info) => {
        test.slow();
        async function check(screen: string) {
          await page.evaluate(axe.source);
          const { violations } = await page.evaluate(() => axe.run());
          const found = violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html.slice(0, 120))}`);
          expect.soft(found, screen).toEqual([]);
          expect
            .soft(await page.evaluate(() => document.documentElement.scrollWidth), screen)
            .toBeLessThanOrEqual(width);
          if (await page.getByRole("contentinfo").count())
            await expect(page.locator("footer .primary")).toBeInViewport({ ratio: 1 });
          const overhang = (row) => row.getBoundingClientRect().x - row.firstElementChild.getBoundingClientRect().x;
          for (const row of await page.locator(".ways-on").all())
            expect.soft(await row.evaluate(overhang), screen).toBeLessThanOrEqual(0);
          await page.screenshot({ path: info.outputPath(`${screen}.png`) });
        }
        cpSync(join(ROOT, "examples"), join(host.cwd, "examples"), { recursive: true });
        const { questions, context } = example("confirm");
        const asked = [
          example("designs").questions[0],
          ...example("kickoff").questions.slice(1),
          { ...questions[0], context },
          LONG,
        ];
        host.turns.push({
          text: "### Findings\n- [x] one\n- two",
          ...call({ questions: asked, context: "Some **context**.", timeout: 600_000 }),
        });
        const pi = startRpc(host);
        pi.prompt();
        const link = await pi.link();
        await visit(page, link);
        await page.getByText("What the agent said").click();
        await radio(page, "A wrapper").check();
        await expect(page.locator(".token-keyword").first()).toBeVisible();
        await check("select");
        await page.getByText("What the agent said").click();
        for (const name of ["Compare", "Keys", "Reply instead", "Cancel"]) {
          await button(page, name).click();
          await expect(page.getByRole("dialog")).toBeVisible();
          await check(name);
          await press(page, "Escape");
        }
        await button(page, "Next").click();
        await press(page, "1", ..."SSO");
        await check("multiselect");
        await press(page, "Enter", ..."a note", "Enter");
        await check("confirm");
        await press(page, "1", "Enter");
        await page
          .locator("input[type=file]")
          .setInputFiles({ name: "a.png", mimeType: "image/png", buffer: await page.screenshot() });
        await page.getByRole("img", { name: "a.png" }).click();
        await check("enlarged");
        await press(page, "Escape");
        await check("text");
        await button(page, "Next").click();
        await check("evidence");
        await button(page, "Skip").click();
        await check("long");
        await button(page, "Review").click();
        await check("review");
        await press(page, "Enter");
        await expect(heading(page, "Delivered")).toBeVisible();
        await check("sent");
        await pi.idle();

        pi.ask(example("kickoff"));
        await radio(page, "SQLite").check();
        pi.send({ type: "abort" });
        await expect(heading(page, "These questions have ended")).toBeVisible();
        await check("ended");
        await pi.idle(2);
        pi.ask(example("confirm"));
        await radio(page, "No").check();
        const tokenless = await page.context().newPage();
        await tokenless.goto(link.split("#")[0]);
        await tokenless.evaluate(axe.source);
        expect((await tokenless.evaluate(() => axe.run())).violations).toEqual([]);
        pi.child.kill("SIGKILL");
        await expect(page.getByRole("alert")).toBeVisible();
        await check("offline");
      });
    });
  }
}

test("right-to-left text reads from the right", async ({ host, page }) => {
  await openPage(
    host,
    page,
    one({ question: "איזה מסד נתונים?\nطريقة **التخزين**", options: ["קובץ אחד", "Postgres"] }),
  );
  for (const text of ["איזה מסד", "طريقة", "קובץ אחד"])
    await expect(page.getByText(text)).toHaveCSS("direction", "rtl");
  await expect(page.getByText("Postgres")).toHaveCSS("direction", "ltr");
});
