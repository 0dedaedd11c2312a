import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { versionOf } from "../../shared/review/version.ts";
import { locateFile, openFile } from "./file.ts";

function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "ask-file-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

const read = async (file, cwd) => versionOf({ source: "file", name: file }, (await openFile(file, cwd)).text).text;
const show = (contents) => read("plan.md", folderWith({ "plan.md": contents }));

describe("the path", () => {
  test("is tried as written first, and then without its @", async () => {
    const cwd = folderWith({ "@types/plan.md": "scoped", "types/plan.md": "plain", "types/only.md": "only" });
    expect(await read("@types/plan.md", cwd)).toBe("scoped");
    expect(await read("@types/only.md", cwd)).toBe("only");
  });

  test("is tried with its Unicode spaces first, and then with plain spaces", async () => {
    const cwd = folderWith({ "9\u202fAM.md": "narrow", "9 AM.md": "plain" });
    expect(await read("9\u202fAM.md", cwd)).toBe("narrow");
    expect(await read("@9\u00a0AM.md", cwd)).toBe("plain");
  });

  test("may be a file URL", async () => {
    const url = pathToFileURL(join(folderWith({ "Zoë’s plan #1.md": "found" }), "Zoë’s plan #1.md")).href;
    expect(await read(url, tmpdir())).toBe("found");
    expect(await read(`@${url}`, tmpdir())).toBe("found");
  });

  test("may start at the home folder", () => {
    expect(locateFile("~/plans/a.md", tmpdir())).toBe(join(homedir(), "plans", "a.md"));
  });

  // Outside Windows, `c:` is an ordinary folder name, so a folder can stand in for the drive.
  test.skipIf(process.platform === "win32")("may name a Windows drive as a Unix shell does", async () => {
    const cwd = folderWith({ "c:/work/plan.md": "found" });
    await expect(read("/c/work/plan.md", cwd)).rejects.toThrow("does not exist");
    const { platform } = process;
    onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
    Object.defineProperty(process, "platform", { value: "win32" });
    for (const drive of ["/c", "/mnt/c", "/cygdrive/c"]) {
      expect(locateFile(`${drive}/work/plan.md`, cwd)).toBe(join(cwd, "c:/work/plan.md"));
    }
  });

  test.each([
    "https://example.invalid/plan.md",
    "//example.invalid/share/plan.md",
    "\\\\example.invalid\\share\\plan.md",
    "file://example.invalid/share/plan.md",
    "file:////example.invalid/share/plan.md",
  ])("%s is refused", async (file) => {
    await expect(read(file, tmpdir())).rejects.toThrow("is not a local path");
  });
});

test("a file that is too large is not sent to context, whose limit is no help", async () => {
  await expect(show("+line\n".repeat(500_000))).rejects.toThrow(/is over 1 MB\. Split it(?!.*context)/);
});

describe("the text", () => {
  const PROSE = "The plan is to move the data to the new table, and then to test that the rest is in order.\n";

  test.each(["é", "—", "語", "🎉"])("keeps a single %s at the end of a short or long UTF-8 file", async (last) => {
    for (const text of [PROSE + last, PROSE.repeat(10_000) + last]) expect((await show(text)) === text).toBe(true);
  });

  test.each([
    ["UTF-8 with a BOM", "\ufeff# Zoë’s plan\r\n"],
    ["UTF-16", Buffer.from("\ufeff# Zoë’s plan\r\n", "utf16le")],
    ["big-endian UTF-16", Buffer.from("\ufeff# Zoë’s plan\r\n", "utf16le").swap16()],
  ])("may be %s", async (_, contents) => {
    expect(await show(contents)).toBe("# Zoë’s plan");
  });

  test.each(["utf-16", "utf-16le", "windows-1252"])("is not decoded as the %s that it mentions", async (name) => {
    for (const end of ["a", "ab", "é", "éa"]) {
      for (const start of [`<meta charset="${name}">`, `<?xml version="1.0" encoding="${name}"?>`]) {
        expect(await show(`${start}\n${end}`)).toBe(`${start}\n${end}`);
      }
    }
  });

  test("shows a Latin-1 byte as a mark, and the UTF-8 around it as it is", async () => {
    const bytes = Buffer.concat([Buffer.from("+Café\n", "latin1"), Buffer.from("+Grüße 語 🎉\n")]);
    expect(await show(bytes)).toBe("+Caf‹U+FFFD›\n+Grüße 語 🎉");
  });

  test("shows the replacement character of a valid file as itself", async () => {
    expect(await show("Caf\ufffd")).toBe("Caf\ufffd");
    expect(await show(Buffer.from("\ufeffCaf\ufffd", "utf16le"))).toBe("Caf\ufffd");
  });

  test.each([
    ["an overlong form", "61e08080", `a${"‹U+FFFD›".repeat(3)}`],
    ["a surrogate in UTF-8", "edb3a9", "‹U+FFFD›".repeat(3)],
    ["a character that is cut off", "e8aac3a9", "‹U+FFFD›é"],
  ])("marks %s", async (_, hex, text) => {
    expect(await show(Buffer.from(hex, "hex"))).toBe(text);
  });

  test.each(["BMI calculator", "MZ notes", "ID3 tags", "GIF89a support", "%PDF-1.7 export"])(
    "may start with %s",
    async (text) => expect(await show(`${text}\n`)).toBe(text),
  );

  test("may hold a stray zero byte", async () => {
    expect(await show(`\0${PROSE}`)).toBe(`‹U+0000›${PROSE.trimEnd()}`);
  });

  test("keeps what stands inside an escape sequence", async () => {
    expect(await show("ok(2); \x1b]; wipe(); \x07// é\n")).toBe("ok(2); ‹U+001B›]; wipe(); ‹U+0007›// é");
  });

  test.each([
    ["a PNG", readFileSync(new URL("../../docs/images/page.png", import.meta.url)).subarray(0, 50_000)],
    ["an archive", gzipSync(PROSE)],
    ["zeros", Buffer.alloc(1000)],
    ["UTF-16 with no BOM", Buffer.from(PROSE, "utf16le")],
  ])("is refused for %s", async (_, contents) => {
    await expect(show(contents)).rejects.toThrow('file "plan.md" is binary');
  });
});
