// The entry of the npm scripts.
import { build, doctor, prepare, setUp, setUpAgent } from "./setup.mjs";

const [command, ...args] = process.argv.slice(2);

try {
  if (command === "prepare") prepare();
  else if (command === "build") build();
  else if (command === "setup") process.exitCode = setUpAgent(args);
  else if (command === "doctor") process.exitCode = await doctor();
  else {
    setUp();
    // Node 20 cannot run TypeScript by itself.
    const { createJiti } = await import("jiti");
    /** @type {typeof import("./commands.ts")} */
    const { COMMANDS } = await createJiti(import.meta.url).import("./commands.ts");
    const chosen = COMMANDS[command ?? ""];
    if (!chosen) throw new Error(`Unknown command: ${command}`);
    process.exitCode = await chosen(args);
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
