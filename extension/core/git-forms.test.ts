// One commit, as real git writes it under many settings and as shells then save it.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { filesIn, isCode } from "../../shared/review/diff.ts";
import { remarksOn } from "../../shared/review/file.ts";
import { placeAt } from "../../shared/review/pointing.ts";
import { reviewOf } from "../../shared/review/testing.ts";
import { noticeOn } from "../../shared/review/version.ts";
import { openFile } from "./file.ts";

const root = mkdtempSync(join(tmpdir(), "ask-forms-"));
afterAll(() => rmSync(root, { recursive: true }));
const env = { ...process.env, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
const IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];

/** Gives a function that runs git in a new repository. */
function repository(name) {
  const cwd = join(root, name);
  mkdirSync(cwd);
  const git = (command, input) =>
    execFileSync("git", [...IDENTITY, ...command.split(" ")], { cwd, env, input, stdio: "pipe" });
  git("init");
  return git;
}

/** Writes to the index only, so that no file system has to hold these names and modes. Returns the commit's hash. */
function commit(git, files, parents = []) {
  const entries = Object.entries(files).map(([path, file]) => {
    const [mode, contents] = Array.isArray(file) ? file : ["100644", file];
    const hash = mode === "160000" ? contents : git("hash-object -w --stdin", contents).toString().trim();
    return `${mode} ${hash}\t${path}\0`;
  });
  git("read-tree --empty");
  git("update-index -z --index-info", entries.join(""));
  const tree = git("write-tree").toString().trim();
  return git(["commit-tree -m Change", ...parents.map((parent) => `-p ${parent}`), tree].join(" "))
    .toString()
    .trim();
}

async function reviewFrom(bytes) {
  writeFileSync(join(root, "change.txt"), bytes);
  return reviewOf("change.txt", (await openFile("change.txt", root)).text);
}

/** Each file's header, and its changed rows. */
function summaryOf({ version: { parts } }) {
  const SIGNS = { added: "+", removed: "-" };
  return Object.fromEntries(
    filesIn(parts).map((file) => [
      [file.path, ...remarksOn(file)].join(" · "),
      file.rows.flatMap(({ kind, text }) => (SIGNS[kind] ? SIGNS[kind] + text : [])),
    ]),
  );
}

const git = repository("main");
const BEFORE = {
  "a/b c.sh": "echo one\n",
  "colours.sh": "f() {\n\tone\n\ttwo\n\tthree\n\techo \x1b[1mkept\x1b[m\n\techo \x1b[31mold\x1b[m\n}\n",
  "dos.bat": "rem\r\none\r\n",
  "gone.txt": "Bye\n",
  "logo.png": "\0one",
  "old name.txt": "Moved\n",
  "run.sh": "run\n",
};
const AFTER = {
  "a/b c.sh": "echo one\r\n",
  "colours.sh": "f() {\n\tone\n\ttwo\n\tthree\n\techo \x1b[1mkept\x1b[m\n \t\x1b[32mnew\x1b[m  \n\x1b[m\n}\n\n",
  "dos.bat": "rem\r\ntwo\r\n",
  link: ["120000", "/etc/hosts"],
  "logo.png": "\0two",
  "neu/grüße.txt": "Moved\n",
  "new.sh": ["100755", "Grüße\n"],
  "run.sh": ["100755", "run\n"],
  "sj\u202e.txt": "",
};
git(`update-ref HEAD ${commit(git, AFTER, [commit(git, BEFORE)])}`);

const EXPECTED = {
  "a/b c.sh · line endings: LF → CRLF": ["-echo one", "+echo one‹U+000D›"],
  "colours.sh · hidden characters": [
    "-\techo ‹U+001B›[31mold‹U+001B›[m",
    "+ \t‹U+001B›[32mnew‹U+001B›[m  ",
    "+‹U+001B›[m",
    "+",
  ],
  "dos.bat · line endings: CRLF": ["-one", "+two"],
  "gone.txt · deleted": ["-Bye"],
  "link · added · symlink": ["+/etc/hosts"],
  "logo.png · binary": [],
  "neu/grüße.txt · renamed from old name.txt": [],
  "new.sh · added · executable": ["+Grüße"],
  "run.sh · mode 100644 → 100755, now executable": [],
  "sj‹U+202E›.txt · added · hidden characters": [],
};

