import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";
import { ROOT } from "../../scripts/setup.mjs";
import { createHost, fixture, type Host, type Launch } from "./host.ts";
import { startRpc } from "./rpc.ts";

export { expect };

export const test = base.extend<{ line: "old" | "current"; host: Host }>({
  line: ["old", { option: true }],
  host: async ({ line }, use) => {
    const host = await createHost(line);
    await use(host);
    await host.dispose();
  },
});

export const example = (name: string) => JSON.parse(readFileSync(join(ROOT, "examples", `${name}.json`), "utf8"));

export const DATABASE = { question: "Which database?", options: ["SQLite", "Postgres"] };
export const FEATURES = { question: "Which features?", type: "multiselect", options: ["Auth", "Search", "Export"] };
export const DROP = { question: "Drop the users table?", type: "confirm" };
export const NOTES = { question: "Anything else?" };
export const MONTHS = { question: "How many months?", options: ["9", "12", "15"] };
export const TICKETS = {
  question: "Which ticket?",
  options: Array.from({ length: 200 }, (_, index) => `#${101 + index}`),
};
export const COUNTRIES = {
  question: "Which countries?",
  type: "multiselect",
  options: "Albania,Brazil,Chad,Côte d’Ivoire,Egypt,Fiji,France,Ghana,India,Japan".split(","),
};
export const FOUR = { questions: [DATABASE, FEATURES, DROP, NOTES] };
export const one = (question: object, rest = {}) => ({ questions: [question], ...rest });

export const WARPED = { extensions: [ROOT, fixture("time-warp")] };

/** Send may go on to say what it sends, as in "Send: No". */
export const button = (page: Page, name: string) =>
  page.getByRole("button", { name: name === "Send" ? /^Send(:|$)/ : name, exact: true });
export const heading = (page: Page, name: string | RegExp) => page.getByRole("heading", { name, level: 1 });
export const radio = (page: Page, name: string) => page.getByRole("radio", { name });
export const checkbox = (page: Page, name: string) => page.getByRole("checkbox", { name });

/** Waits until the page takes keys. */
export const listening = (page: Page) => expect(page.locator("main[data-listening=true]")).toBeVisible();

export async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

export async function visit(page: Page, link: string) {
  await page.goto(link);
  await listening(page);
}

/** Has real Pi ask, and opens its link. */
export async function openPage(host: Host, page: Page, args: unknown, launch?: Launch) {
  const pi = startRpc(host, launch);
  pi.ask(args);
  const link = await pi.link();
  await visit(page, link);
  return { pi, link };
}

export const SIX = { questions: [DATABASE, DATABASE, DATABASE, FEATURES, DROP, NOTES] };
/** Every question answered, but for the text, and then the first changed from the review. */
export const SIX_KEYS = "1 ⏎ 2 ⏎ 1 ⏎ 1 3 ⏎ 2 ⏎ ⏎ 1 ⏎ 2 ⏎ ⏎".split(" ");
export const SIX_ANSWERED = '1 -> Postgres\n2 -> Postgres\n3 -> SQLite\n4 -> ["Auth","Export"]\n5 -> no\n6 -> "done"';

/** Returns a function that gives the bytes that the page has received over HTTP and its socket, whole and as sent. */
export function countBytes(page: Page) {
  const responses = [];
  let frames = 0;
  page.on("response", (response) => responses.push(response));
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      frames += Buffer.byteLength(payload);
    }),
  );
  const total = async (sizeOf) => (await Promise.all(responses.map(sizeOf))).reduce((sum, size) => sum + size, frames);
  return async () => ({
    whole: await total(async (response) => (await response.body()).length),
    asSent: await total(async (response) => (await response.request().sizes()).responseBodySize),
  });
}

export async function picture(page, width: number, height: number, type = "image/png") {
  const url = await page.evaluate(
    (wanted) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: wanted.width, height: wanted.height });
      canvas.getContext("2d").fillRect(0, 0, wanted.width / 2, wanted.height);
      return canvas.toDataURL(wanted.type);
    },
    { width, height, type },
  );
  return Buffer.from(url.split(",")[1], "base64");
}
