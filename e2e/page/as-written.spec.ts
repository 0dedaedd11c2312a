// What only a browser can show to be whole: mixed scripts, jumps, diagrams, mock-ups and transparent images.
import { button, expect, NOTES, one, openPage, test } from "../support/test.ts";

const fenced = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\``;
const previewing = (blocks: string[]) =>
  one({ question: "Which?", options: [{ label: "A", preview: blocks.join("\n\n") }, "B"] });

/** An element's characters from left to right, as they stand on screen. */
const leftToRight = (locator) =>
  locator.evaluate((element) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const range = new Range();
    const found = [];
    while (walker.nextNode()) {
      for (const [at, character] of walker.currentNode.data.split("").entries()) {
        range.setStart(walker.currentNode, at);
        range.setEnd(walker.currentNode, at + 1);
        found.push({ character, x: range.getBoundingClientRect().x });
      }
    }
    return found
      .sort((a, b) => a.x - b.x)
      .map(({ character }) => character)
      .join("");
  });

test("Arabic keeps its paths, a link jumps to its heading, and a wide table shows that it scrolls", async ({
  host,
  page,
}) => {
  const arabic = "احذف `*.log` من /var/log/app (أو .env)";
  const table = `|${" heading |".repeat(20)}\n|${"-|".repeat(20)}`;
  const context = `これは日本語の長い文章です。${"次の段落だけがアラビア語です。".repeat(2)}\n\n${arabic} ثم rm -rf ~/a/ في 2025-01-31`;
  const body = `[Seeds](#seeds) in [bed.ts](src/bed.ts)\n\n${table}\n\n${"Filler.\n\n".repeat(40)}## Seeds`;
  const { link } = await openPage(host, page, one({ question: `${arabic}\n${body}`, options: [arabic, "B"], context }));
  const paragraph = page.locator(".prose p", { hasText: "احذف" });
  await expect(paragraph).toHaveCSS("direction", "rtl");
  await expect(page.getByText("これは")).toHaveCSS("direction", "ltr");
  for (const place of [paragraph, page.getByRole("heading", { level: 1 }), page.locator(".option").first()])
    expect(await leftToRight(place)).toMatch(/\.env.*\/var\/log\/app.*\*\.log/);
  expect(await leftToRight(paragraph)).toMatch(/2025-01-31.*rm -rf ~\/a\//);

  await expect(page.locator(".scroll-edges")).toHaveClass("scroll-edges more-right");
  await page.locator(".scroller").evaluate((box) => box.scrollBy(9999, 0));
  await expect(page.locator(".scroll-edges")).toHaveClass("scroll-edges more-left");

  await expect(page.getByText("Seeds in bed.ts (src/bed.ts)")).toBeVisible();
  await page.getByRole("link", { name: "Seeds" }).click();
  await expect(page.getByRole("heading", { name: "Seeds" })).toBeInViewport();
  expect(page.url()).toBe(link);
});

test("an Arabic label and answer keep their paths in the box, the review and the ending", async ({ host, page }) => {
  const label = "/srv/app هو المجلد الجديد";
  const answer = "انقل الملفات إلى /srv/app ثم أعد التشغيل";
  const questions = [
    { question: "/etc/hosts هل نعدل الملف؟", options: [label, "B"] },
    { question: "Where?", type: "text" },
  ];
  await openPage(host, page, { questions });
  for (const place of [page.getByRole("heading", { level: 1 }), page.locator(".option bdi").first()]) {
    await expect(place).toHaveCSS("direction", "rtl");
    expect(await leftToRight(place)).toMatch(/ \/(?:srv\/app|etc\/hosts)$/);
  }
  await page.getByText(label).click();
  await button(page, "Next").click();
  await page.getByRole("textbox").fill(answer);
  expect(await leftToRight(page.locator(".box-copy"))).toContain(" /srv/app ");
  await button(page, "Next").click();
  await expect(page.locator(".recap .given")).toHaveCount(2);
  for (const line of await page.locator(".recap .given").all()) expect(await leftToRight(line)).toContain(" /srv/app");
  await button(page, "Send").click();
  expect(JSON.stringify(await host.result())).toContain(answer);
  expect(await leftToRight(page.getByRole("definition").last())).toContain(" /srv/app ");
});

test("a table's scroll shadow stays under Send", async ({ host, page }) => {
  await page.setViewportSize({ width: 360, height: 500 });
  const table = `|${" heading |".repeat(20)}\n|${"-|".repeat(20)}\n${"| cell |\n".repeat(30)}`;
  await openPage(host, page, one({ question: `Which?\n${table}`, options: ["A", "B"] }));
  await expect(page.locator(".more-right")).toBeVisible();
  const withShadow = await page.locator(".actions").screenshot();
  await page.locator(".more-right").evaluate((edges) => edges.classList.remove("more-right"));
  expect(withShadow.equals(await page.locator(".actions").screenshot())).toBe(true);
});

test("in a narrow, dark preview a diagram's labels are whole, contrast, and are 11 px or more", async ({
  host,
  page,
}) => {
  await page.setViewportSize({ width: 360, height: 2000 });
  await page.emulateMedia({ colorScheme: "dark" });
  const nodes = ['A["List<Seed>"]', "B[Pump::start()]", "C[Pale]", "D[Water the bed]", "E[Wait a day]", "F[Harvest]"];
  const sources = [
    `flowchart LR\n ${nodes.join(" --> ")}\n style C fill:#e1f5fe`,
    `flowchart TD\n R --> ${nodes.join(" & ")}`,
    "sequenceDiagram\n autonumber\n A->>B: fix #12; call __init__",
    "classDiagram\n class Bed {\n +Map<K,V> _seeds_\n }",
  ];
  await openPage(host, page, previewing(sources.map((source) => fenced("mermaid", source))));
  const images = page.getByRole("img", { name: "Diagram" });
  await expect(images).toHaveCount(4, { timeout: 30_000 });
  const [turned, wide, sequence, classes] = await images.evaluateAll((all) =>
    Promise.all(
      all.map(async (image) => {
        await image.decode();
        const svg = new DOMParser().parseFromString(decodeURIComponent(image.src.split(",")[1]), "image/svg+xml");
        const texts = [...svg.querySelectorAll("text")];
        const fills = Object.fromEntries(texts.map((text) => [text.textContent, text.getAttribute("style") ?? ""]));
        return {
          css: svg.querySelector("style").textContent,
          fills,
          px: (14 * image.width) / image.naturalWidth,
          width: image.width,
        };
      }),
    ),
  );
  expect(turned.fills).toMatchObject({
    "List<Seed>": "",
    "Pump::start()": "",
    Pale: expect.stringContaining("fill: rgb(0, 0, 0)"),
  });
  expect(Object.keys(sequence.fills)).toContain("fix #12; call __init__");
  // A sequence number is dark, on a pale disc.
  expect(sequence.fills[1]).toBe("");
  expect(sequence.css).toMatch(/\.sequenceNumber\{fill:#1/);
  expect(sequence.css).toMatch(/sequencenumber"\] circle\{fill:(?:#[ef]|rgb\(2[2-5]\d)/);
  expect(Object.keys(classes.fills)).toContain("+Map<K,V> _seeds_");
  expect(Math.min(turned.px, wide.px)).toBeGreaterThanOrEqual(11);
  expect(turned.width).toBeLessThan(300);
  await expect(page.locator(".diagram").nth(1).locator(".more-right")).toBeVisible();
});

test("a mock-up that fills the screen, or has a fixed dialog, is whole, also at full size", async ({ host, page }) => {
  await page.setViewportSize({ width: 1200, height: 4000 });
  const rows = `<b>First</b>${"<p>Row</p>".repeat(15)}<b>Last</b>`;
  const mockUps = [
    `<style>body { height: 100vh; margin: 0; overflow: hidden } main { height: 100%; overflow: auto }</style><main>${rows}</main>`,
    `<div style="position: fixed; top: 50%; left: 50%; width: 900px; transform: translate(-50%, -50%)">${rows}</div>`,
    `<div style="height: 100dvh"><b>First</b></div><b>Last</b>`,
    `<div style="position: fixed; inset: 0"><div style="max-height: 90px; overflow-y: auto">${rows}</div></div>`,
  ];
  await openPage(host, page, previewing(mockUps.map((html) => fenced("html", html))));
  async function expectWhole(frame) {
    for (const end of ["First", "Last"]) await expect(frame.getByText(end)).toBeInViewport({ ratio: 0.95 });
  }
  for (const at of mockUps.keys()) await expectWhole(page.locator(".stage iframe").nth(at).contentFrame());
  await button(page, "Full size").nth(1).click();
  await expectWhole(page.frameLocator("dialog iframe"));
});

test("a white logo that is shrunk stays transparent, and shows on a dark backing", async ({ host, page }) => {
  await openPage(host, page, one(NOTES));
  const logo = await page.evaluate(() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 2400, height: 600 });
    Object.assign(canvas.getContext("2d"), { fillStyle: "#fff" }).fillRect(600, 150, 1200, 300);
    return canvas.toDataURL().split(",")[1];
  });
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "logo.png", mimeType: "image/png", buffer: Buffer.from(logo, "base64") });
  await expect(page.getByRole("img")).toHaveClass("on-dark");
  await button(page, "Send").click();
  await host.result();
  const [sent] = JSON.stringify(host.requests.at(-1)).match(/data:image\/png;base64,[^"]+/);
  const pixels = await page.evaluate(async (src) => {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    return [image.width, ...[10, 1000].map((x) => context.getImageData(x, 250, 1, 1).data.join())];
  }, sent);
  expect(pixels).toEqual([2000, "0,0,0,0", "255,255,255,255"]);
});
