import { readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { rasterType, sizedSvgTag, svgStart } from "../../../shared/ask/image.ts";
import type { Questionnaire } from "../../../shared/ask/question.ts";
import { LIMITS } from "../../../shared/limits.ts";
import { markdownTexts } from "../../../shared/markdown/texts.ts";
import { isRemote } from "../../../shared/text/remote.ts";
import { onDemand } from "../load.ts";

const SVG_HEAD_BYTES = 16_384;

const loadParser = onDemand(() => import("../../../shared/markdown/prepare.ts"));
const loadVisitor = onDemand(() => import("unist-util-visit"));

/** The image addresses in the ask's markdown and in `extraTexts`, exactly as the page finds them. */
export async function namedImages(
  questionnaire: Pick<Questionnaire, "questions" | "context">,
  extraTexts: readonly (string | undefined)[] = [],
): Promise<Set<string>> {
  const { prepareMarkdown } = await loadParser();
  const { visit } = await loadVisitor();
  const named = new Set<string>();
  for (const text of new Set([...markdownTexts(questionnaire), ...extraTexts])) {
    if (!text?.includes("![")) continue;
    // One text is bounded, but an ask can have thousands.
    await nextTurn();
    visit(prepareMarkdown(text), "image", (image) => void named.add(image.url));
  }
  return named;
}

function svgUrl(bytes: Buffer): string | undefined {
  // Latin-1 keeps one character a byte, whatever the file's encoding.
  const head = bytes.toString("latin1", 0, SVG_HEAD_BYTES).replace(/^\xef\xbb\xbf/, "   ");
  const start = svgStart(head);
  if (start < 0) return undefined;
  const end = Math.max(start, head.indexOf(">", start));
  const tag = Buffer.from(end > start ? sizedSvgTag(head.slice(start, end)) : "", "latin1");
  const sized = Buffer.concat([bytes.subarray(0, start), tag, bytes.subarray(end)]);
  return `data:image/svg+xml;base64,${sized.toString("base64")}`;
}

/** Markdown writes a space as `%20`, and a shell as `\ `, but a file may also have those in its name. */
function pathsOf(source: string, cwd: string): string[] {
  const locate = (path: string): string => (/^~[\\/]/.test(path) ? join(homedir(), path.slice(2)) : resolve(cwd, path));
  const spellings = [source, source.replaceAll("\\ ", " ")];
  try {
    return /^file:/i.test(source) ? [fileURLToPath(source)] : [...spellings, decodeURIComponent(source)].map(locate);
  } catch {
    return spellings.map(locate);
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
    const type = rasterType(bytes);
    const url = type ? `data:${type};base64,${bytes.toString("base64")}` : svgUrl(bytes);
    if (!url) throw new Error("not a PNG, JPEG, GIF, WebP or SVG image");
    return url;
  }
  throw new Error("file not found");
}
