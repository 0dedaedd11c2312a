// The few W3C WebDriver commands that the tests use. Elements are named by XPath, since CSS cannot match text.
import { writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { until } from "./host.ts";

export const KEY = { enter: "\uE007", shift: "\uE008", alt: "\uE00A", up: "\uE013", down: "\uE015" };

export async function openSession(port: number, capabilities: object) {
  let base = `http://127.0.0.1:${port}/session`;
  const headers = { "content-type": "application/json" };
  async function command(path: string, body?: object, method = body ? "POST" : "GET") {
    // The first command starts the browser.
    const signal = AbortSignal.timeout(path ? 30_000 : 80_000);
    const response = await fetch(base + path, { method, headers, body: JSON.stringify(body), signal });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${method} ${path}: ${value.error}: ${value.message}`);
    return value;
  }
  const session = await command("", { capabilities: { alwaysMatch: capabilities } });
  base += `/${session.sessionId}`;

  const findAll = (xpath: string) => command("/elements", { using: "xpath", value: xpath });
  const find = (xpath: string) => until(async () => (await findAll(xpath))[0], xpath);
  const run = (script: (...args) => unknown, ...args: unknown[]) =>
    command("/execute/sync", { script: `return (${script})(...arguments)`, args });
  const keys = (actions: object[]) => command("/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  const down = (value: string) => ({ type: "keyDown", value });
  const up = (value: string) => ({ type: "keyUp", value });

  /** Waits until the element is what a click on its middle would hit, and gives its box. */
  async function sees(xpath: string) {
    const boxOf = (path: string) => {
      const element = document.evaluate(path, document, null, 9).singleNodeValue as Element;
      if (!element) return null;
      const shown = () => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2)) && { x, y, width, height };
      };
      if (!shown()) element.scrollIntoView({ block: "center", behavior: "instant" });
      return shown();
    };
    return until(() => run(boxOf, xpath), `to see ${xpath}`);
  }

  /** Presses the mouse at the first point, and lets go at the last. */
  function drag(...points: { x: number; y: number }[]) {
    const [first, ...rest] = points.map(({ x, y }) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y) }));
    const actions = [first, { type: "pointerDown", button: 0 }, ...rest, { type: "pointerUp", button: 0 }];
    return command("/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  }

  async function middleOf(xpath: string) {
    const { x, y, width, height } = await sees(xpath);
    return { x: x + width / 2, y: y + height / 2 };
  }

  /** Waits until the page takes keys. */
  const listening = () => find("//main[@data-listening='true']");

  return {
    find,
    run,
    sees,
    drag,
    middleOf,
    listening,
    click: async (xpath: string) => drag(await middleOf(xpath)),
    lacks: (xpath: string) => expect.poll(() => findAll(xpath), { message: `no ${xpath}` }).toEqual([]),
    type: (text: string) => keys([...text].flatMap((key) => [down(key), up(key)])),
    chord: (modifier: string, key: string) => keys([down(modifier), down(key), up(key), up(modifier)]),
    resize: (width: number, height: number) => command("/window/rect", { width, height }),
    async visit(url: string) {
      await command("/url", { url });
      await listening();
    },
    leave: () => command("/url", { url: "about:blank" }),
    async reload() {
      await command("/refresh", {});
      await listening();
    },
    async inFrame(xpath: string, act: () => Promise<unknown>) {
      await command("/frame", { id: await find(xpath) });
      await act();
      await command("/frame", { id: null });
    },
    screenshot: async (path: string) => writeFileSync(path, await command("/screenshot"), "base64"),
    close: () => command("", undefined, "DELETE"),
  };
}

export type Tab = Awaited<ReturnType<typeof openSession>>;
