import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

const ASSETS = join(import.meta.dirname, "..", "dist", "page", "assets");

test("a lazy chunk imports only the entry, since nothing else can be fetched again after a failure", () => {
  const scripts = readdirSync(ASSETS).filter((name) => name.endsWith(".js"));
  const imported = scripts.flatMap((name) =>
    [...readFileSync(join(ASSETS, name), "utf8").matchAll(/(?:from|import)"\.\/([\w.-]+)"/g)].map(([, file]) => file),
  );
  expect([...new Set(imported)]).toEqual([expect.stringMatching(/^index-/)]);
});
