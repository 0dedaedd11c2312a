// What the agent can show, and the images that the user can send back.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { call } from "../support/host.ts";
import { startRpc } from "../support/rpc.ts";
import {
  button,
  countBytes,
  DATABASE,
  DROP,
  example,
  expect,
  heading,
  NOTES,
  one,
  openPage,
  picture,
  press,
  radio,
  test,
  visit,
} from "../support/test.ts";

test("the page is one script and one stylesheet of at most 150 kB as sent, and an edit sends one field", async ({
  host,
  page,
}) => {
  const loaded = countBytes(page);
  const sent = [];
  const fetched = [];
  page.on("request", (request) => fetched.push(request.resourceType()));
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => sent.push(JSON.parse(payload))));
  const options = [{ label: "SQLite", description: "One file (`app.db`), no server." }];
  await openPage(host, page, { questions: [{ ...DATABASE, options }, DROP] });
  expect((await loaded()).asSent).toBeLessThanOrEqual(150_000);
  expect(fetched.sort()).toEqual(["document", "script", "stylesheet"]);
  await press(page, "1");
  await expect
    .poll(() => sent.filter(({ type }) => type === "edit"))
    .toMatchObject([{ edits: [{ change: { field: "choice", of: 0, value: { selected: [0] } } }] }]);
});

test("markdown renders, text stays text, and nothing is fetched from outside", async ({ host, page }) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const context = [
    "Use Array<string> and <img src=x onerror=alert(1)> with **care**.",
    "[site](https://example.com) [mail](mailto:a@example.com) [bad](javascript:alert(1)) [local](./a.txt) ![chart](https://example.com/c.png)",
    "| Name | Size |\n|---|--:|\n| a | 1 |",
    "```ts\nconst a = 'x';\n```\n```diff\n-old\n+new\n```",
    "+---+    +---+\n| a | -> | b |\n+---+    +---+",
  ].join("\n\n");
  const { link } = await openPage(
    host,
    page,
    one({ question: "Keep __init__.py in `src`?", options: ["*a* <b>"] }, { context }),
  );
  await expect(heading(page, "Keep __init__.py in src?").locator("code")).toHaveText("src");
  await expect(radio(page, "*a* <b>")).toBeVisible();
  await expect(page.getByRole("cell", { name: "1" })).toBeVisible();
  await expect(page.getByText("Use Array<string> and <img src=x onerror=alert(1)> with care.")).toBeVisible();
  await expect(page.getByRole("link")).toHaveText(["site", "mail", "chart"]);
  await expect(page.locator(".token-keyword")).toHaveText("const");
  await expect(page.locator(".removed, .added")).toHaveText(["-old", "+new"]);
  await expect(page.locator("pre", { hasText: "| a | -> | b |" })).toHaveCSS("white-space", "pre");
  expect(requests.filter((url) => !url.startsWith(new URL(link).origin))).toEqual([]);
});

test("the agent's last message is there, folded", async ({ host, page }) => {
  host.turns.push({ text: "I found **two** schemas.", ...call(one(DATABASE)) });
  const pi = startRpc(host);
  pi.prompt();
  await visit(page, await pi.link());
  await expect(page.getByText("I found")).toHaveCount(0);
  await page.getByText("What the agent said").click();
  await expect(page.getByText("I found two schemas.")).toBeVisible();
});

test("previews sit beside the list, compare side by side, and stack when narrow", async ({ host, page }) => {
  await openPage(host, page, { questions: example("designs").questions.slice(0, 1) });
  const preview = page.getByRole("region", { name: "Preview" });
  await press(page, "2");
  await expect(preview).toContainText("timeout: 20_000");
  const left = async (locator) => (await locator.boundingBox()).x;
  expect(await left(preview)).toBeGreaterThan((await left(radio(page, "Other"))) + 200);
  await button(page, "Compare").click();
  const columns = async () => new Set(await Promise.all((await page.getByRole("article").all()).map(left))).size;
  await expect.poll(columns).toBe(3);
  await page.setViewportSize({ width: 360, height: 640 });
  await expect.poll(columns).toBe(1);
  await button(page, "Choose A job queue").click();
  await expect(radio(page, "A job queue")).toBeFocused();
  await press(page, "Enter");
  expect(await host.result()).toBe("1 -> A job queue");
});

