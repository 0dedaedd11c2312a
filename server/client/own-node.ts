import { existsSync } from "node:fs";

/**
 * The program that runs this process. A version manager may have deleted it since the process started. If set-up's
 * launcher started the process, this is then that launcher, which finds another Node.
 */
export function ownNode(): string {
  return existsSync(process.execPath) ? process.execPath : (process.env.PI_ASK_WEB_LAUNCHER ?? process.execPath);
}
