import fc from "fast-check";
import { visit } from "unist-util-visit";
import { expect, test } from "vitest";
import { scaled } from "../../scripts/property-runs.ts";
import { diffRoles, plainNode, plainPieces } from "./code.ts";
import { textOf } from "./inline.ts";
import { needsParser } from "./needs-parser.ts";
import { prepareMarkdown } from "./prepare.ts";
import { plainTitle } from "./title.ts";

const TAGS = { strong: "b", emphasis: "i", inlineCode: "c", listItem: "li", tableCell: "td", link: "a", heading: "h" };

function outline(node): string {
  if (node.type === "code") return `<${node.data.plain ? "plain" : node.lang || "code"}>${node.value}</>`;
  if (node.type === "image") return `<img ${node.url}>`;
  if (node.type === "break") return "<br/>";
  const inner = node.value ?? (node.children ?? []).map(outline).join(node.type === "root" ? "¶" : "");
  const tag = node.data?.callout ?? TAGS[node.type];
  return tag ? `<${tag}>${node.data?.marker ?? ""}${inner}</>` : inner;
}
const shown = (text: string) => outline(prepareMarkdown(text));

test.each([
  String.raw`Deletes pkg/__init__.py, src/**/*.snap and dist/**/*.map under C:\proj\_old\.cache`,
  "Ignore *.log, *.tmp and **/node_modules/**",
  "Match **/*.ts and **/*.tsx but not *.test.*",
  "Move build/* and dist/* or src/** and lib/**",
  "Rename __init__ and __main__, _private_var and other_var_",
  "Call f(*args, **kwargs) and g(*args, **kwargs)",
  "Compute 2*3*4 and a**b + c**d, or 5 * 3 * 2",
  "Run test_* and *_test, *-old and new-*, *spec*.js",
  "Cron */5 * * * * or 0 */2 * * *",
  String.raw`Copy \\server\share\_x to .\out\*.dll and build\*, then C:\dir\ too`,
  String.raw`Match ^\d+\.\d+$ or foo\.bar, \(x\) and grep 'a\|b'`,
  "Call handlers[0](event) on app/[id]/_layout_.tsx",
  "Use Array<string>, <br> and obj.__proto__ or __dirname/__tests__",
  "Take int *a, char **argv, (*p)*2 and SELECT COUNT(*), t.* FROM t",
  "Run rm -rf *cache* and find -name '*tmp*'",
  'Drop user:*:session and cache:*:x, "*" or "*", a[*] and b[*]',
  "Use _id and type_ fields",
  "Take width*height*depth, (a+b)*(c+d)*e, x**2 + y**2, 2**3**4 and base**exp + other**exp",
  "Match .* or ^a.*$ and foo.*bar.*, then *.{ts,js} and *@example.com",
  "Skip **/dist and **/build, src/**.ts and lib/**.js, _app.tsx and type_, or (_,_)",
  `The keys sk-****abcd**** and ____ cost $5 and $6, in $HOME/$USER or \${a}_\${b}_`,
  `Import java.util.*; and com.foo.*; then SELECT a.*, b.* and grep "a.*" or "b.*", or $x^*$ and $y^*$`,
  "Delete *backup.tar* and *old_logs*",
  "[ERROR]: timeout",
  'Call on[name](a "b"), [0](event) and [bad](javascript:alert(1))',
  "Use logo@2x.png, icon@3x.ai, getty@tty1.service, lib@next.js and git@example.com:a/b",
])("%s stays as written", (text) => {
  expect(shown(text)).toBe(text);
  expect(plainTitle(text)).toBe(text);
});

