// The page in WebKit and Firefox, by real keys and a real pointer.

import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/setup.mjs";
import { withoutNumbers } from "../support/comments.ts";
import { repositoryWith } from "../support/repository.ts";
import { startRpc } from "../support/rpc.ts";
import { linkToAll } from "../support/socket.ts";
import { DATABASE, DROP, example, expect, FEATURES, NOTES, one } from "../support/test.ts";
import { forwardPort } from "../support/tunnel.ts";
import { KEY } from "../support/webdriver.ts";
import { test } from "./fixtures.ts";

const saying = (tag: string, text: string) => `//${tag}[contains(., "${text}")]`;
const button = (name: string) => `//button[starts-with(normalize-space(), "${name}") or @aria-label="${name}"]`;
const shoot = (tab, name: string) => tab.screenshot(test.info().outputPath(`${name}.png`));

async function ask(host, args: object, project?: string) {
  const pi = startRpc(host, { project });
  pi.askAs(args);
  return { pi, link: await pi.link() };
}

test("every kind of question is answered", async ({ host, tab }) => {
  const findings = ["Slow query", "Unused import", "Typo", "Old library"];
  const { pi, link } = await ask(host, {
    questions: [
      DATABASE,
      { question: "Which file?", when: { question: 1, is: ["SQLite"] } },
      { question: "Who hosts it?", when: { question: 1, is: ["Postgres"] } },
      FEATURES,
      DROP,
      ...findings.map((question) => ({ header: "Findings", question, options: ["Fix", "Later"] })),
      { question: "What matters most?", type: "rank", options: ["Speed", "Cost", "Safety"] },
      { question: "Which token?", type: "secret" },
    ],
  });
  await tab.visit(link);
  await tab.click(saying("label", "Postgres"));
  await tab.click(button("Next"));

  await tab.sees(saying("h1", "Who hosts it?"));
  // The follow-up has moved the last step from 9 to 10. Only its width tells what a pseudo-element shows.
  const widthOf = async (number: number) => (await tab.sees(`//*[@data-number="${number}"]`)).width;
  expect(await widthOf(10)).toBeGreaterThan(await widthOf(9));
  await tab.type("we do");
  await tab.chord(KEY.shift, KEY.enter);
  await tab.type(`for now${KEY.enter}`);

  await tab.sees(saying("h1", FEATURES.question));
  await tab.click(saying("label", "Auth"));
  await tab.type(`${KEY.down}${KEY.down} `);
  await shoot(tab, "multiselect");
  await tab.type(KEY.enter);

  await tab.sees(saying("h1", DROP.question));
  await tab.type(`2${KEY.enter}`);

  await tab.sees(saying("h1", "Findings"));
  await tab.click(`//*[@aria-label="Slow query"]${saying("label", "Later")}`);
  await tab.type(`${KEY.down}121`);
  await tab.lacks(button("Remaining rows: Skip"));
  await shoot(tab, "list");
  await tab.click(button("Next"));

  const ranked = (place: number, name: string) => `(//*[contains(@class, "chosen")])[${place}][contains(., "${name}")]`;
  await tab.sees(saying("h1", "What matters most?"));
  await tab.type("123");
  await tab.sees(ranked(3, "Safety"));
  await tab.chord(KEY.shift, KEY.up);
  await tab.sees(ranked(3, "Cost"));
  const grip = await tab.middleOf(`${ranked(3, "Cost")}//*[@class="grip"]`);
  await tab.drag(grip, { x: grip.x, y: (await tab.sees(ranked(1, "Speed"))).y });
  await tab.sees(ranked(1, "Cost"));
  await shoot(tab, "rank");
  await tab.click(button("Next"));

  await tab.sees("//input[@type='password']");
  await tab.type(`zq7-xw9${KEY.enter}`);
  await tab.sees(saying("h1", "Review your answers"));
  await shoot(tab, "review");
  await tab.type(KEY.enter);

  const result = await pi.result();
  expect(result.split("\n").slice(0, 10)).toEqual([
    "1 -> Postgres",
    "2 -> (not asked)",
    '3 -> "we do\\nfor now"',
    '4 -> ["Auth","Export"]',
    "5 -> no",
    "6 -> Later",
    "7 -> Fix",
    "8 -> Later",
    "9 -> Fix",
    '10 -> (ranked) ["Cost","Speed","Safety"]',
  ]);
  expect(readFileSync(JSON.parse(/".*secret-11"/.exec(result)[0]), "utf8")).toBe("zq7-xw9");
});

test("a passage that is selected with the mouse takes a comment", async ({ host, tab }) => {
  cpSync(join(ROOT, "examples"), join(host.cwd, "examples"), { recursive: true });
  const { pi, link } = await ask(host, example("plan"));
  await tab.visit(link);
  // The diagram moves the text below it when it appears, so wait for it first.
  await tab.find("//img[@alt='Diagram']");
  const step = saying("li", "Drop the old column");
  await tab.sees(step);
  const ends = await tab.run(
    (item, words) => {
      const node = document.createTreeWalker(item, NodeFilter.SHOW_TEXT).nextNode() as Text;
      const range = new Range();
      range.setStart(node, node.data.indexOf(words));
      range.setEnd(node, node.data.indexOf(words) + words.length);
      const { left, right, top, height } = range.getBoundingClientRect();
      return [left + 1, (left + right) / 2, right - 1].map((x) => ({ x, y: top + height / 2 }));
    },
    await tab.find(step),
    "the same evening",
  );
  await tab.drag(...ends);
  await tab.click("//button[normalize-space()='Comment']");
  await tab.sees("//*[@class='thread']//textarea");
  await tab.type(`keep it for a week${KEY.enter}`);
  await tab.sees(saying("p", "keep it for a week"));
  await shoot(tab, "comment");
  await tab.click(saying("label", "Revise"));
  await tab.click(button("Send"));
  expect(withoutNumbers(await pi.result())).toBe(
    '1 -> Revise\nComment on "the same evening" (line 17): "keep it for a week"',
  );
});

