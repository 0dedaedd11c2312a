// Pages are merged and headings reworded, so every link into the manual is checked against the files.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fromMarkdown } from "mdast-util-from-markdown";
import { visit } from "unist-util-visit";
import { expect, test } from "vitest";

const ROOT = join(import.meta.dirname, "..");
const MANUAL = readdirSync(join(ROOT, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

const parse = (path: string) => fromMarkdown(readFileSync(path, "utf8"));

/** The targets of a page's links and images, except those that lead to a web site. */
function relativeLinks(page: string): string[] {
  const links: string[] = [];
  visit(parse(join(ROOT, page)), (node) => {
    if ("url" in node && !URL.canParse(node.url)) links.push(node.url);
  });
  return links;
}

/** The anchors that GitHub gives a file's headings. */
function anchorsIn(path: string): string[] {
  const anchors: string[] = [];
  visit(parse(path), "heading", (heading) => {
    let text = "";
    visit(heading, (node) => {
      if ("value" in node) text += node.value;
    });
    const words = text.toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, "");
    anchors.push(words.replaceAll(" ", "-"));
  });
  return anchors;
}

function resolves(page: string, link: string): boolean {
  const [file, anchor] = link.split("#");
  const target = file ? join(ROOT, dirname(page), file) : join(ROOT, page);
  return existsSync(target) && (anchor === undefined || anchorsIn(target).includes(anchor));
}

test.each(["README.md", "CHANGELOG.md", ...MANUAL])("every link in %s leads to a file and a heading", (page) => {
  expect(relativeLinks(page).filter((link) => !resolves(page, link))).toEqual([]);
});

test("the README links to every page of the manual", () => {
  expect(relativeLinks("README.md")).toEqual(expect.arrayContaining(MANUAL));
});
