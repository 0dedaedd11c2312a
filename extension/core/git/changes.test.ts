// What `changes` shows of real repositories. Every read also checks that nothing under `.git` was touched.
import { chmodSync, mkdirSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { loadText } from "../../../server/store/texts.ts";
import { readChanges, readIfChanged } from "./changes.ts";
import { gitFiles, repositoryAt, scratchFolder, scratchRepository } from "./testing.ts";

const isPosix = process.platform !== "win32";
const PNG = Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), Buffer.alloc(40)]);

/** Each file as `path (remarks): old → new`. */
async function shown(repository, changes = "uncommitted", cwd = repository.root) {
  const before = gitFiles(repository);
  const { repository: found, texts } = await readChanges(changes, cwd);
  expect(gitFiles(repository)).toEqual(before);
  const files = found.files.map(({ path, oldPath, old, next, status, unshown }) => {
    const name = `${oldPath ? `${oldPath} → ` : ""}${path}${status ? ` (${status})` : ""}`;
    const textOf = (side) => (side ? JSON.stringify(loadText(texts, side.id).text) : "none");
    return `${name}: ${unshown ?? `${textOf(old)} → ${textOf(next)}`}`;
  });
  return { ...found, entries: found.files, files };
}

describe("uncommitted", () => {
  test("has staged, unstaged and untracked files, and no ignored file, also from a subfolder", async () => {
    const repository = scratchRepository();
    const head = repository.commit({ a: "1", b: "1", gone: "0", "sub/same": "1", ".gitignore": "*.log" });
    repository.write({ a: "2", b: "3", gone: null, "sub/new": "4", "x.log": "5" });
    repository.git("add", "a");
    const { files, summary, notes } = await shown(repository, "uncommitted", join(repository.root, "sub"));
    expect(files).toEqual([
      'a (staged): "1" → "2"',
      'b: "1" → "3"',
      'gone: "0" → none',
      'sub/new (untracked): none → "4"',
    ]);
    expect(summary).toBe(`4 files, uncommitted changes on ${head.slice(0, 7)}`);
    expect(notes).toEqual([]);
  });

  test("lists a staged text that neither HEAD nor the working file has", async () => {
    const repository = scratchRepository();
    repository.commit({ both: "1", hidden: "1", uncached: "kept" });
    repository.write({ both: "2", hidden: "secret", brief: "secret too" });
    repository.git("add", "-A");
    repository.git("rm", "--cached", "uncached");
    repository.write({ both: "3", hidden: "1", brief: null });
    const { files, notes } = await shown(repository);
    expect(files).toEqual([
      'both (not as staged): "1" → "3"',
      'both (as staged): "1" → "2"',
      'brief (as staged): none → "secret too"',
      'hidden (as staged): "1" → "secret"',
      'uncached (as staged): "kept" → none',
    ]);
    expect(notes[0]).toContain("differs from the working file in both, brief, hidden, uncached");
  });

  test("shows a staged rename as a rename, if the file was edited afterwards", async () => {
    const repository = scratchRepository();
    repository.commit({ old: "one\ntwo\n" });
    repository.git("mv", "old", "new");
    repository.write({ new: "one\ntwo\n3\n" });
    const { entries } = await shown(repository);
    expect(entries).toMatchObject([
      { oldPath: "old", added: 1 },
      { oldPath: "old", added: 0, isStagedText: true },
    ]);
  });

  test("finds a rename that was never staged, and a file that became a folder", async () => {
    const repository = scratchRepository();
    repository.commit({ old: "the same words\n", thing: "file", "folder/inner": "inner" });
    repository.write({ old: null, new: "the same words\n", thing: null, folder: null });
    repository.write({ "thing/part": "part", folder: "flat" });
    expect((await shown(repository)).files).toEqual([
      'folder (untracked): none → "flat"',
      'folder/inner: "inner" → none',
      'old → new (untracked): "the same words\\n" → "the same words\\n"',
      'thing: "file" → none',
      'thing/part (untracked): none → "part"',
    ]);
  });

  test.each([[[]], [["--object-format=sha256"]]])("works before the first commit, with %j", async (options) => {
    const repository = scratchRepository(...options);
    repository.write({ a: "1" });
    const { files, summary } = await shown(repository);
    expect(files).toEqual(['a (untracked): none → "1"']);
    expect(summary).toBe("1 file, uncommitted changes before the first commit");
  });

  test("reads a linked worktree's own files and index", async () => {
    const repository = scratchRepository();
    repository.commit({ a: "1" });
    const linked = repositoryAt(join(scratchFolder(), "linked"));
    repository.git("worktree", "add", "-b", "other", linked.root);
    repository.write({ a: "main" });
    linked.write({ a: "linked" });
    linked.git("add", "a");
    expect((await shown(linked)).files).toEqual(['a (staged): "1" → "linked"']);
  });

  test("shows the markers of a merge in progress, which `staged` leaves out", async () => {
    const repository = scratchRepository();
    repository.commit({ a: "1\n" });
    repository.git("switch", "-c", "other");
    repository.commit({ a: "theirs\n", b: "clean" });
    repository.git("switch", "main");
    repository.commit({ a: "ours\n" });
    expect(() => repository.git("merge", "other")).toThrow();
    expect((await shown(repository)).files).toEqual([
      expect.stringMatching(/^a \(conflict\): "ours\\n" → "<<<<<<< HEAD\\nours\\n=======\\ntheirs/),
      'b (staged): none → "clean"',
    ]);
    const { files, notes } = await shown(repository, "staged");
    expect(files).toEqual(['b: none → "clean"']);
    expect(notes).toEqual(["Left out: 1 other changed file, 1 with a conflict."]);
  });

  function withSubmodules() {
    const library = scratchRepository();
    library.commit({ a: "1" });
    const repository = scratchRepository();
    for (const name of ["moved", "dirty"])
      repository.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, name);
    repository.commit({});
    repository.git("config", "diff.ignoreSubmodules", "all");
    const commit = repositoryAt(join(repository.root, "moved")).commit({ a: "2" });
    return { repository, commit };
  }

  test("shows the files that differ inside a submodule, and names a repository that git does not track", async () => {
    const { repository, commit } = withSubmodules();
    repository.write({ "dirty/a": "3", "moved/b": "5", "nested/a": "4" });
    repository.git("init", "nested");
    const before = gitFiles(repository);
    const { files, entries, notes } = await shown(repository);
    expect(files).toEqual([
      'dirty/a: "1" → "3"',
      "moved: submodule",
      'moved/a: "1" → "2"',
      'moved/b (untracked): none → "5"',
    ]);
    expect(entries[1].next.id).toBe(commit);
    expect(notes).toEqual(["Changes inside another repository are not shown: nested."]);
    expect(gitFiles(repository)).toEqual(before);
  });

  test("shows only a submodule's commits for the index or a commit, and says so if it is not checked out", async () => {
    const { repository } = withSubmodules();
    repository.write({ "dirty/a": "3", "moved/a": "4" });
    repository.git("add", "moved");
    expect((await shown(repository, "staged")).files).toEqual(["moved: submodule", 'moved/a: "1" → "2"']);
    repository.commit({});
    expect((await shown(repository, "HEAD")).files).toEqual(["moved: submodule", 'moved/a: "1" → "2"']);
    repository.git("submodule", "deinit", "--force", "moved");
    expect(await shown(repository, "HEAD")).toMatchObject({
      files: ["moved: submodule"],
      notes: ["Changes inside moved are not shown, since it is not checked out."],
    });
  });

  test.runIf(isPosix)("shows a symlink's target and never the file behind it, and a new executable bit", async () => {
    const repository = scratchRepository();
    repository.commit({ "run.sh": "go", "folder/a": "1" });
    const outside = scratchFolder();
    writeFileSync(join(outside, "a"), "private");
    repository.write({ folder: null });
    symlinkSync(outside, join(repository.root, "folder"));
    chmodSync(join(repository.root, "run.sh"), 0o755);
    const { files, entries } = await shown(repository);
    expect(files).toEqual([`folder (untracked): none → "${outside}"`, 'folder/a: "1" → none', 'run.sh: "go" → "go"']);
    expect(entries.map(({ next }) => next?.mode)).toEqual(["120000", undefined, "100755"]);
  });

  test.runIf(process.platform === "linux")("tells odd names apart", async () => {
    const repository = scratchRepository();
    repository.write({ "-rf": "1", ":(glob)*": "2", "a\nb": "3", "a\tb": "4", "r\u202el": "5", "日本 語": "6" });
    for (const byte of [0xe8, 0xe9]) writeFileSync(Buffer.from([...Buffer.from(`${repository.root}/z`), byte]), "7");
    expect((await shown(repository)).entries.map(({ path }) => path)).toEqual([
      ...["-rf", ":(glob)*", "a‹U+0009›b", "a‹U+000A›b", "r‹U+202E›l"],
      ...["z\\350", "z\\351", "日本 語"],
    ]);
  });

  test("lists a huge file without reading it, and notices when it changes", async () => {
    const repository = scratchRepository();
    repository.commit({ grown: "1" });
    repository.write({ "dump.sql": "", small: "2" });
    for (const name of ["dump.sql", "grown"]) truncateSync(join(repository.root, name), 1024 ** 3);
    const first = await shown(repository);
    expect(first.files).toEqual(["dump.sql (untracked): large", "grown: large", 'small (untracked): none → "2"']);
    expect(first.entries[1].old.size).toBe(1);
    expect((await shown(repository)).entries).toEqual(first.entries);
    truncateSync(join(repository.root, "dump.sql"), 1024 ** 3 + 1);
    expect((await shown(repository)).entries[0].next.id).not.toBe(first.entries[0].next.id);
  });

  test("tells text from binary by its bytes, whatever the attributes say", async () => {
    const repository = scratchRepository();
    repository.commit({ ".gitattributes": "*.js -diff" });
    const wide = Buffer.from("\ufeffGrüße", "utf16le");
    repository.write({ "a.js": "wipe();", "b.png": PNG, "c.bin": Buffer.alloc(50), "d.txt": wide });
    expect((await shown(repository)).files).toEqual([
      'a.js (untracked): none → "wipe();"',
      "b.png (untracked): image",
      "c.bin (untracked): binary",
      'd.txt (untracked): none → "Grüße"',
    ]);
  });

  test("converts line endings as a commit would, and leaves those that were committed with CRLF", async () => {
    const repository = scratchRepository();
    repository.commit({ lf: "a\nb\n", crlf: "a\r\nb\r\n" });
    repository.git("config", "core.autocrlf", "true");
    repository.git("config", "core.safecrlf", "true");
    repository.write({ lf: "a\r\nc\n", crlf: "a\r\nc\r\n" });
    expect((await shown(repository)).files).toEqual([
      'crlf: "a\\r\\nb\\r\\n" → "a\\r\\nc\\r\\n"',
      'lf: "a\\nb\\n" → "a\\nc\\n"',
    ]);
  });

  test.runIf(isPosix)("runs clean filters, and no hook", async () => {
    const repository = scratchRepository();
    repository.commit({ ".gitattributes": "*.up filter=upper" });
    repository.git("config", "filter.upper.clean", "tr a-z A-Z");
    repository.write({ "a.up": "quiet", ".git/hooks/post-index-change": "#!/bin/sh\ntouch .git/hook-ran\n" });
    chmodSync(join(repository.root, ".git/hooks/post-index-change"), 0o755);
    expect((await shown(repository)).files).toEqual(['a.up (untracked): none → "QUIET"']);
  });

  test("takes no file outside a sparse checkout for deleted", async () => {
    const repository = scratchRepository();
    repository.commit({ "in/a": "1", "out/b": "1" });
    repository.git("sparse-checkout", "set", "--cone", "--sparse-index", "in");
    repository.write({ "in/a": "2" });
    // Whenever git expands a sparse index, it updates the times of the trees that it reads.
    const { repository: found } = await readChanges("uncommitted", repository.root);
    expect(found.files.map(({ path }) => path)).toEqual(["in/a"]);
  });
});

