// What reading a repository's changes costs on the page: expanding, switching, finding, and 5,000 files.
import type { Browser, Page } from "@playwright/test";
import type { Host } from "../support/host.ts";
import { repositoryWith } from "../support/repository.ts";
import { startRpc } from "../support/rpc.ts";
import { framesAt, open, RARE_TEXT, timeToFind, timeUntil } from "./diff.ts";
import { questionnaire, withHost } from "./subjects.ts";

const ASK = { ...questionnaire(), changes: "uncommitted" };

/** Each file has 300 lines that no other file has. Six pairs of them name the version, which gives 66 rows of diff. */
function filesOf(amount: number, version: string): Record<string, string> {
  const lineOf = (file: number, line: number) =>
    line % 50 === 30 || line % 50 === 31
      ? `  log("${version}", order.id, ${line});\n`
      : `  await send(${file}, ${line});\n`;
  const textOf = (file: number) => Array.from({ length: 300 }, (_, at) => lineOf(file, at + 1)).join("");
  const pathOf = (file: number) => `src/part${100 + Math.floor(file / 50)}/file${1000 + file}.ts`;
  return Object.fromEntries(Array.from({ length: amount }, (_, file) => [pathOf(file), textOf(file)]));
}

async function openChanges(host: Host, browser: Browser, amount: number) {
  const repository = repositoryWith(host, filesOf(amount, "committed"));
  repository.writeAll({ ...filesOf(amount, "first"), "z.ts": `${RARE_TEXT}\n` });
  const pi = startRpc(host);
  pi.ask(ASK);
  return { repository, pi, page: await open(browser, await pi.link()) };
}

const pressing = (page: Page, key: string) => () => page.keyboard.press(key);

/** In 300 files with 20,000 rows, of which only the first few are loaded. */
export function movesInChanges(browser: Browser) {
  return withHost(async (host) => {
    const { repository, pi, page } = await openChanges(host, browser, 300);
    const expand = await timeUntil(page, [".diff-code", "send(0, 10)"], pressing(page, "e"));
    const find = await timeToFind(page, RARE_TEXT);
    await page.getByRole("radio").first().click();
    await page.getByRole("button", { name: /^Send/ }).click();
    await pi.idle();

    repository.writeAll(filesOf(300, "second"));
    pi.ask(ASK);
    await page.waitForFunction(() => document.querySelector("main[data-listening=true] .round"));
    const since = await timeUntil(page, [".is-removed", '"first"'], pressing(page, "a"));
    await page.close();
    return { expand, find, since };
  });
}

/** A frame of scrolling through files that load meanwhile, and a key in a comment, in the middle of 5,000 files. */
export function framesInManyFiles(browser: Browser) {
  return withHost(async (host) => {
    const { page } = await openChanges(host, browser, 4999);
    const frames = await framesAt(page, "file3500.ts");
    await page.close();
    return frames;
  });
}