const COMMANDS = [
  "diff HEAD^ HEAD",
  "diff -U0 HEAD^ HEAD",
  "diff --no-prefix HEAD^ HEAD",
  "diff --dst-prefix=new/ HEAD^ HEAD",
  "diff --src-prefix=before/ --dst-prefix=the/after/ HEAD^ HEAD",
  "diff --binary --full-index HEAD^ HEAD",
  "diff --ws-error-highlight=all HEAD^ HEAD",
  "diff --color-moved=zebra HEAD^ HEAD",
  "-c diff.mnemonicPrefix=true diff --cached HEAD^",
  "-c core.quotePath=false -c diff.suppressBlankEmpty=true diff HEAD^ HEAD",
  "-c core.whitespace=cr-at-eol -c color.diff.new=#00ff00 -c color.diff.context=dim diff HEAD^ HEAD",
  "show --stat --patch --decorate",
  "log -1 --oneline --patch",
  "format-patch -1 --stdout",
];

test.each(COMMANDS)("git %s reads as the same files, and with colours as the same text", async (command) => {
  const plain = await reviewFrom(git(command));
  expect(summaryOf(plain)).toEqual(EXPECTED);
  expect((await reviewFrom(git(`-c color.ui=always ${command}`))).version.text).toBe(plain.version.text);
});

test.each([
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["a BOM", (text) => `\ufeff${text}`],
  ["UTF-16 and CRLF", (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le")],
])("a patch that is saved with %s reads as the clean patch", async (_, save) => {
  for (const command of ["show", "show --color"]) {
    expect(summaryOf(await reviewFrom(save(git(command).toString())))).toEqual(EXPECTED);
  }
});

test("a word diff keeps its colours, since only they tell the old words from the new", async () => {
  const review = await reviewFrom(git("diff --color-words HEAD^ HEAD -- dos.bat"));
  expect(review.version.text).toContain("‹U+001B›[31mone‹U+001B›[m‹U+001B›[32mtwo");
  expect(noticeOn(review.subject, review.version)).toContain("hidden characters");
});

test("a submodule is a file, and its comment names it, however git is told to show it", async () => {
  const outer = repository("outer");
  const inner = repository("outer/lib");
  const first = commit(inner, { x: "1\n" });
  const second = commit(inner, { x: "2\n" }, [first]);
  const range = [first, second].map((hash) => commit(outer, { lib: ["160000", hash] })).join(" ");
  for (const format of ["short", "log", "log --color", "diff"]) {
    const review = await reviewFrom(outer(`diff --submodule=${format} ${range}`));
    const [file] = filesIn(review.version.parts);
    expect([file.path, ...remarksOn(file)]).toEqual(["lib", "submodule"]);
    expect(placeAt(review, { from: file.lastLine }).path).toBe("lib");
  }
});

test.each(["", " --color"])(
  "a merge's rows are removed or added, whichever parent they differ from%s",
  async (flag) => {
    const merging = repository(`merge${flag.trim()}`);
    const parents = ["M\nend\n", "S\nend\n"].map((x) => commit(merging, { x }));
    const merge = commit(merging, { x: ["100755", "M\nN\nend\n"] }, parents);
    const [file] = filesIn((await reviewFrom(merging(`show -c${flag} ${merge}`))).version.parts);
    expect(file.rows.filter(isCode).map(({ kind, text }) => `${kind} ${text}`)).toEqual([
      "removed S",
      "added M",
      "added N",
      "context end",
    ]);
    expect(remarksOn(file)[0]).toBe("mode 100644 → 100755, now executable");
  },
);
