import { fileURLToPath } from "node:url";
import type { Link, Server } from "../../server/server.ts";
import type { Page, PageListener } from "../../server/socket.ts";

/** The server and the pages on it. It is open while an ask waits, or while a page waits for the next one. */
export interface PageServer {
  /** Builds the server without listening. */
  prepare(): Promise<unknown>;
  /** Holds the server open for an ask. */
  enter(port: number): Promise<Link>;
  /** The ask is over. A connected page keeps the server for `linger` seconds. */
  leave(linger: number): void;
  pages(): Page[];
  /** The ids of all pages that have joined this server, in order. */
  visitors(): string[];
  close(): Promise<void>;
}

const PAGE_FOLDER = fileURLToPath(new URL("../../dist/page", import.meta.url));
/** Long enough for a reload. */
const EMPTY_MS = 5000;

export function createPageServer(listener: PageListener): PageServer {
  const pages = new Set<Page>();
  const visitors = new Set<string>();
  let server: Promise<Server> | undefined;
  let link: Promise<Link> | undefined;
  let closing: Promise<void> = Promise.resolve();
  let lingerTimer: NodeJS.Timeout | undefined;
  let emptyTimer: NodeJS.Timeout | undefined;

  function stopTimers(): void {
    clearTimeout(lingerTimer);
    clearTimeout(emptyTimer);
    lingerTimer = undefined;
  }

  function close(): Promise<void> {
    stopTimers();
    const [built, listening] = [server, link];
    server = undefined;
    link = undefined;
    pages.clear();
    visitors.clear();
    closing = Promise.allSettled([closing, listening])
      .then(async () => (await built)?.close())
      .catch(() => {});
    return closing;
  }

  async function build(): Promise<Server> {
    const { createServer } = await import("../../server/server.ts");
    return createServer(PAGE_FOLDER, {
      received: listener.received,
      joined(page) {
        clearTimeout(emptyTimer);
        pages.add(page);
        visitors.add(page.id);
        listener.joined(page);
      },
      left(page) {
        listener.left(page);
        if (pages.delete(page) && pages.size === 0 && lingerTimer) emptyTimer = setTimeout(close, EMPTY_MS).unref();
      },
    });
  }

  function prepare(): Promise<Server> {
    server ??= build();
    return server;
  }

  return {
    prepare,
    enter(port) {
      stopTimers();
      // After the last server has let go of a fixed port.
      link ??= Promise.all([prepare(), closing]).then(([built]) => built.listen(port));
      return link;
    },
    leave(linger) {
      if (pages.size === 0 || linger === 0) void close();
      else lingerTimer = setTimeout(close, linger * 1000).unref();
    },
    pages: () => [...pages],
    visitors: () => [...visitors],
    close,
  };
}