test.each([
  ["Run this against **production**?", "Run this against <b>production</>?"],
  ["**Delete src/**/*.ts** and *only* that", "<b>Delete src/**/*.ts</> and <i>only</> that"],
  [
    "**pkg/__init__.py**, **/etc/hosts**, **.env**, **src/**",
    "<b>pkg/__init__.py</>, <b>/etc/hosts</>, <b>.env</>, <b>src/</>",
  ],
  ["**read**/**write**, _now_ and __for good__", "<b>read</>/<b>write</>, <i>now</> and <b>for good</>"],
  ["***both*** and **bold *inner***", "<i><b>both</></> and <b>bold <i>inner</></>"],
  ["これは**「重要」**です。**注意：**次へ", "これは<b>「重要」</>です。<b>注意：</>次へ"],
  ["This is *very important.* Next", "This is <i>very important.</> Next"],
  [
    '*wait...* _really._ **no!** *(an aside).* *"quoted"*,',
    '<i>wait...</> <i>really.</> <b>no!</> <i>(an aside).</> <i>"quoted"</>,',
  ],
  [
    "un**believ**able, **re**start, **API key**s and file**s**",
    "un<b>believ</>able, <b>re</>start, <b>API key</>s and file<b>s</>",
  ],
  [
    "un*believ*able, *un*happy, *well*-known and non-*blocking*",
    "un<i>believ</>able, <i>un</>happy, <i>well</>-known and non-<i>blocking</>",
  ],
  ["не**вероят**но, *très éloigné.* and **Note:**this", "не<b>вероят</>но, <i>très éloigné.</> and <b>Note:</>this"],
  [
    "*--force*, *-5 degrees*, *see a.ts* and _see src/a.ts_",
    "<i>--force</>, <i>-5 degrees</>, <i>see a.ts</> and <i>see src/a.ts</>",
  ],
  ["*Call `it`.* Next", "<i>Call <c>it</>.</> Next"],
  ['(*see this.*), *e.g.*, and **"Save"**d', '(<i>see this.</>), <i>e.g.</>, and <b>"Save"</>d'],
  ["***Stop** now.* Next", "<i><b>Stop</> now.</> Next"],
  ["**_both_** and _**both**_", "<b><i>both</></> and <i><b>both</></>"],
  [
    "**/api is down**, **keep src/** and **drop lib/** now**",
    "<b>/api is down</>, <b>keep src/</> and <b>drop lib/** now</>",
  ],
  ["*from $5* to **$6**, or 2**10 in **2**10 steps**", "<i>from $5</> to <b>$6</>, or 2**10 in <b>2**10 steps</>"],
  ["**중요(필수)**입니다", "<b>중요(필수)</>입니다"],
  ["**`a_b`** or `**c**` (**d**)", "<b><c>a_b</></> or <c>**c**</> (<b>d</>)"],
])("%s has its emphasis", (text, expected) => {
  expect(shown(text)).toBe(expected);
  expect(plainTitle(text)).toBe(expected.replace(/<[^>]*>/g, ""));
});

test.each([
  ["- timeout: 5000\n+ timeout: 20000", "diff"],
  ["--- a/x.ts\n+++ b/x.ts\n@@ -1,3 +1,3 @@\n a\n\n-b\n+c", "diff"],
  ["function f() {\n-  return 1;\n+  return 2;\n}", "diff"],
  ["def f(x):\n    if x:\n        return 1\n\n    return __name__", "code"],
  ["def f(*args, **kwargs):\n    return g(**kwargs, **more)", "code"],
  ["# comment\nfor x in y:\n    print(x)", "code"],
  ["services:\n  web:\n    ports:\n      - 80", "code"],
  ['{\n  "a": [1, 2]\n}', "code"],
  ["a = 1;\nb = f(2);", "code"],
  ["+---+    +---+\n| a | -> | b |\n+---+    +---+", "text"],
  ["+-----+\n| a   |\n|-----|\n| b   |\n+-----+", "text"],
  ["src/\n├── a_b_.ts\n└── __c__.ts", "text"],
  ["[ Save ]\n| Name: ____ |\n| Pass: **** |", "text"],
  ["name     size\nalpha    10", "text"],
])("unfenced %j is code", (text, language) => {
  expect(needsParser(text)).toBe(true);
  expect(shown(`Before.\n\n${text}\n\nAfter.`)).toBe(`Before.¶<${language}>${text}</>¶After.`);
});

test.each([
  ["**Risk:**   low\n**Effort:**   two days", "<b>Risk:</>   low\n<b>Effort:</>   two days"],
  ["Change:\n-a\n+b\nThat is all.", "Change:¶<diff>-a\n+b</>¶That is all."],
  ["Steps:\n  - one\n  - two", "Steps:¶<li>one</><li>two</>"],
  ["- one\n  goes on\n- two", "<li>one\ngoes on</><li>two</>"],
  ["1. a\n   ```sh\n   rm *_*\n   ```\n3. b", "<li>1.a<sh>rm *_*</></><li>3.b</>"],
  ["1. a\n1. b", "<li>1.a</><li>2.b</>"],
  ["+ fast\n+ small", "<li>+fast</><li>+small</>"],
  ["| a |\n|---|\n| x<br>y \\| z |", "<td>a</><td>x<br/>y | z</>"],
  ["| a |\n|---|\n| `x|y` |", "<td>a</><td><c>x|y</></>"],
  ["> [!WARNING]\n> Drops **data**", "<Warning>Drops <b>data</></>"],
  ["\\*not bold\\* and \\#1", "*not bold* and #1"],
  [
    "![a](my shot (1).png) ![b](C:\\x\\_a_.png) ![c](~/a.png)",
    "<img my shot (1).png> <img C:\\x\\_a_.png> <img ~/a.png>",
  ],
  [
    "See https://example.com/_a_/b. Or [x][r].\n\n[r]: https://example.com",
    "See <a>https://example.com/_a_/b</>. Or <a>x</>.¶[r]: https://example.com",
  ],
  ["&#27;]0;x&#7; &#x202e;a&ZeroWidthSpace;&#xE0041;&#10;", "&#27;]0;x&#7; &#x202e;a&ZeroWidthSpace;&#xE0041;&#10;"],
  ["&lt;a&gt; &amp; &#233;", "<a> & é"],
  ["> $$\n> *a* \\{ b\n> $$", "$$\n*a* \\{ b\n$$"],
])("%j is read as meant", (text, expected) => expect(shown(text)).toBe(expected));