test("local images show and enlarge; others give their alt text and the reason", async ({ host, page }) => {
  const files = {
    "my shot.png": await picture(page, 40, 30),
    "a.jpg": await picture(page, 40, 30, "image/jpeg"),
    "a.webp": await picture(page, 40, 30, "image/webp"),
    "a.gif": Buffer.from("R0lGODlhAQABAAAAACH5BAEAAAAALAAAAAABAAEAAAIBAAA=", "base64"),
    "a.svg":
      '<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>alert(1)</script></svg>',
    "secret.png": "PASSWORD=1",
  };
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(host.cwd, name), contents);
  const context = `![shot](my%20shot.png) ![jpeg](<${join(host.cwd, "a.jpg")}>) ![webp][w] ![gif](a.gif) ![svg](./a.svg) ![fake](secret.png) ![lost](none.png) ![dir](.)\n\n[w]: a.webp`;
  await openPage(host, page, one(DROP, { context }));
  await expect
    .poll(() => page.getByRole("img").evaluateAll((images) => images.map((image) => image.naturalWidth)))
    .toEqual([40, 40, 40, 1, 9]);
  await expect(page.locator("i.aside")).toHaveText([
    /^fake \(secret.png: not a PNG/,
    "lost (none.png: file not found)",
    "dir (.: not a file)",
  ]);
  await page.getByRole("img", { name: "shot" }).click();
  await expect(page.getByRole("dialog").getByRole("img")).toBeVisible();
  await press(page, "Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

/** Pastes or drops a file, as the browser would. */
function hand(page, type: "paste" | "drop", name: string, bytes: Buffer) {
  return page.evaluate(
    (given) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(given.bytes)], given.name));
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      document.activeElement.dispatchEvent(
        given.type === "paste" ? new ClipboardEvent("paste", init) : new DragEvent("drop", init),
      );
    },
    { type, name, bytes: [...bytes] },
  );
}

test("images are pasted, dropped or picked, shrunk, and reach the model", async ({ host, page }) => {
  const small = await picture(page, 40, 30);
  const huge = await picture(page, 5000, 1000);
  await openPage(host, page, one(NOTES));
  await page.getByRole("textbox").fill("see these");
  await hand(page, "paste", "pasted.png", small);
  await hand(page, "drop", "dropped.png", small);
  await expect(page.getByRole("img")).toHaveCount(2);
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Add an image").click();
  await (await chooser).setFiles([
    { name: "notes.png", mimeType: "image/png", buffer: Buffer.from("not an image") },
    { name: "huge.png", mimeType: "image/png", buffer: huge },
  ]);
  await expect(page.getByRole("status")).toHaveText(
    /^notes.png is not a PNG, JPEG, GIF or WebP image. huge.png was shrunk to 2000 × 400/,
  );
  await button(page, "Remove dropped.png").click();
  await page.reload();
  await expect(page.getByRole("img")).toHaveCount(2);
  await button(page, "Send").click();
  expect(await host.result()).toBe('1 -> "see these" (2 images)');
  const urls = JSON.stringify(host.requests.at(-1)).match(/(?<=data:image\/png;base64,)[^"]+/g);
  expect(urls.map((data) => Buffer.from(data, "base64").readUInt32BE(16))).toEqual([40, 2000]);
});

test("the eleventh image is refused by name", async ({ host, page }) => {
  const buffer = await picture(page, 4, 4);
  await openPage(host, page, one(NOTES));
  await page
    .locator("input[type=file]")
    .setInputFiles(
      Array.from({ length: 11 }, (_, index) => ({ name: `${index + 1}.png`, mimeType: "image/png", buffer })),
    );
  await expect(page.getByRole("status")).toContainText("11.png is over the limit");
  await button(page, "Send").click();
  expect(await host.result()).toBe('1 -> "" (10 images)');
});

test("a model that takes no images is said to, beforehand", async ({ host, page }) => {
  const small = await picture(page, 4, 4);
  await openPage(host, page, one(NOTES), { args: ["--model", "text-only"] });
  await expect(page.getByRole("main")).toContainText("The current model takes no images.");
  await hand(page, "paste", "a.png", small);
  await expect(page.getByRole("status")).toContainText("takes no images");
  await expect(page.getByRole("img")).toHaveCount(0);
});
