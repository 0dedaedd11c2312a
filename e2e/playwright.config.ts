import { defineConfig } from "@playwright/test";
import { unrunnableProjects } from "../scripts/programs.ts";
import { RUNS_CURRENT_PI } from "../scripts/setup.mjs";

const suite = process.env.SUITE ?? "tests";
const newest = RUNS_CURRENT_PI ? "current" : "old";

const testIgnore = ["page/**", "browsers/**", "ssh.spec.ts", "compiled.spec.ts"];
const unrunnable = unrunnableProjects();

/** What the page does by itself is the same under either Pi, and runs on the newest only. */
const tests = [
  ...(RUNS_CURRENT_PI ? [{ name: "current", use: { line: "current" }, testIgnore }] : []),
  { name: "old", use: { line: "old" }, testIgnore },
  { name: "page", use: { line: newest }, testMatch: "page/*.spec.ts" },
  { name: "webkit", use: { line: newest, engine: "webkit" }, testMatch: "browsers/*.spec.ts" },
  { name: "firefox", use: { line: newest, engine: "firefox" }, testMatch: "browsers/*.spec.ts" },
  { name: "ssh", use: { line: newest }, testMatch: "ssh.spec.ts" },
  ...(RUNS_CURRENT_PI ? [{ name: "compiled", use: { line: "current" }, testMatch: "compiled.spec.ts" }] : []),
].filter(({ name }) => !unrunnable.has(name));

export default defineConfig({
  outputDir: "../test-results",
  testMatch: suite === "tests" ? "*.spec.ts" : `${suite}.run.ts`,
  projects: suite === "tests" ? tests : [{ name: suite, use: { line: "current" } }],
  fullyParallel: suite === "tests",
  workers: suite === "tests" ? 2 : 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    actionTimeout: 20_000,
    launchOptions: { executablePath: process.env.CHROMIUM_PATH, args: ["--disable-quic"] },
  },
});
