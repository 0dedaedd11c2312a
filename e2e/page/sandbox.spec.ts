// Diagrams and mock-ups, and what they cannot do.
import { once } from "node:events";
import { createServer } from "node:net";
import axe from "axe-core";
import { button, DROP, example, expect, one, openPage, test } from "../support/test.ts";

const fenced = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\``;
const saying = (...blocks: string[]) => one({ ...DROP, question: `Go on?\n${blocks.join("\n\n")}` });
const previewing = (html: string) =>
  one({ question: "Which?", options: [{ label: "A", preview: fenced("html", html) }, "B"] });
const diagram = (page) => page.getByRole("img", { name: "Diagram" });
const mockUp = (page) => page.frameLocator(".stage iframe");

/** Another port of this test's own, which counts the connections to it. */
async function otherPort(host) {
  const other = { connections: 0, url: "" };
  const server = createServer((socket) => {
    other.connections++;
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  host.stops.push(() => server.close());
  other.url = `http://127.0.0.1:${server.address().port}`;
  return other;
}

test("a diagram is drawn in each scheme, and a broken one shows its source and why", async ({ host, page }) => {
  await openPage(
    host,
    page,
    saying(fenced("mermaid", "flowchart LR\n a[Client] --> b"), fenced("mermaid", "flowchart LR\n a[Open")),
  );
  await expect(diagram(page)).toHaveAttribute("src", /Client/);
  await expect(page.getByText(/Diagram not drawn: Parse error/)).toBeVisible();
  await expect(page.locator("pre")).toContainText("a[Open");
  const light = await diagram(page).getAttribute("src");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(diagram(page)).not.toHaveAttribute("src", light);
  await diagram(page).click();
  await expect(diagram(page.getByRole("dialog"))).toBeVisible();
});

test("a preview's mock-up is fitted to its card, and has a full size and a source", async ({ host, page }) => {
  await page.setViewportSize({ width: 360, height: 900 });
  await openPage(host, page, previewing('<style>p { color: rgb(1, 2, 3) }</style><p style="width: 900px">Wide</p>'));
  await expect(mockUp(page).getByText("Wide")).toHaveCSS("color", "rgb(1, 2, 3)");
  await expect.poll(() => page.locator("iframe").evaluate((frame) => frame.offsetWidth)).toBeGreaterThan(900);
  expect((await page.locator("iframe").boundingBox()).width).toBeLessThan(360);
  await expect(page.getByText("left out")).toHaveCount(0);
  await button(page, "Source").click();
  await expect(page.locator("pre")).toContainText("Wide</p>");
  await button(page, "Mock-up").click();
  await button(page, "Full size").click();
  await expect.poll(async () => (await page.locator("dialog iframe").boundingBox())?.width).toBeGreaterThan(900);
});

test("outside a preview the source comes first, and nothing of the sandbox loads", async ({ host, page }) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await openPage(host, page, saying(fenced("html", "<p>Hello</p>")));
  await expect(page.locator("pre")).toContainText("<p>Hello</p>");
  expect(requests.join()).not.toMatch(/sandbox|mermaid/);
  await button(page, "Mock-up").click();
  await expect(mockUp(page).getByText("Hello")).toBeVisible();
  expect(requests.join()).not.toMatch(/mermaid/);
});

test("the example's mock-up is whole, and axe finds nothing in it or in a diagram", async ({ host, page }) => {
  const [layout, checkout] = example("mockups").questions;
  await openPage(host, page, one({ ...layout, context: `> [!CAUTION]\n> ${checkout.question}` }));
  await expect(mockUp(page).getByText("Choose a plan")).toBeVisible();
  await expect(diagram(page)).toBeVisible();
  await expect(page.getByText("left out")).toHaveCount(0);
  await page.evaluate(axe.source);
  expect(await page.evaluate(async () => (await window.axe.run({ iframes: false })).violations)).toEqual([]);
});

test("a mock-up runs no script, reaches no port, reads no token and takes no keys", async ({ host, page }) => {
  const other = await otherPort(host);
  const run = "document.body.append('RAN')";
  const html = `<meta http-equiv="refresh" content="0;url=${other.url}"><link rel="preconnect" href="${other.url}">
    <style>@import "${other.url}/a.css"; p { background: url(${other.url}/a.png) }</style>
    <p>Shown</p><script>${run}</script><img src="${other.url}/b.png" onerror="${run}"><svg onload="${run}"></svg>
    <iframe src="${other.url}"></iframe><video src="${other.url}/a.mp4"></video><input autofocus><a href="${other.url}">Link</a>`;
  const { link } = await openPage(host, page, previewing(html));
  await expect(mockUp(page).getByText("Shown")).toBeVisible();
  await expect(page.getByText("Parts were left out")).toBeVisible();

  await page.getByRole("img", { name: "Mock-up" }).click();
  for (let presses = 0; presses < 20; presses++) {
    await expect(page.locator("iframe")).not.toBeFocused();
    await page.keyboard.press("Tab");
  }
  // As if the sanitiser had let a script through.
  const inside = await mockUp(page)
    .locator("body")
    .evaluate(async (body, url) => {
      const attempt = (act) =>
        Promise.resolve()
          .then(act)
          .then(String, () => "refused");
      body.insertAdjacentHTML("beforeend", `<img src="x" onerror="document.body.append('RAN')">`);
      return {
        tries: await Promise.all(
          [() => parent.location.hash, () => localStorage.length, () => fetch(url), () => fetch("/")].map(attempt),
        ),
        known: location.href + document.referrer,
      };
    }, other.url);
  expect(inside.tries).toEqual(Array(4).fill("refused"));
  expect(inside.known).not.toContain(new URL(link).hash.slice(1));
  await expect(mockUp(page).locator("body")).not.toContainText("RAN");
  expect(other.connections).toBe(0);
});

test("a diagram runs no script and reaches no port, whatever its directives say", async ({ host, page }) => {
  const other = await otherPort(host);
  const loose = `%%{init: {"securityLevel": "loose", "htmlLabels": true, "flowchart": {"htmlLabels": true}, "themeCSS": ".node { fill: url(${other.url}) }"}}%%`;
  const label = `<img src='${other.url}' onerror='window.ran=1'><iframe src='${other.url}'></iframe><link rel='preconnect' href='${other.url}'>`;
  const marked = fenced("mermaid", `${loose}\nflowchart LR\n a["${label}"] --> b\n click b "${other.url}"`);
  await openPage(host, page, saying(marked, fenced("mermaid", `flowchart LR\n a@{ img: "${other.url}/a.png" }`)));
  await expect(diagram(page).first()).toBeVisible();
  await expect(page.getByText("Drawing…")).toHaveCount(0);
  await expect(page.locator("iframe")).not.toBeFocused();
  for (const frame of page.frames()) expect(await frame.evaluate(() => window.ran)).toBeUndefined();
  expect(other.connections).toBe(0);
});

test("only the sandbox's scripts are served to a frame without an origin", async ({ host, page, request }) => {
  const { link } = await openPage(host, page, one(DROP));
  const get = (path: string, headers = {}) => request.get(new URL(path, link).href, { headers });
  const scriptOf = async (path: string) => /\/assets\/[^"]+\.js/.exec(await (await get(path)).text())[0];
  const paths = [await scriptOf("/sandbox/"), await scriptOf("/"), "/", "/sandbox/"];
  const statuses = await Promise.all(paths.map(async (path) => (await get(path, { origin: "null" })).status()));
  expect(statuses).toEqual([200, 403, 403, 403]);
  expect((await get("/sandbox/")).headers()["content-security-policy"]).toContain("sandbox allow-scripts;");

  const library = /mermaid\.tiny-[\w-]+\.js/.exec(await (await get(paths[0])).text())[0];
  const unpacked = await get(`/assets/${library}`, { "accept-encoding": "identity" });
  expect([unpacked.headers()["content-encoding"], (await unpacked.body()).length > 2e6]).toEqual([undefined, true]);
});
