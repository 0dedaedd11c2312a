import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathOf } from "../../scripts/programs.ts";
import { CURRENT_PI } from "../../scripts/setup.mjs";
import { run } from "./install.ts";

const PACKAGE = join(CURRENT_PI, "node_modules", "@earendil-works", "pi-coding-agent");

/** Builds Pi's one-file program with Bun, as its makers do, and gives its path. */
export async function compilePi(folder: string): Promise<string> {
  const program = join(folder, "pi");
  await run(pathOf("bun"), ["build", "--compile", join("dist", "bun", "cli.js"), "--outfile", program], PACKAGE);
  cpSync(join(PACKAGE, "package.json"), join(folder, "package.json"));
  cpSync(join(PACKAGE, "dist", "modes", "interactive", "theme"), join(folder, "theme"), { recursive: true });
  return program;
}
