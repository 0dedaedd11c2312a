import { existsSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { SETTING_VARIABLES, SETTINGS_FILE, type Settings } from "../../core/settings.ts";
import { type Finding, shortPath } from "./report.mjs";

/** The program is not named, since it may be a notification's address that lacks its `https://`. */
function missingPrograms(settings: Settings): string[] {
  return (["openCommand", "notify"] as const).flatMap((name) => {
    const command = settings[name];
    const isMissing = Array.isArray(command) && !which.sync(command[0] ?? "", { nothrow: true });
    return isMissing ? `${name} starts with a program that was not found.` : [];
  });
}

/** Prints no setting's value, since some are secret. `folder` is Pi's agent folder. */
export function checkSettings(folder: string, settings: Settings, warnings: string[]): Finding[] {
  const file = join(folder, SETTINGS_FILE);
  const variables = SETTING_VARIABLES.filter((name) => process.env[name]);
  const stored = existsSync(file) ? shortPath(file) : `The defaults (no ${shortPath(file)})`;
  const sources = variables.length > 0 ? `${stored}, with ${variables.join(", ")}` : stored;
  const faults = [...warnings, ...missingPrograms(settings)];
  if (faults.length === 0) return [{ state: "ok", text: sources }];
  return [
    ...faults.map((text): Finding => ({ state: "broken", text })),
    { state: "note", text: `The settings come from ${[shortPath(file), ...variables].join(" and ")}.` },
  ];
}
