import { existsSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { processMark } from "../../server/store/mark.ts";
import { freeBeacon } from "../../server/testing.ts";
import { createSecretFiles } from "./secrets.ts";

test("a killed agent's secret goes although its process id is in use again, and a running agent's stays", async () => {
  const home = mkdtempSync(join(tmpdir(), "ask-secrets-"));
  const secrets = createSecretFiles(home);
  onTestFinished(() => {
    secrets.removeAll();
    rmSync(home, { recursive: true });
  });
  const [own, other] = ["own", "other"].map((name) => dirname(secrets.write(name, "sk-Zq7X")));
  // The same id with a beacon that nobody holds, as after a container has restarted.
  const left = other.replace(processMark(), `${process.pid}-udp${await freeBeacon()}`);
  renameSync(other, left);
  await secrets.sweep();
  expect([existsSync(own), existsSync(left)]).toEqual([true, false]);
});
