import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { definitions } from "mdast-util-definitions";
import { visit } from "unist-util-visit";
import { isRemote, rasterType } from "../../shared/image.ts";
import { bodyOf, LIMITS, type Questionnaire } from "../../shared/question.ts";

/** The image addresses in the ask's markdown, found by the parser that the page uses. */
export async function namedImages({ questions, context }: Questionnaire): Promise<Set<string>> {
  const { fromMarkdown } = await import("mdast-util-from-markdown");
  const texts = questions.flatMap((question) => [
    bodyOf(question),
    question.context,
    ...question.options.flatMap((option) => [option.description, option.preview]),
  ]);
  const named = new Set<string>();
  for (const text of [context, ...texts]) {
    if (!text?.includes("![")) continue;
    const root = fromMarkdown(text, { extensions: [{ disable: { null: ["htmlFlow", "htmlText"] } }] });
    const definition = definitions(root);
    visit(root, (node) => {
      const image = node.type === "imageReference" ? definition(node.identifier) : node.type === "image" && node;
      if (image) named.add(image.url);
    });
  }
  return named;
}

function isSvg(bytes: Buffer): boolean {
  const head = bytes.subarray(0, 4096).toString();
  return /^\s*<svg[\s>]/.test(head.replace(/<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^>[]|\[.*?\])*>/gs, ""));
}

/** Markdown writes a space as `%20`, but a file may also have that in its name. */
function pathsOf(source: string, cwd: string): string[] {
  try {
    return /^file:/i.test(source)
      ? [fileURLToPath(source)]
      : [source, decodeURIComponent(source)].map((path) => resolve(cwd, path));
  } catch {
    return [resolve(cwd, source)];
  }
}

/** A local image as a data URL. Throws the reason, for the user to read, if it is anything else. */
export async function readPicture(source: string, cwd: string): Promise<string> {
  for (const path of pathsOf(source, cwd)) {
    if (isRemote(source) || (isRemote(path) && !path.startsWith(cwd))) throw new Error("not a local file");
    const stats = await stat(path).catch(() => undefined);
    if (!stats) continue;
    if (!stats.isFile()) throw new Error("not a file");
    if (stats.size > LIMITS.imageBytes) throw new Error("larger than 10 MB");
    const bytes = await readFile(path).catch(() => Promise.reject(new Error("cannot be read")));
    const type = rasterType(bytes) ?? (isSvg(bytes) ? "image/svg+xml" : undefined);
    if (!type) throw new Error("not a PNG, JPEG, GIF, WebP or SVG image");
    return `data:${type};base64,${bytes.toString("base64")}`;
  }
  throw new Error("file not found");
}
