// The page on a phone, behind a forward that speaks HTTPS.

import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { createServer } from "node:net";
import { join } from "node:path";
import jsQR from "jsqr";
import { askIn, COMMAND } from "../support/agents.ts";
import { LINK_MS, until } from "../support/host.ts";
import { startHttpsProxy } from "../support/https-proxy.ts";
import { freePort } from "../support/program.ts";
import { startRpc } from "../support/rpc.ts";
import { joinSocket } from "../support/socket.ts";
import { button, DATABASE, expect, heading, one, test } from "../support/test.ts";
import { startTerminal } from "../support/tui.ts";

test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, ignoreHTTPSErrors: true });

/** Reads a QR code off a terminal's screen, as a phone's camera would. */
function scan(screen: string) {
  const lines = screen.split("\n").filter((line) => line.includes("█"));
  const width = lines[0].length * 4;
  const height = lines.length * 8;
  const pixels = Uint8ClampedArray.from({ length: width * height * 4 }, (_, at) => {
    const x = (at >> 2) % width;
    const y = Math.floor((at >> 2) / width);
    return (y % 8 < 4 ? "█▀" : "█▄").includes(lines[y >> 3][x >> 2]) ? 255 : 0;
  });
  return jsQR(pixels, width, height, { inversionAttempts: "dontInvert" })?.data;
}

for (const manner of [{}, { path: "/proxy/4100/", changesHost: true }, { path: "/ask/", keepsPath: true }]) {
  test(`the QR code leads to an ask that is answered by touch: ${JSON.stringify(manner)}`, async ({
    host,
    page,
  }, info) => {
    const port = await freePort();
    const url = await startHttpsProxy(host, port, manner);
    writeFileSync(join(host.home, "ask-web.json"), JSON.stringify({ port, url }));
    const terminal = startTerminal(host, { args: [COMMAND, "open"], cwd: host.cwd, env: host.env });
    await terminal.sees(`${url}#`);
    await page.goto(scan(terminal.screen()));
    await expect(heading(page, "No question right now")).toBeVisible();

    const pi = startRpc(host);
    pi.ask(one(DATABASE, { context: "```mermaid\nflowchart TD\n  App --> Store\n```" }));
    await until(() => pi.notices().join().includes(`${url}#`), "a link through the forward", LINK_MS);
    await expect(page.getByRole("img", { name: "Diagram" })).toBeVisible();
    await page.getByText("Postgres").tap();
    await page.screenshot({ path: info.outputPath("phone.png") });
    await button(page, "Send").tap();
    expect(await host.result()).toBe("1 -> Postgres");

    for (const headers of [
      { host: "other.localhost" },
      { host: new URL(url).host, origin: "https://other.localhost" },
    ]) {
      const [response] = await once(get({ host: "127.0.0.1", port, headers }), "response");
      expect([response.statusCode, String(await response.toArray())]).toEqual([403, expect.stringContaining('"url"')]);
    }
    if (process.platform !== "linux") return;
    const listening = new RegExp(`(\\w+):0*${port.toString(16)} \\S+ 0A `, "gi");
    const sockets = ["tcp", "tcp6"].map((name) => readFileSync(`/proc/net/${name}`, "utf8")).join();
    expect([...sockets.matchAll(listening)].map(([, address]) => address)).toEqual(["0100007F"]);
  });
}

test("a url that is set while an ask waits outlasts that ask", async ({ host }) => {
  const port = await freePort();
  const url = "https://ask.localhost/";
  const { pi, link } = await askIn(host, "shop", one(DATABASE), { settings: { port } });
  const page = await joinSocket(link);
  writeFileSync(join(host.home, "ask-web.json"), JSON.stringify({ port, url }));
  await startTerminal(host, { args: [COMMAND, "open"], cwd: host.cwd, env: host.env }).sees(`${url}#`);
  await pi.answer("SQLite");
  await page.next("ended");
  await pi.idle();
  const [response] = await once(get(link, { headers: { host: "ask.localhost" } }), "response");
  expect(response.resume().statusCode).toBe(200);
});

test("on another port than the setting's, the link names loopback, with a notice", async ({ host }) => {
  const holder = createServer().listen(0, "127.0.0.1");
  await once(holder, "listening");
  host.stops.push(() => holder.close());
  const settings = { port: holder.address().port, url: "https://ask.localhost/" };
  const { pi, link } = await askIn(host, "shop", one(DATABASE), { settings });
  expect(pi.notices().join()).toContain(`port ${settings.port} was taken. So its link does not use ${settings.url}`);
  const [response] = await once(get(link, { headers: { host: "ask.localhost" } }), "response");
  expect(response.resume().statusCode).toBe(403);
});
