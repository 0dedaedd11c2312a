import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { hostname, networkInterfaces, userInfo } from "node:os";
import { delimiter } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { oneLine } from "../../../shared/text/excerpt.ts";
import { inHerdr } from "../herdr/environment.ts";

/** A guess: a multiplexer's pane has the variables of whichever login started its server. */
export function overSsh(env: NodeJS.ProcessEnv = process.env): boolean {
  return Boolean(env.SSH_CONNECTION || env.SSH_CLIENT || env.SSH_TTY);
}

function hasDisplay(env: NodeJS.ProcessEnv): boolean {
  if (process.platform === "darwin" || process.platform === "win32") return true;
  return Boolean(env.DISPLAY || env.WAYLAND_DISPLAY || env.WSL_DISTRO_NAME);
}

/** A container may have no account for the user, and a sandbox may hide the network's interfaces. */
function ifKnown<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The address and port that the user reached, which are more likely to work than this machine's name for itself. */
function reachedAt(env: NodeJS.ProcessEnv): string[] {
  const reached = env.SSH_CONNECTION?.trim().split(/\s+/).slice(2) ?? [];
  if (reached.length === 0 || !(inHerdr(env) || env.TMUX || env.STY)) return reached;
  // A pane's login may be long gone, and the machine on another network since.
  const own = Object.values(ifKnown(networkInterfaces) ?? {}).flat();
  return own.some((entry) => entry?.address === reached[0]) ? reached : [];
}

/** What a user on another machine runs there to make the link work. */
export function forwardCommand(port: number, env: NodeJS.ProcessEnv = process.env): string {
  const [address = hostname(), sshPort = "22"] = reachedAt(env);
  const user = env.USER ?? env.USERNAME ?? ifKnown(userInfo)?.username;
  const target = user ? `${user}@${address}` : address;
  return oneLine(`ssh -L ${port}:127.0.0.1:${port} ${sshPort === "22" ? "" : `-p ${sshPort} `}${target}`);
}

/** A program that is still running after this long counts as having opened the link. */
const FAILURE_MS = 1000;

/** False if the program fails at once, as a text browser does without a terminal, or any browser on a dead display. */
async function hasOpened(child: ChildProcess): Promise<boolean> {
  if (child.exitCode !== null) return child.exitCode === 0;
  child.unref();
  const [code] = await Promise.race([once(child, "exit"), delay(FAILURE_MS, [0], { ref: false })]);
  return code === 0;
}

/** `$BROWSER` is a list of commands, with an optional `%s` for the link. Editors set it in remote terminals. */
function browserVariable(env: NodeJS.ProcessEnv): string[] | undefined {
  const [first] = env.BROWSER?.trim().split(delimiter) ?? [];
  if (!first) return undefined;
  const words = existsSync(first) ? [first] : first.split(/\s+/);
  return first.includes("%s") ? words.map((word) => word.replace("%s", "{url}")) : [...words, "{url}"];
}

/**
 * Gives the link on standard input, since any user of a Mac could read it in the arguments of `open` and use it first.
 * On Linux the server checks who uses a link, and Windows shows a program's arguments to no other standard user.
 */
function openOnMac(url: string): ChildProcess {
  const child = spawn("osascript", [], { stdio: ["pipe", "ignore", "ignore"], detached: true });
  // The write fails if the program has exited early. Its exit code already reports that.
  child.stdin.on("error", () => {});
  // A parsed address is printable ASCII, which AppleScript quotes as JSON does.
  child.stdin.end(`open location ${JSON.stringify(new URL(url).href)}\n`);
  return child;
}

/**
 * Opens a link with the user's command, or the system browser. False where the user would not see a browser.
 * `makeLink` is called only if there is a program to give the link to.
 */
export async function openBrowser(makeLink: () => string, openCommand: string[] | undefined): Promise<boolean> {
  const remote = overSsh(process.env) || !hasDisplay(process.env);
  const command = openCommand ?? (remote ? browserVariable(process.env) : undefined);
  if (!command && remote) return false;
  const url = makeLink();
  if (command) {
    const [program = "", ...args] = command.map((part) => part.replaceAll("{url}", url));
    return hasOpened(spawn(program, args, { stdio: "ignore", detached: true }));
  }
  if (process.platform === "darwin") return hasOpened(openOnMac(url));
  const { default: open } = await import("open");
  return hasOpened(await open(url));
}
