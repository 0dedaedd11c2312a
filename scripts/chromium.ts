import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";
import { ROOT, run } from "./setup.mjs";

function onPath(names: string[]): string[] {
  return (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
}

/** Chromium without its windows and toolbars, which takes about 0.6 s less CPU for each test. */
export function findHeadlessShell(): string | undefined {
  return onPath(["chromium-headless-shell"]).find((path) => existsSync(path));
}

function findChromium(): string | undefined {
  const { CHROMIUM_PATH, PROGRAMFILES, LOCALAPPDATA } = process.env;
  const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome.exe"];
  const windows = [PROGRAMFILES, process.env["PROGRAMFILES(X86)"], LOCALAPPDATA];
  return [
    CHROMIUM_PATH,
    chromium.executablePath(),
    ...onPath(names),
    ...["Google Chrome", "Chromium"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
    ...windows.map((folder) => folder && join(folder, "Google", "Chrome", "Application", "chrome.exe")),
  ].find((path) => path && existsSync(path));
}

function installWithApt(): void {
  run("apt-get", ["update", "-qq"]);
  run("apt-get", ["install", "-y", "-qq", "chromium"], { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}

function installWithPlaywright(): void {
  run(process.execPath, [
    join(ROOT, "node_modules", "@playwright", "test", "cli.js"),
    "install",
    "--no-shell",
    "chromium",
  ]);
}

/**
 * The path of a Chromium or Chrome. If there is none, it installs Debian's package as root, and otherwise Playwright's
 * download.
 */
export function ensureChromium(): string {
  const canUseApt = process.getuid?.() === 0 && existsSync("/etc/debian_version");
  for (const install of [...(canUseApt ? [installWithApt] : []), installWithPlaywright]) {
    if (findChromium()) break;
    console.error("No Chromium or Chrome found. Installing one.");
    try {
      install();
    } catch (error) {
      console.error(String(error));
    }
  }
  const path = findChromium();
  if (!path) throw new Error("No browser. Install Chromium or Chrome, or set CHROMIUM_PATH to one.");
  return path;
}
