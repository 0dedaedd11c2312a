#!/usr/bin/env node
// The `pi-ask-web` command. It is built into `dist/server`, and needs no Pi.
import { homedir } from "node:os";
import { join } from "node:path";
import { describeError } from "../shared/text/excerpt.ts";
import { openTab } from "./cli/open.ts";

const USAGE = `Usage: pi-ask-web open

  open   Open the tab that shows every agent's questions. In a terminal, also print its link.
`;

/** Pi's agent folder, found as Pi finds it. */
function agentFolder(): string {
  return process.env.PI_CODING_AGENT_DIR?.replace(/^~(?=$|[\\/])/, homedir()) || join(homedir(), ".pi", "agent");
}

const command = process.argv.slice(2).join(" ");
try {
  if (command === "open") await openTab(agentFolder());
  else if (["", "help", "--help", "-h"].includes(command)) process.stdout.write(USAGE);
  else throw new Error(`"${command}" is not a command. Try "pi-ask-web open".`);
} catch (error) {
  process.stderr.write(`pi-ask-web: ${describeError(error)}\n`);
  process.exitCode = 1;
}
