// How a user in a Herdr pane learns of a question, with no set-up. Against stand-ins.
import { hostname } from "node:os";
import { ROOT } from "../scripts/setup.mjs";
import { startHerdr } from "./support/herdr.ts";
import { fixture, until } from "./support/host.ts";
import { startRpc } from "./support/rpc.ts";
import { DATABASE, DROP, expect, one, test } from "./support/test.ts";
import { askInTui, KEY, openWizard, startTui } from "./support/tui.ts";

const INTEGRATED = [ROOT, fixture("herdr-integration")];

test("the pane is blocked and named for as long as an ask waits, without a bell", async ({ host }) => {
  const herdr = await startHerdr(host);
  const shown = () => [herdr.state(), herdr.agentName()];
  herdr.configure('[ui.sidebar.agents]\nrows = [["agent", "$ask_count"]] # , ["$ask"]\n');
  const tui = await openWizard(host, one(DATABASE), { env: herdr.env });
  await expect.poll(shown).toEqual(["blocked", "pi ❓ Which database?"]);
  tui.type("1", KEY.enter);
  await expect.poll(shown).toEqual(["idle", "pi"]);

  herdr.configure('[ui.sidebar.agents]\nrows = [["agent", "$ask_count"], ["$ask"]]\n');
  await tui.askAgain(one(DROP));
  await expect.poll(herdr.sidebar).toEqual({ ask: "❓ Drop the users table?" });
  expect(shown()).toEqual(["blocked", "pi"]);
  await tui.listening();
  if (process.platform === "win32") tui.type(KEY.ctrlC);
  else await (tui.kill("SIGTERM") && tui.exited);
  await expect.poll(shown).toEqual(["idle", "pi"]);
  expect(tui.bells()).toBe(0);
  expect(herdr.violations).toEqual([]);
});

test("a resumed ask reaches an integration that starts late", async ({ host }) => {
  const crashed = await openWizard(host, one(DROP));
  crashed.kill("SIGKILL");
  await crashed.exited;
  const herdr = await startHerdr(host);
  const tui = startTui(host, { args: ["-c"], extensions: INTEGRATED, env: herdr.env });
  await tui.listening();
  await expect.poll(herdr.state).toBe("blocked");
  tui.type("2", KEY.enter);
  await expect.poll(herdr.state).toBe("idle");
});

test("the bell rings if Herdr acknowledges the report but shows nothing", async ({ host }) => {
  const { env } = await startHerdr(host);
  const tui = askInTui(host, one(DROP), { extensions: INTEGRATED, env: { ...env, DEAF_INTEGRATION: "1" } });
  await expect.poll(tui.bells).toBe(1);
});

test("in Herdr 2 the bell rings only if Pi has no program status, and the forward needs no variables", async ({
  host,
}) => {
  const tui = await openWizard(host, one(DROP), { env: { HC_TERMINAL_ID: "t1", USER: "ada" }, cols: 160, rows: 50 });
  expect(tui.bells()).toBe(host.line === "old" ? 1 : 0);
  const { port } = new URL(await tui.link());
  const forward = `ssh -L ${port}:127.0.0.1:${port} ada@${hostname()}`;
  expect(tui.screen()).not.toContain("ssh -L");
  tui.type(KEY.alt("h"));
  await tui.sees(forward);
  tui.type(KEY.esc);
  await tui.lacks(forward);
  // Elsewhere there is always a browser to open.
  if (process.platform !== "linux") return;
  tui.type(KEY.alt("o"));
  await tui.sees(forward);
});

test("a pane's SSH address is used only while this machine has it", async ({ host }) => {
  const { env } = await startHerdr(host);
  for (const [address, target] of [
    ["192.0.2.7", `ada@${hostname()}`],
    ["127.0.0.1", "-p 2222 ada@127.0.0.1"],
  ]) {
    const pi = startRpc(host, { env: { ...env, USER: "ada", SSH_CONNECTION: `192.0.2.1 50000 ${address} 2222` } });
    pi.askAs(one(DROP));
    const notice = await until(() => pi.notices()[0]);
    expect(notice.match(/ssh -L \S+ (.*)/)[1]).toBe(target);
  }
});
