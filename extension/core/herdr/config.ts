import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";

function configPath({ HERDR_CONFIG_PATH, XDG_CONFIG_HOME, APPDATA }: NodeJS.ProcessEnv): string {
  const folder = XDG_CONFIG_HOME || (process.platform === "win32" && APPDATA) || join(homedir(), ".config");
  return HERDR_CONFIG_PATH ?? join(folder, "herdr", "config.toml");
}

/** Whether the user's Herdr config shows the `ask` token. False if the config cannot be read. */
export async function showsAskToken(): Promise<boolean> {
  try {
    const text = await readFile(configPath(process.env), "utf8");
    if (!text.includes("$ask")) return false;
    // The file is parsed, since a row that is commented out does not count.
    const { parse } = await import("smol-toml");
    return JSON.stringify(parse(text).ui ?? {}).includes('"$ask"');
  } catch {
    return false;
  }
}
