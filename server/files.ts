import { existsSync, readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";

export interface PageFile {
  type: string;
  body: Buffer;
  /** By content encoding, best first. The build compresses, since a tunnel can be slow. */
  compressed: Map<string, Buffer>;
}

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
};

const COMPRESSED = { br: ".br", gzip: ".gz" };

/** The built page by URL path. Requests are looked up here, so none of them ever names a file on disk. */
export function readPage(folder: string): Map<string, PageFile> {
  if (!existsSync(join(folder, "index.html")))
    throw new Error('the page is not built; run "npm install" in pi-ask-web');
  const read = (...path: string[]): PageFile => {
    const file = join(folder, ...path);
    const variants = Object.entries(COMPRESSED).filter(([, ending]) => existsSync(file + ending));
    const compressed = new Map(variants.map(([encoding, ending]) => [encoding, readFileSync(file + ending)]));
    return { type: TYPES[extname(file)] ?? "application/octet-stream", body: readFileSync(file), compressed };
  };
  const files = new Map([["/", read("index.html")]]);
  for (const name of readdirSync(join(folder, "assets"))) {
    if (extname(name) in TYPES) files.set(`/assets/${name}`, read("assets", name));
  }
  return files;
}
