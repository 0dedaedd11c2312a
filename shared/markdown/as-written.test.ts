import { visit } from "unist-util-visit";
import { expect, test } from "vitest";
import { directionOf, splitLtrWords } from "./direction.ts";
import { textOf } from "./inline.ts";
import { prepareMarkdown } from "./prepare.ts";

function all(text: string, type: string) {
  const nodes = [];
  visit(prepareMarkdown(text), type, (node) => void nodes.push(node));
  return nodes;
}
const blocks = (text: string) =>
  prepareMarkdown(text).children.map((it) => [it.lang ?? it.type, it.data.line, textOf(it)]);

test.each([
  ["---\ntitle: Plan\ntags:\n  - a_b_\n\n# why\nowner: '*me*'\n---", "yaml"],
  ["---\n名前: 計画\n...", "yaml"],
  ['+++\ntitle = "Plan"\n+++', "toml"],
  ["$$\nA\n=\nw h\n$$", "latex"],
  ["$$ a_1 \\\\\n- b_2\n+ c $$", "latex"],
  ["\\[\nx\n\n= \\{ y \\}\n\\]", "latex"],
  ["\\begin{align*}\na &= b \\\\\n\\end{align*}", "latex"],
])("%j is code, and the lines after it keep their numbers", (text, language) => {
  const after = text.split("\n").length + 1;
  expect(blocks(`${text}\n# After`)).toEqual([
    [language, 1, text],
    ["heading", after, "After"],
  ]);
});

test("front matter and a formula are found further down too, but prose between rules is prose", () => {
  const kinds = (text: string) => blocks(text).map(([kind]) => kind);
  expect(kinds("The file:\n\n---\nname: a\nuse: b\n---\nSo:\n$$\nx\n$$")).toEqual([
    "paragraph",
    "yaml",
    "paragraph",
    "latex",
  ]);
  expect(kinds("---\n\nSome prose.\n\n---")).toEqual(["thematicBreak", "paragraph", "thematicBreak"]);
  expect(kinds("one\ntwo\n---\nTitle\n===")).toEqual(["paragraph", "thematicBreak", "heading"]);
  expect(kinds("$$ is the pid\n\n# A\n\nso echo $$")).toEqual(["paragraph", "heading", "paragraph"]);
});

test.each([
  String.raw`So \[ x \], \[x\] and \[a_i = \{b\}\] hold`,
  String.raw`With $a_{i} * b_{j} * c$, $\#\_x$, $f[a](bc)$, \( *a* \_ \) and $$ \left[ x \right]_1 *y* $$`,
  "A\n=\nw h",
  "a\n-\nb\n--\nc",
  "total\nof all\n=====",
])("%j stays as written", (text) => expect(blocks(text)).toEqual([["paragraph", 1, text]]));

test("prices, variables and escaped brackets are no formulas", () => {
  const text = "**$5** or *$10*, **$HOME** and **$PATH**, 5$ or *6$*, \\[options\\]";
  expect(blocks(text)[0][2]).toBe("$5 or $10, $HOME and $PATH, 5$ or 6$, [options]");
});

test("a link to a heading knows its line, and a link to a file is never live", () => {
  const text = `[a](#seeds) [b](#seeds-1) [c](#2-k%C3%B6ln--co) [d](#none) [bed.ts](src/bed.ts) [e](a.ts:12) [f](my docs/a b.md)
[g][r]\n\n# Seeds\n## Seeds\n## 2. Köln & \`co\`\n\n[r]: ./LICENSE`;
  expect(all(text, "link").map((link) => [textOf(link), link.data.jump ?? link.url, link.data.local])).toEqual([
    ["a", 4, true],
    ["b", 5, true],
    ["c", 6, true],
    ["d", "#none", true],
    ["bed.ts", "src/bed.ts", true],
    ["e", "a.ts:12", true],
    ["f", "my docs/a b.md", true],
    ["g", "./LICENSE", true],
  ]);
  expect(blocks("[ERROR] again\n\n[ERROR]: timeout").map((block) => block[2])).toEqual([
    "[ERROR] again",
    "[ERROR]: timeout",
  ]);
});

