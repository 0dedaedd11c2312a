import { spawn } from "node:child_process";
import { once } from "node:events";
import { hostname, userInfo } from "node:os";
import { oneLine } from "../../shared/text.ts";

function overSsh(env: NodeJS.ProcessEnv): boolean {
  return Boolean(env.SSH_CONNECTION || env.SSH_CLIENT || env.SSH_TTY);
}

function hasDisplay(env: NodeJS.ProcessEnv): boolean {
  if (process.platform === "darwin" || process.platform === "win32") return true;
  return Boolean(env.DISPLAY || env.WAYLAND_DISPLAY || env.WSL_DISTRO_NAME);
}

/** Over SSH, what the user runs on their own machine to make the link work there. */
export function forwardCommand(port: number, env: NodeJS.ProcessEnv = process.env): string | undefined {
  if (!overSsh(env)) return undefined;
  // The address that the user reached is more likely to work than this machine's name for itself.
  const [, , address = hostname(), sshPort = "22"] = env.SSH_CONNECTION?.trim().split(/\s+/) ?? [];
  const user = env.USER ?? env.USERNAME ?? userInfo().username;
  return oneLine(`ssh -L ${port}:127.0.0.1:${port} ${sshPort === "22" ? "" : `-p ${sshPort} `}${user}@${address}`);
}

/** Opens the link with the user's command, or the system browser. False where the user would not see a browser. */
export async function openBrowser(url: string, command: string[] | undefined): Promise<boolean> {
  const [program, ...args] = command?.map((part) => part.replaceAll("{url}", url)) ?? [];
  if (program) {
    const child = spawn(program, args, { stdio: "ignore", detached: true, windowsHide: true });
    child.unref();
    await once(child, "spawn");
    return true;
  }
  if (overSsh(process.env) || !hasDisplay(process.env)) return false;
  const { default: open } = await import("open");
  (await open(url)).on("error", () => {});
  return true;
}
