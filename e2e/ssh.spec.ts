import { rows } from "./support/agents.ts";
import { startRpc } from "./support/rpc.ts";
import { linkToAll } from "./support/socket.ts";
import { startSsh } from "./support/ssh.ts";
import { DATABASE, DROP, expect, heading, listening, NOTES, one, press, test, visit } from "./support/test.ts";

test("three agents are answered through one SSH forward, which is cut and restored", async ({ host, page }) => {
  async function ask(project: string, question: object) {
    const pi = startRpc(host, { project });
    pi.askAs(one(question));
    return { pi, link: await pi.link() };
  }
  const items = rows(page);
  const shop = await ask("shop", NOTES);
  const blog = await ask("blog", DROP);
  const url = new URL(linkToAll(host, shop.link));
  const ssh = await startSsh(host, Number(url.port));
  const tunnel = await ssh.forward();
  url.port = String(ssh.localPort);
  await visit(page, url.href);
  await expect(items).toHaveText([/shop/, /blog/]);
  await page.keyboard.type("before the cut");

  await tunnel.stop();
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await page.keyboard.type(", and during it");
  const wiki = await ask("wiki", DATABASE);
  await expect(items).toHaveCount(2);

  await ssh.forward();
  await expect(items).toHaveText([/shop/, /blog/, /wiki/]);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await press(page, "Enter");
  expect(await shop.pi.result()).toBe('1 -> "before the cut, and during it"');
  for (const [{ pi }, { question }, result] of [
    [blog, DROP, "1 -> no"],
    [wiki, DATABASE, "1 -> Postgres"],
  ] as const) {
    await expect(heading(page, question)).toBeVisible();
    await listening(page);
    await press(page, "2", "Enter");
    expect(await pi.result()).toBe(result);
  }
});