test.each([
  [
    "詳細はhttps://example.com/docsを参照、https://example.com/を見て",
    "https://example.com/docs",
    "https://example.com/",
  ],
  ["见https://example.com/a获取www.example.com에서", "https://example.com/a", "https://www.example.com"],
  ["https://example.com/wiki/東京を参照。", "https://example.com/wiki/東京"],
  ["次の https://example.com/wiki/千と千尋 を", "https://example.com/wiki/千と千尋"],
  ["https://example.com/Köln، “https://example.com/a”—so", "https://example.com/Köln", "https://example.com/a"],
  ["(see https://example.com/a_(b)), or ann@example.co.jp.", "https://example.com/a_(b)", "mailto:ann@example.co.jp"],
])("the addresses in %s end where the sentence goes on", (text, ...urls) => {
  expect(all(text, "link").map((link) => link.url)).toEqual(urls);
  expect(blocks(text)[0][2]).toBe(text);
});

test.each(["shots/my page [dark].png", "[id] page/a (1) [b].JPG", "shots/logo@2x.png", "a b/it's _new_ & #1.avif"])(
  "%s is an image's path",
  (path) => {
    const images = all(`![a [b]](${path}) and ![c](${path} "Title") (or d.png)`, "image");
    expect(images.map((image) => image.url)).toEqual([path, path]);
  },
);

test("the pieces of a text keep their lines", () => {
  const texts = all("one\ntwo https://example.com\nthree [a](b.md)", "text");
  expect(texts.map(({ position }) => position.start.line)).toEqual([1, 2, 2, 3]);
});

test("a text runs the way of its prose, and a mere name follows what is around it", () => {
  const texts = [
    "API الجديدة",
    "احذف /var/log/app/old/files",
    "これは日本語の文章です",
    "Say مرحبا to all of your new users",
    "Redis",
  ];
  expect(texts.map(directionOf)).toEqual(["rtl", "rtl", "ltr", "ltr", undefined]);
});

test("the words that right-to-left text would scramble are found without the sentence's punctuation", () => {
  const text = 'احذف /var/log/app، ثم (*.log) و"--force". في 2025-01-31: C++ (أو .env) وال-API و npm و 12. و rm *';
  const parts = splitLtrWords(text);
  expect(parts.join("")).toBe(text);
  expect(parts.filter((_, at) => at % 2)).toEqual([
    "/var/log/app",
    "(*.log)",
    '"--force"',
    "2025-01-31",
    "C++",
    ".env",
    "*",
  ]);
});

test("a README's links leave the marks around them working", () => {
  const text = String.raw`_Use [globby](https://example.com/a_b.js)_ [\[more\]](https://example.com/) __Returns__ [MIT][license] see[1](#a) _It ends._`;
  expect(blocks(`${text}\n\n[a]:\n    #a\n[license]: license`)[0][2]).toBe(
    "Use globby [more] Returns MIT see1 It ends.",
  );
});

test.each([
  ["12:14:src/pump.ts", "ts"],
  ["src/pump.py", "py"],
  ["ts:src/pump.ts", "ts"],
  ['js title="a\\_b &amp; c" {1,3}', "js"],
  ["skip-the-review", "skip-the-review"],
])("the fence label %s is shown as written, wherever its block stands", (label, language) => {
  const texts = [`~~~${label}\nx\n~~~`, `> ~~~${label}\n> x\n> ~~~`, `- ~~~${label}\n  x\n  ~~~`];
  for (const text of texts) expect(all(text, "code")).toMatchObject([{ meta: label, lang: language, value: "x" }]);
});

test("a label that only names a well-known language is not repeated, and a block past the limit keeps its label", () => {
  expect(all("```TypeScript\nx\n```", "code")).toMatchObject([{ meta: "", lang: "typescript" }]);
  expect(all(`~~~js a.js\n${"x".repeat(6000)}\n~~~`, "code")).toMatchObject([
    { meta: "js a.js", data: { plain: true } },
  ]);
});

test.each([
  ["Call f(**opts) then compute x**2.", []],
  ["Use bar(*a, **k) for y = x**2 now.", []],
  ["Use bar(*a, **k). It is un**believ**able.", ["believ"]],
  ["Ask the team (**today**, or **soon**).", ["today", "soon"]],
])("in %j only %j is bold", (text, bold) => {
  expect(all(text, "strong").map(textOf)).toEqual(bold);
  expect(blocks(text)[0][2]).toBe(bold.reduce((plain, word) => plain.replace(`**${word}**`, word), text));
});

test("a task list that goes on with a plus is no diff", () => {
  expect(all("- [ ] todo\n- [x] done\n+ 5 more", "code")).toEqual([]);
});
