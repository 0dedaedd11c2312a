import { availableParallelism } from "node:os";
import { defineConfig } from "@playwright/test";
import { unrunnableProjects } from "../scripts/programs.ts";
import { RUNS_CURRENT_PI } from "../scripts/setup.mjs";
import { PATIENCE_MS } from "./support/host.ts";

/** Chromium draws its address bar's popups as web pages, in every new window. That costs each test a second of CPU. */
const ADDRESS_BAR = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"];

/** Playwright turns these off too. They are repeated because Chromium reads only the last `--disable-features`. */
const PLAYWRIGHT = [
  "AimEnabled",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
  "SuppressFullscreenFromUnfocusedView",
  "TcpPortRandomizationWin",
  "ThirdPartyStoragePartitioning",
];

const CHROMIUM_ARGS = ["--disable-quic", `--disable-features=${[...ADDRESS_BAR, ...PLAYWRIGHT].join(",")}`];

const suite = process.env.SUITE ?? "tests";
const newest = RUNS_CURRENT_PI ? "current" : "old";

// A pattern matches anywhere in the path, and the clone may be in a folder with one of these names.
const testIgnore = ["**/e2e/{page,browsers,clients,windows}/**", "ssh.spec.ts", "compiled.spec.ts"];
const unrunnable = unrunnableProjects();

/** What the page and the server do by themselves is the same under either Pi, and runs on the newest only. */
const tests = [
  ...(RUNS_CURRENT_PI ? [{ name: "current", use: { line: "current" }, testIgnore }] : []),
  { name: "old", use: { line: "old" }, testIgnore: [...testIgnore, ...(RUNS_CURRENT_PI ? ["server.spec.ts"] : [])] },
  { name: "page", use: { line: newest }, testMatch: "page/*.spec.ts" },
  { name: "webkit", use: { line: newest, engine: "webkit" }, testMatch: "browsers/*.spec.ts" },
  { name: "firefox", use: { line: newest, engine: "firefox" }, testMatch: "browsers/*.spec.ts" },
  { name: "clients", use: { line: newest }, testMatch: "clients/*.spec.ts" },
  { name: "ssh", use: { line: newest }, testMatch: "ssh.spec.ts" },
  ...(RUNS_CURRENT_PI ? [{ name: "compiled", use: { line: "current" }, testMatch: "compiled.spec.ts" }] : []),
  ...(RUNS_CURRENT_PI ? [{ name: "windows", use: { line: "current" }, testMatch: "windows/*.spec.ts" }] : []),
].filter(({ name }) => !unrunnable.has(name));

export default defineConfig({
  outputDir: "../test-results",
  testMatch: suite === "tests" ? "*.spec.ts" : `${suite}.run.ts`,
  projects: suite === "tests" ? tests : [{ name: suite, use: { line: "current" } }],
  fullyParallel: suite === "tests",
  // One more than the cores, since a test spends part of its time waiting for timers.
  workers: suite === "tests" ? Math.min(availableParallelism() + 1, 8) : 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 180_000,
  expect: { timeout: PATIENCE_MS },
  reporter: "list",
  use: {
    actionTimeout: PATIENCE_MS,
    launchOptions: { executablePath: process.env.CHROMIUM_PATH, args: CHROMIUM_ARGS },
  },
});
