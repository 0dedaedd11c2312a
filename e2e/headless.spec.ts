import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { call } from "./support/host.ts";
import { startRpc } from "./support/rpc.ts";
import { linkToAll } from "./support/socket.ts";
import { button, DATABASE, DROP, expect, heading, one, radio, test, visit } from "./support/test.ts";

test("with headless, print mode waits for a connected tab even with wait: false, and otherwise has no user", async ({
  host,
  page,
}) => {
  function print(headless: boolean, ...mode: string[]) {
    host.turns.push(call(one(DATABASE, { wait: false })));
    const { args, cwd, env } = host.command({ settings: { headless }, args: [...mode, "-p", "Ask me."] });
    const running = promisify(execFile)(process.execPath, args, { cwd, env });
    running.child.stdin.end();
    host.stops.push(() => running.child.kill("SIGKILL"));
    return running;
  }
  await print(true);
  expect(host.results()).toEqual([expect.stringMatching(/^No user available/)]);
  expect(host.servers()).toEqual([]);

  const other = startRpc(host);
  other.ask(one(DROP));
  await visit(page, linkToAll(host, await other.link()));
  await other.answer("No");
  await other.idle();
  await print(false);
  expect(host.results()).toEqual([expect.stringMatching(/^No user available/)]);

  const running = print(true, "--mode", "json");
  await expect(heading(page, DATABASE.question)).toBeVisible();
  await radio(page, "Postgres").click();
  await button(page, "Send").click();
  const { stdout, stderr } = await running;
  expect(host.results()).toEqual(["1 -> Postgres"]);
  expect(stdout + stderr).not.toMatch(/127\.0\.0\.1:\d+\/#/);
});