test("`staged` shows the index, and counts what it leaves out", async () => {
  const repository = scratchRepository();
  repository.commit({ a: "1", b: "1" });
  repository.write({ a: "2" });
  repository.git("add", "a");
  repository.write({ a: "3", b: "2", announced: "x", untracked: "y" });
  repository.git("add", "-N", "announced");
  const { files, notes } = await shown(repository, "staged");
  expect(files).toEqual(['a (changed since it was staged): "1" → "2"']);
  expect(notes).toEqual(["Left out: 3 other changed files."]);
});

describe("commits", () => {
  function forked() {
    const repository = scratchRepository();
    const base = repository.commit({ a: "1" }, "Start");
    repository.git("switch", "-c", "feature");
    repository.commit({ b: "2" }, "Add b\n\nBecause.");
    repository.git("switch", "main");
    repository.commit({ a: "moved on" });
    repository.git("switch", "feature");
    return { repository, base };
  }

  test("`branch` goes from the merge base to the working tree", async () => {
    const { repository, base } = forked();
    repository.write({ a: "3", c: "4" });
    const { files, summary, message } = await shown(repository, "branch");
    expect(files).toEqual(['a (uncommitted): "1" → "3"', 'b: none → "2"', 'c (untracked): none → "4"']);
    expect(summary).toBe(`3 files, changes since main at ${base.slice(0, 7)}`);
    expect(message).toMatch(/^[\da-f]{7} Add b$/);
  });

  test("`branch` takes the remote's default branch, and on that branch shows what is not pushed", async () => {
    const origin = scratchRepository();
    origin.commit({ a: "1" });
    origin.git("branch", "-m", "stable");
    const clone = repositoryAt(join(scratchFolder(), "clone"));
    origin.git("clone", origin.root, clone.root);
    clone.commit({ unpushed: "2" });
    expect((await shown(clone, "branch")).files).toEqual(['unpushed: none → "2"']);
    clone.git("switch", "-c", "feature");
    clone.commit({ own: "3" });
    expect((await shown(clone, "branch")).files).toEqual(['own: none → "3"']);
  });

  test.each([
    ["HEAD", ['b: none → "2"']],
    ["HEAD^!", ['b: none → "2"']],
    ["HEAD~1", ['a: none → "1"']],
    ["main..feature", ['a: "moved on" → "1"', 'b: none → "2"']],
    ["main...feature", ['b: none → "2"']],
    ["main...", ['b: none → "2"']],
  ])("%s is read as git reads it", async (changes, expected) => {
    expect((await shown(forked().repository, changes)).files).toEqual(expected);
  });

  test("a commit has its message, also through a tag", async () => {
    const { repository } = forked();
    repository.git("tag", "-m", "Tag", "v1");
    expect((await shown(repository, "v1")).message).toBe("Add b\n\nBecause.");
  });

  test.each(["nope", "--output=stolen", "-p", "a", "HEAD:a", "HEAD^{tree}", "^HEAD", "main feature", "main..nope"])(
    "%s is no revision",
    async (changes) => {
      const { repository } = forked();
      await expect(readChanges(changes, repository.root)).rejects.toThrow(`"${changes}" is no revision`);
      expect(repository.git("status", "--short")).toBe("");
    },
  );
});

