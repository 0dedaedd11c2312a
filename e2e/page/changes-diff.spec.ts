// Reviewing a repository's changes on the page, with real git.
import { readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { checkLooks, entry, header, numbers, row, save, send } from "../support/diff-page.ts";
import { repositoryWith } from "../support/repository.ts";
import { button, example, expect, listening, openPage, picture, press, test } from "../support/test.ts";

const REVIEW = { ...example("diff"), file: undefined, changes: "uncommitted" };

/** 200 lines such as `step(7);`, with some of them replaced. */
const steps = (replaced: Record<number, string> = {}) =>
  Array.from({ length: 200 }, (_, at) => `${replaced[at + 1] ?? `step(${at + 1});`}\n`).join("");

const file = (page, path: string) => page.locator(".diff-file", { has: page.getByRole("heading", { name: path }) });

/** Runs in the page: how far a row slipped, at each step at which it did, while the files above it were drawn. */
async function slipsWhileScrollingUp() {
  const slips = [];
  for (let step = 0; step < 30; step++) {
    const watched = document.elementFromPoint(900, 300).closest(".diff-row");
    const expected = watched && watched.getBoundingClientRect().top + 100;
    scrollBy(0, -100);
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const slip = watched && Math.round(watched.getBoundingClientRect().top - expected);
    if (slip) slips.push(slip);
  }
  return slips;
}

test.use({ viewport: { width: 1440, height: 900 } });

test("changes expand, hide whitespace, show images, and compare with the last review", async ({ host, page }) => {
  test.slow();
  const edited = { 60: "retry(3);", 130: "wait(5);" };
  const { git, writeAll } = repositoryWith(host, {
    "a/net.ts": steps(),
    "b/indent.ts": "if (ok)\nrun();\n",
    "c/logo.png": await picture(page, 40, 30),
    "d/staged.txt": "first\n",
    "e/undone.txt": "kept\n",
  });
  writeAll({ "d/staged.txt": "second\n" });
  git("add", "d/staged.txt");
  writeAll({
    "a/net.ts": steps(edited),
    "b/indent.ts": "if (ok)\n  run();\n",
    "c/logo.png": await picture(page, 80, 60),
    "d/staged.txt": "third\n",
    "e/undone.txt": "edited\n",
    "f/huge.log": "a line of the log\n".repeat(1_000_000),
  });
  const { pi } = await openPage(host, page, REVIEW);
  await expect(page.locator(".document-bar")).toContainText(/6 files.*uncommitted changes on [\da-f]{7}/);
  await expect(page.locator(".diff-tools")).toContainText("+5 −50 / 6 viewed");
  await expect(file(page, "f/huge.log")).toContainText("too large to show");
  await expect(file(page, "c/logo.png").locator("figcaption")).toHaveText([/Before 40 × 30/, /After 80 × 60/]);
  await expect(row(page, "second")).toBeHidden();
  await button(page, "Lines of the staged text of d/staged.txt").click();
  await expect(row(page, "second")).toBeVisible();

  await expect(row(page, "step(56);")).toHaveCount(0);
  await button(page, "Show 20 lines before line 57").click();
  await numbers(page, "step(37);").click();
  await save(page, "Unused?");
  await expect(row(page, "step(36);")).toHaveCount(0);
  await button(page, "Show 20 lines after line 63").click();
  await expect(row(page, "step(83);")).toBeVisible();
  await expect(row(page, "step(84);")).toHaveCount(0);
  await button(page, "Show all 43 lines").click();
  await expect(row(page, "step(100);")).toBeVisible();
  await entry(page, "net.ts").click();
  await press(page, "e");
  await expect(row(page, "step(17);")).toBeVisible();
  await expect(row(page, "step(153);")).toBeVisible();
  await press(page, "E");
  await expect(
    file(page, "a/net.ts").locator(".is-added, .is-context[data-side=new]").locator(".diff-code"),
  ).toHaveCount(200);

  await entry(page, "indent.ts").click();
  await button(page, "Hide whitespace").click();
  await expect(file(page, "b/indent.ts")).toContainText("Only whitespace changed");
  await expect(header(page, "b/indent.ts")).toBeInViewport();
  await checkLooks(page, "first", [
    ["dark", 800],
    ["light", 360],
    ["light", 1440],
  ]);

  await button(page, "Viewed c/logo.png").click();

  // A reload keeps the switch, and shows the line that has a comment although no hunk holds it.
  await page.reload();
  await expect(button(page, "Hide whitespace")).toHaveAttribute("aria-pressed", "true");
  await expect(row(page, "step(37);")).toContainText("Unused?");
  await listening(page);
  expect(await send(host, page)).toContainEqual(
    expect.stringContaining('Comment on "step(37);" (a/net.ts:37): "Unused?"'),
  );

  writeAll({ "a/net.ts": steps({ ...edited, 130: "wait(9);" }), "e/undone.txt": "kept\n" });
  rmSync(join(host.cwd, "f"), { recursive: true });
  pi.ask(REVIEW);
  await expect(page.getByText("3 files changed since your last review")).toBeVisible();
  await listening(page);
  await expect(button(page, "Viewed c/logo.png")).toHaveAttribute("aria-pressed", "true");
  await expect(row(page, "step(130);", "old")).toBeVisible();
  await press(page, "a");
  await expect(page.locator(".diff-title h2")).toHaveText(["a/net.ts", "e/undone.txt", "f/huge.log"]);
  await expect(page.locator(".diff-row.is-removed")).toHaveText(["wait(5);", "edited"]);
  await expect(row(page, "step(34);")).toBeVisible();
  await expect(row(page, "step(37);")).toContainText("Unused?");
  await checkLooks(page, "since", [
    ["light", 800],
    ["dark", 360],
    ["dark", 1440],
  ]);
  await numbers(page, "wait(9);").click();
  await save(page, "Too long.");
  await button(page, "All changes").click();
  await expect(row(page, "retry(3);")).toBeVisible();
  await expect(row(page, "wait(9);")).toContainText("Too long.");
  expect(await send(host, page, 1)).toContainEqual(expect.stringContaining('"wait(9);" (a/net.ts:130): "Too long."'));
});

test("many files load as they come near, are all searched, and outlast their agent", async ({ host, page }) => {
  test.slow();
  const paths = Array.from({ length: 400 }, (_, at) => `part${Math.floor(at / 50)}/file${100 + at}.ts`);
  const textsOf = (replaced: (path: string) => Record<number, string>) =>
    Object.fromEntries(paths.map((path) => [path, `// ${path}\n${steps(replaced(path))}`]));
  const { writeAll } = repositoryWith(
    host,
    textsOf(() => ({})),
  );
  writeAll(textsOf((path) => ({ 50: "changed();", 150: /file(310|480)/.test(path) ? "aNeedle(1);" : "hay();" })));
  const { pi } = await openPage(host, page, REVIEW);
  const current = page.locator(".diff-tree [aria-current] bdi");
  await expect(row(page, "changed();").first()).toBeVisible();
  expect(await page.locator(".diff-row").count()).toBeLessThan(400);
  expect(await page.locator(".diff-entry").count()).toBeLessThan(100);

  await press(page, "ControlOrMeta+f");
  await page.keyboard.type("aneedle(");
  await expect(page.locator(".diff-find")).toContainText("1 of 2 lines");
  await expect(file(page, "part4/file310.ts").locator("[data-found]")).toBeInViewport();
  await press(page, "Enter");
  await expect(file(page, "part7/file480.ts").locator("[data-found]")).toBeInViewport();
  await press(page, "Escape");
  expect(await page.evaluate(slipsWhileScrollingUp)).toEqual([]);
  await press(page, "ControlOrMeta+f");
  await page.keyboard.type("aneedle(");
  await expect(file(page, "part7/file480.ts").locator("[data-found]")).toBeInViewport();
  await press(page, "Escape");
  await numbers(page, "aNeedle").click();
  await save(page, "Sharp.");

  pi.child.kill("SIGKILL");
  await pi.exited;
  await press(page, "/");
  await page.keyboard.type("file250");
  await press(page, "Enter", "n", "v");
  await expect(current).toHaveCount(0);
  await expect(page.locator("[data-current] h2")).toHaveText("part3/file252.ts");
  await expect(file(page, "part3/file252.ts").getByText("hay();")).toBeInViewport();
  await page.waitForFunction(() =>
    JSON.stringify(history.state).includes(
      `"file":${document.querySelector<HTMLElement>("[data-current]").dataset.line}`,
    ),
  );

  // While the stored texts are out of reach, each file says so and can be tried again.
  const stored = readdirSync(host.home, { recursive: true, encoding: "utf8" }).find((name) =>
    /asks.+texts\.bin$/.test(name),
  );
  renameSync(join(host.home, stored), join(host.folder, "texts.bin"));
  await page.reload();
  await expect(file(page, "part3/file252.ts")).toContainText("Could not load this file");
  renameSync(join(host.folder, "texts.bin"), join(host.home, stored));
  await file(page, "part3/file252.ts").getByRole("button", { name: "Try again" }).click();
  await expect(file(page, "part3/file252.ts").getByText("hay();")).toBeInViewport();
  await expect(current).toHaveText("file252.ts");
  await expect(page.getByText("1 / 400 viewed")).toBeVisible();
  await page.getByText("1 comment to send").click();
  await page.locator(".comments").getByText("Sharp.").click();
  await expect(row(page, "aNeedle").getByText("Sharp.")).toBeInViewport();
});
