import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Host, until } from "./host.ts";

export const storeFolder = (host: Host) => join(host.home, "ask-web", "asks");

/** The contents of every file in the private store. */
export function storedText(host: Host): string {
  const folders = [storeFolder(host), join(host.home, "ask-web", "reviews")].filter((folder) => existsSync(folder));
  const paths = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  );
  const read = (path: string) => {
    try {
      return readFileSync(path, "utf8");
    } catch {
      // A folder, or a temporary file that has just been renamed.
      return "";
    }
  };
  return paths.map(read).join("\n");
}

export const saved = (host: Host, text: string) => until(() => storedText(host).includes(text), `${text} to be saved`);