test("a removed line that starts with dashes is no file header", () => {
  const lines = ["--- a/x.sql", "+++ b/x.sql", "@@ -1,2 +1,1 @@", "--- TODO", "--- old", "+++ new"];
  expect(diffRoles(lines)).toEqual(["header", "header", "header", "removed", "removed", "added"]);
});

test("blocks keep their lines in the original text", () => {
  const lines = [];
  visit(prepareMarkdown("```\na\nb\n```\n-x\n+y\n\n# Title\n- one\n- two"), (node) => {
    if (["code", "heading", "listItem"].includes(node.type)) lines.push([node.data.line, node.data.lastLine]);
  });
  expect(lines).toEqual([
    [1, 4],
    [5, 6],
    [8, 8],
    [9, 9],
    [10, 10],
  ]);
});

test.each([
  ["open links", "[a](".repeat(25_000)],
  ["nested lists", `${"- ".repeat(5000)}a`],
  ["runs of dollar signs", Array.from({ length: 200 }, (_, at) => `a ${"$".repeat(at)}`).join(" ")],
  ["nested quotes", `${">".repeat(5000)}a`],
  ["a table", `|a|b|\n|-|-|\n${"|1|2|\n".repeat(20_000)}`.trim()],
])("too much of %s is plain, whole, and leaves the rest formatted", (_, text) => {
  expect(shown(`**a**\n\n${text}\n\n**b**`)).toBe(`<b>a</>¶<plain>${text}</>¶<b>b</>`);
});

test("emphasis that is nested more than 12 deep stays as written", () => {
  const nested = (depth: number) => `${"*a ".repeat(depth)}b${" c*".repeat(depth)}`;
  expect(shown(nested(300))).toBe(`${"<i>a ".repeat(12)}${nested(288)}${" c</>".repeat(12)}`);
});

test("a plan and a diff of 2,000 lines each are formatted", () => {
  const step =
    "## Step\n\nMove the **billing** client in `src/billing/client.ts` to the queue.\n\n- Keep the *old* path\n";
  const text = `${step.repeat(400)}\n\`\`\`diff\n${"-old\n+new\n".repeat(1000)}\`\`\``;
  expect(shown(text)).not.toContain("<plain>");
});

test("no word is ever lost", () => {
  const pieces = [
    "\n",
    "\n\n",
    " ",
    "    ",
    "- ",
    "+ ",
    "> ",
    "# ",
    "*",
    "**",
    "_",
    "`",
    "|",
    "---",
    "\\",
    "│",
    ":",
    "word",
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" }).map((parts) => parts.join(""));
  const words = (text: string) => text.split("word").length;
  const keepsWords = (text: string) => {
    const root = prepareMarkdown(text);
    let metas = "";
    let plain = false;
    visit(root, "code", (code) => {
      metas += `${code.meta} `;
      plain ||= code.data.plain === true;
    });
    return words(outline(root) + metas) === words(text) && !/[\ufdd0-\ufdd6]/.test(outline(root)) && !plain;
  };
  fc.assert(fc.property(texts, keepsWords), { numRuns: scaled(3000) });
});

test("plain pieces hold the whole text, and know their lines", () => {
  const text = `${"a\n".repeat(700)}${"😀".repeat(6000)}\nend`;
  const pieces = plainPieces(plainNode(text, 1));
  expect(pieces.map((piece) => piece.text.replaceAll("\n", "")).join("")).toBe(text.replaceAll("\n", ""));
  expect(pieces.map((piece) => piece.line)).toEqual([1, 501, 701, 701, 701]);
});

test("a markdown file's wrapped lines are joined, and a message's are not", () => {
  const words = (language, text = "with no\ndowntime") => textOf(prepareMarkdown(text, { language }).children[0]);
  expect(words("markdown", "種を\n**まく**。\n次に\nPi")).toBe("種をまく。次に Pi");
  expect([words("markdown"), words(undefined)]).toEqual(["with no downtime", "with no\ndowntime"]);
});
