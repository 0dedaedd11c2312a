import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { SANDBOX_PATH } from "./guard.ts";

type Read = () => Buffer | Promise<Buffer>;

export interface PageFile {
  type: string;
  plain: Read;
  /** By content encoding, best first. The build compresses, since a tunnel can be slow. */
  compressed: Map<string, Read>;
}

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
};

const COMPRESSED = { br: ".br", gzip: ".gz" };
const KEPT_BYTES = 200_000;

/** All responses share one copy, so that clients which never read theirs take no memory. */
function readOnce(read: () => Promise<Buffer>): Read {
  let body: Promise<Buffer> | undefined;
  return () => {
    body ??= read();
    return body;
  };
}

/** A small file is read at once, so that an update of the package cannot take it away. */
function reader(path: string): Read {
  if (statSync(path).size > KEPT_BYTES) return readOnce(() => readFile(path));
  const body = readFileSync(path);
  return () => body;
}

/** The largest file is built only in its gzipped form. */
function pageFile(path: string): PageFile {
  const variants = Object.entries(COMPRESSED).filter(([, ending]) => existsSync(path + ending));
  return {
    type: TYPES[extname(path)] ?? "application/octet-stream",
    plain: existsSync(path)
      ? reader(path)
      : readOnce(async () => promisify(gunzip)(await readFile(path + COMPRESSED.gzip))),
    compressed: new Map(variants.map(([encoding, ending]) => [encoding, reader(path + ending)])),
  };
}

/** The built page by URL path. Requests are looked up here, so none of them ever names a file on disk. */
export function readPage(folder: string): Map<string, PageFile> {
  const index = join(folder, "index.html");
  const sandbox = join(folder, "sandbox", "index.html");
  if (!existsSync(index)) throw new Error('the page is not built; run "npm install" in pi-ask-web');
  const files = new Map([["/", pageFile(index)]]);
  if (existsSync(sandbox)) files.set(SANDBOX_PATH, pageFile(sandbox));
  for (const name of new Set(readdirSync(join(folder, "assets")).map((file) => file.replace(/\.gz$/, "")))) {
    if (extname(name) in TYPES) files.set(`/assets/${name}`, pageFile(join(folder, "assets", name)));
  }
  return files;
}
