// Pi as a compiled program. Its executable is not Node, and Bun puts its own code in the place of some packages.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathOf } from "../scripts/programs.ts";
import { CURRENT_PI } from "../scripts/setup.mjs";
import { isAlive } from "../server/liveness.ts";
import { until } from "./support/host.ts";
import { run } from "./support/install.ts";
import { startRpc } from "./support/rpc.ts";
import { button, DROP, expect, heading, NOTES, one, test, visit } from "./support/test.ts";
import { openWizard } from "./support/tui.ts";

const PACKAGE = join(CURRENT_PI, "node_modules", "@earendil-works", "pi-coding-agent");

/** Builds Pi's one-file program with Bun, as its makers do, and gives its path. */
async function compilePi(folder: string): Promise<string> {
  const program = join(folder, "pi");
  await run(pathOf("bun"), ["build", "--compile", join("dist", "bun", "cli.js"), "--outfile", program], PACKAGE);
  cpSync(join(PACKAGE, "package.json"), join(folder, "package.json"));
  cpSync(join(PACKAGE, "dist", "modes", "interactive", "theme"), join(folder, "theme"), { recursive: true });
  return program;
}

for (const node of ["with", "without"]) {
  test(`${node} Node on the PATH, it reads settings and a file, and shares one tab`, async ({ host, page }) => {
    const launch = { program: await compilePi(host.folder), env: node === "with" ? {} : { PATH: host.cwd } };
    writeFileSync(join(host.home, "ask-web.json"), Buffer.from('\ufeff{"review": "always"}', "utf16le"));
    writeFileSync(join(host.cwd, "plan.md"), "# Zoë’s plan\n\nMove **billing** first.\n");
    const tui = await openWizard(host, one(DROP), launch);
    await visit(page, await tui.link());
    const other = startRpc(host, launch);
    other.askAs(one(NOTES, { file: "plan.md" }));
    await other.link();

    const [{ pid, tokens }] = host.servers();
    expect(Object.values(tokens).map(({ beacon }) => typeof beacon)).toEqual(["number", "number"]);
    process.kill(pid, "SIGKILL");
    await until(() => !isAlive(pid), "the server to die");
    tui.type("2\r");
    await tui.sees("Send these answers?");
    tui.type("\r");
    await tui.sees("Understood.");
    expect(host.results()).toEqual(["1 -> no"]);

    await expect(page.getByRole("heading", { name: "Zoë’s plan" })).toBeVisible();
    await page.getByRole("textbox", { name: NOTES.question }).fill("Ship it");
    await button(page, "Next").click();
    await expect(heading(page, "Review your answers")).toBeVisible();
    await button(page, "Send").click();
    expect(await other.result()).toBe('1 -> "Ship it"');
    expect(other.stderr()).toBe("");
  });
}