describe("an error names its cause:", () => {
  test("no repository", async () => {
    const folder = scratchFolder();
    vi.stubEnv("GIT_CEILING_DIRECTORIES", join(folder, ".."));
    await expect(readChanges("uncommitted", folder)).rejects.toThrow("is not in a git repository");
  });

  test("no git", async () => {
    vi.stubEnv("PATH", scratchFolder());
    await expect(readChanges("uncommitted", ".")).rejects.toThrow("git is not installed");
  });

  test("no changes", async () => {
    const repository = scratchRepository();
    repository.commit({ a: "1" });
    await expect(readChanges("uncommitted", repository.root)).rejects.toThrow(/^no file differs \(uncommitted/);
    repository.write({ a: "2" });
    await expect(readChanges("staged", repository.root)).rejects.toThrow("Left out: 1 other changed file");
  });

  test("too many files, or too many bytes", async () => {
    const repository = scratchRepository();
    mkdirSync(join(repository.root, "many"));
    for (let at = 0; at <= 5000; at++) writeFileSync(join(repository.root, "many", String(at)), "");
    await expect(readChanges("uncommitted", repository.root)).rejects.toThrow("5001 files differ");
    repository.write({ many: null });
    for (let at = 0; at < 13; at++) repository.write({ [at]: Buffer.alloc(4 * 1024 * 1024) });
    await expect(readChanges("uncommitted", repository.root)).rejects.toThrow("over 50 MB");
  });
});

test("a second look gives nothing while the changes are the same, and sees an edit of the same size or a staging", async () => {
  const repository = scratchRepository();
  repository.commit({ a: "1" });
  repository.write({ a: "2" });
  const { digest } = await readChanges("uncommitted", repository.root);
  const lookAgain = () => readIfChanged("uncommitted", repository.root, digest);
  expect(await lookAgain()).toBeUndefined();

  repository.write({ a: "3" });
  expect([...(await lookAgain()).texts.values()].map(String)).toEqual(["1", "3"]);
  repository.write({ a: "2" });
  expect(await lookAgain()).toBeUndefined();
  repository.git("add", "a");
  expect((await lookAgain()).repository.files[0].status).toBe("staged");
});
