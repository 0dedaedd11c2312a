import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ENGINES } from "../support/engines.ts";
import { test as base } from "../support/test.ts";
import { openSession, type Tab } from "../support/webdriver.ts";

/** A worker's tests share one browser, which is slow to start. Each has a port, and so a storage, of its own. */
export const test = base.extend<{ tab: Tab }, { engine: keyof typeof ENGINES; session: Tab }>({
  engine: ["webkit", { option: true, scope: "worker" }],
  session: [
    async ({ engine }, use) => {
      const home = mkdtempSync(join(tmpdir(), "ask-browser-"));
      const stops = [];
      try {
        const { port, capabilities } = await ENGINES[engine](home, stops);
        const session = await openSession(port, capabilities);
        await use(session);
        await session.close();
      } finally {
        for (const stop of stops.reverse()) await stop();
        rmSync(home, { recursive: true, force: true, maxRetries: 5 });
      }
    },
    { scope: "worker", timeout: 90_000 },
  ],
  // The fixture depends on `host`, so that a failure's screenshot is taken while Pi still runs.
  tab: async ({ session, host: _ }, use, info) => {
    await session.resize(1280, 900);
    await use(session);
    if (info.status !== info.expectedStatus) await session.screenshot(info.outputPath("failure.png"));
    await session.leave();
  },
});
