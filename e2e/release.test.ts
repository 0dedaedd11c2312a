// The settings files that earlier releases read give the same settings today. These tests stay for good.
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadSettings } from "../extension/core/settings.ts";

const recorded = (...path: string[]) => join(import.meta.dirname, "release", ...path);

test.each(Object.entries(JSON.parse(readFileSync(recorded("settings.json"), "utf8"))))(
  "the settings file %s reads the same",
  async (name, read) => {
    const home = mkdtempSync(join(tmpdir(), "ask-release-"));
    onTestFinished(() => rmSync(home, { recursive: true }));
    cpSync(recorded("settings", `${name}.txt`), join(home, "ask-web.json"));
    // The default of linger has grown since, and only one file sets it.
    const { linger, ...others } = read;
    const settings = name === "every-setting" ? read : others;
    expect(await loadSettings(home, {})).toMatchObject({ settings, warnings: [] });
  },
);
