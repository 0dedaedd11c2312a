/** The raster formats that models take, told by their first bytes and never by a file's name. */
export function rasterType(bytes: Uint8Array): string | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, 12));
  if (head.startsWith("\x89PNG\r\n\x1a\n")) return "image/png";
  if (head.startsWith("\xff\xd8\xff")) return "image/jpeg";
  if (/^GIF8[79]a/.test(head)) return "image/gif";
  return head.startsWith("RIFF") && head.slice(8) === "WEBP" ? "image/webp" : undefined;
}

/** What may stand before an SVG's root element, by how it starts and ends. */
const PROLOGUE = [
  ["<?", "?>"],
  ["<!--", "-->"],
  ["<!DOCTYPE", ">"],
] as const;

/** Where the root element of an SVG file starts, or -1 if it is no SVG. Linear in `head`. */
export function svgStart(head: string): number {
  for (let at = head.search(/\S/); at >= 0 && head[at] === "<"; ) {
    if (/^<svg[\s>]/.test(head.slice(at, at + 5))) return at;
    const [start, ending] = PROLOGUE.find(([opening]) => head.startsWith(opening, at)) ?? [];
    if (!ending) break;
    let end = head.indexOf(ending, at);
    if (start === "<!DOCTYPE" && head.slice(at, end).includes("[")) {
      const subsetEnd = head.indexOf("]", at);
      end = subsetEnd < 0 ? -1 : head.indexOf(">", subsetEnd);
    }
    if (end < 0) break;
    at = end + ending.length;
    while (/\s/.test(head.charAt(at))) at++;
  }
  return -1;
}

/** An `<svg …>` tag with a size from its `viewBox` if it has none, since an `img` would give it no room. */
export function sizedSvgTag(tag: string): string {
  const box = /\sviewBox ?= ?["']([^"']{1,100})/.exec(tag)?.[1] ?? "0 0 300 150";
  const [, , width = 0, height = 0] = box
    .trim()
    .split(/[\s,]+/)
    .map(Number);
  if (/\s(?:width|height) ?= ?["'][\d.]{1,20}[a-z]{0,3}["']/.test(tag) || !(width > 0 && height > 0)) return tag;
  const rest = tag.slice("<svg".length).replace(/\s(?:width|height) ?= ?["'][^"']{0,40}["']/g, "");
  return `<svg width="${width}" height="${height}"${rest}`;
}
