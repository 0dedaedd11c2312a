import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { openBrowser } from "./browser.ts";

describe.skipIf(process.platform === "win32")("on a Mac", () => {
  const { platform } = process;
  let folder: string;

  function installOsascript(script: string) {
    writeFileSync(join(folder, "osascript"), `#!/bin/sh\ncd '${folder}'\n${script}\n`, { mode: 0o755 });
  }

  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), "ask-mac-"));
    vi.stubEnv("PATH", `${folder}${delimiter}${process.env.PATH}`);
    for (const name of ["SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"]) vi.stubEnv(name, "");
    Object.defineProperty(process, "platform", { value: "darwin" });
  });

  afterEach(() => {
    Object.defineProperty(process, "platform", { value: platform });
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });

  test.each([
    ["http://127.0.0.1:4100/#code", '"http://127.0.0.1:4100/#code"'],
    ['https://host/a"\nb/#c\\" & d', '"https://host/a%22b/#c\\\\%22%20&%20d"'],
  ])("the link %j is in no program's arguments, and stays one string", async (link, quoted) => {
    installOsascript('cat > script; printf "%s" "$*" > arguments');
    expect(await openBrowser(() => link, undefined)).toBe(true);
    expect(await vi.waitFor(() => readFileSync(join(folder, "arguments"), "utf8"))).toBe("");
    expect(readFileSync(join(folder, "script"), "utf8")).toBe(`open location ${quoted}\n`);
  });

  test("a failure to open the link is reported", async () => {
    installOsascript("exit 1");
    expect(await openBrowser(() => "http://127.0.0.1:4100/#code", undefined)).toBe(false);
  });
});
