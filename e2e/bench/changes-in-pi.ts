// How long Pi's thread is held while the wizard opens, searches, expands and switches in 5,000 changed files.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { ROOT } from "../../scripts/setup.mjs";
import { call, createHost } from "../support/host.ts";
import { createRepository } from "../support/repository.ts";
import { KEY, startTui } from "../support/tui.ts";
import { SETTLE_MS } from "./timing.ts";
import { watcher } from "./worst-inputs.ts";

const FILES = 5000;
const ASK = { questions: [{ question: "Commit this?", options: ["Approve", "Revise"] }], changes: "uncommitted" };

function sourceOf(file: number, value: string): string {
  const line = (at: number) => `export const value${file}x${at} = ${at % 40 === 30 ? value : at};\n`;
  return Array.from({ length: 120 }, (_, at) => line(at)).join("");
}

/** The longest hold in each of two rounds, from the end of the model's call on. */
export async function changesInPi(line: "old" | "current") {
  const host = await createHost(line);
  try {
    const { git, write } = createRepository(host);
    const writeAll = (value: string) => {
      for (let file = 0; file < FILES - 1; file++) write(`src/file${file}.ts`, sourceOf(file, value));
    };
    mkdirSync(join(host.cwd, "src"));
    writeAll("before");
    git("add", "src");
    git("commit", "--quiet", "-m", "Add sources");
    writeAll("after");

    const extension = join(host.folder, "watcher.ts");
    const log = join(host.folder, "held.txt");
    writeFileSync(extension, watcher(log));
    host.turns.push(call(ASK), call(ASK));
    const tui = startTui(host, { extensions: [extension, ROOT], probe: false, args: ["Review."] });
    async function press(keys: string, effect: string | RegExp) {
      await pause(SETTLE_MS);
      tui.type(keys);
      await tui.sees(effect);
    }

    await tui.sees(/retry\(3\)[\s\S]*enter answer/);
    await press(`/value4321x30 ${KEY.enter}`, "match 1 of 2 ");
    await press(KEY.esc, /\d% ─/);
    await press("E", "value4321x34");
    await press(`${KEY.alt("c")}Why?${KEY.enter}`, "↳ Why?");
    await press(KEY.enter, "○ Revise");
    const first = Number(readFileSync(log, "utf8"));

    host.turns[0].wait = host.result().then(() => write("src/file7.ts", sourceOf(7, "again")));
    await press(`2${KEY.enter}`, /since your last review[\s\S]*enter answer/);
    await press("t", "╭ #1");
    await press("a", "· since your review");
    await press("a", `of ${FILES} ·`);
    return { first, second: Number(readFileSync(log, "utf8")) };
  } finally {
    await host.dispose();
  }
}