test("a diff is coloured, and a drag over its numbers takes a comment", async ({ host, tab }) => {
  cpSync(join(ROOT, "examples"), join(host.cwd, "examples"), { recursive: true });
  const { pi, link } = await ask(host, example("diff"));
  await tab.visit(link);
  await tab.type("/backfill");
  await tab.type(KEY.enter);
  const numbers = (text: string) => tab.middleOf(`//*[@data-side][contains(., "${text}")]/*[@data-new]`);
  await tab.drag(await numbers("const BATCH"), await numbers("const MAX_LAG_MS"));
  await tab.sees("//*[@class='thread']//textarea");
  await tab.type(`make these settings${KEY.enter}`);
  await expect
    .poll(() => tab.run(() => document.querySelectorAll(".diff-code .token-keyword").length))
    .toBeGreaterThan(5);
  await shoot(tab, "diff");
  await tab.click(saying("label", "Revise"));
  await tab.click(button("Send"));
  expect(await pi.result()).toContain('(src/billing/backfill.ts:5-6): "make these settings"');
});

test("a mock-up and a diagram are drawn, and leave the keys to the page", async ({ host, tab }) => {
  const { pi, link } = await ask(host, example("mockups"));
  await tab.visit(link);
  await tab.sees("//*[@aria-label='Mock-up'][@data-drawn]");
  await tab.type("1");
  await tab.sees(`//*[contains(@class, "chosen")][contains(., "Cards")]`);
  // WebKit's driver gives the keyboard to a frame that it enters, so a click comes next.
  await tab.inFrame("//*[@aria-label='Mock-up']/iframe", async () => {
    const title = await tab.find(saying("h1", "Choose a plan"));
    expect(await tab.run((element) => getComputedStyle(element).fontSize, title)).toBe("18px");
  });
  await tab.lacks(saying("p", "left out"));
  await shoot(tab, "mock-up");
  await tab.click(button("Next"));

  const diagram = "//img[@alt='Diagram'][contains(@src, 'Workspace')]";
  expect((await tab.sees(diagram)).width).toBeGreaterThan(300);
  await shoot(tab, "diagram");
  await tab.type(`1${KEY.enter}`);
  await tab.sees(saying("h1", "Review your answers"));
  await tab.type(KEY.enter);
  expect(await pi.result()).toBe("1 -> Cards\n2 -> yes");
});

test("one tab lists two agents, and keeps what is typed through a lost connection", async ({ host, tab }) => {
  const shop = await ask(host, one(NOTES), "shop");
  const tunnel = await forwardPort(host, linkToAll(host, shop.link));
  await tab.visit(tunnel.link);
  await tab.type("online");
  const blog = await ask(host, one(DROP), "blog");
  await tab.sees(`//nav[@aria-label="Waiting"]${saying("li", "blog")}`);

  tunnel.cut();
  await tab.sees(saying("p", "Pi cannot be reached"));
  await tab.type(" and offline");
  await shoot(tab, "offline");
  tunnel.mend();
  await tab.lacks("//*[@role='alert']");

  await tab.chord(KEY.alt, "j");
  await tab.sees(saying("h1", DROP.question));
  await tab.listening();
  await tab.type(`2${KEY.enter}`);
  expect(await blog.pi.result()).toBe("1 -> no");
  await tab.sees(saying("h1", NOTES.question));
  await tab.reload();
  await tab.click(button("Send"));
  expect(await shop.pi.result()).toBe('1 -> "online and offline"');
});

test("a long diff from git goes to a match that is not loaded, expands, and takes a comment", async ({ host, tab }) => {
  const textOf = (name: string, verb: string) =>
    Array.from({ length: 150 }, (_, at) => `${at % 30 === 29 ? verb : "keep"}("${name}", ${at + 1});\n`).join("");
  const filesOf = (verb: string) =>
    Object.fromEntries(Array.from({ length: 90 }, (_, at) => [`file${at + 10}.ts`, textOf(`file${at + 10}`, verb)]));
  repositoryWith(host, filesOf("send")).writeAll(filesOf("queue"));
  const { pi, link } = await ask(host, one(DROP, { changes: "uncommitted" }));
  await tab.visit(link);
  await tab.click(button("Find"));
  await tab.type('queue("file70", 30)');
  await tab.sees(saying("span", "1 of 1 line"));
  await tab.sees(`//*[@data-found][contains(., '"file70", 30)')]`);
  await tab.lacks(saying("p", "Loading…"));
  await tab.click('//*[@data-found]/preceding::button[starts-with(normalize-space(), "Show all")][1]');
  await tab.click(`//*[@data-side="new"][contains(., '"file70", 2)')]/*[@class="diff-numbers"]`);
  await tab.type(`Unused?${KEY.enter}`);
  await shoot(tab, "changes");
  await tab.type(`${KEY.enter}n${KEY.enter}`);
  expect(await pi.result()).toContain('(file70.ts:2): "Unused?"');
});
