// `npm run bench`. It reports each target as met or missed, and fails only if it cannot measure.
import { mkdirSync } from "node:fs";
import { cpus } from "node:os";
import { memory, requestSize, scale, startUp } from "./bench/cost.ts";
import { askAndAnswer, bytesLoaded, keyToPaint, openLink } from "./bench/latency.ts";
import { interleave, NAMES, SUBJECTS } from "./bench/subjects.ts";
import { measureWorst, WORST } from "./bench/worst-inputs.ts";
import { test } from "./support/test.ts";

const rows: string[] = [];
const number = (value?: number) =>
  value === undefined ? "" : value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 });

function report(measure: string, [ours, floor, peer]: number[], limit?: number) {
  const verdict = limit === undefined ? "" : ours <= limit ? "met" : "MISSED";
  rows.push(`| ${[measure, ...[ours, floor, peer, limit].map(number), verdict].join(" | ")} |`);
}
const column = (results, name: string) => ["ours", "floor", "peer"].map((subject) => results[subject]?.[name]);

test.describe.configure({ timeout: 900_000 });
test.beforeAll(() => mkdirSync(test.info().project.outputDir, { recursive: true }));
test.afterAll(() => {
  console.log(`\n${cpus().length} × ${cpus()[0].model}, ${process.platform}, Node ${process.versions.node}\n`);
  console.log(["| Measure | pi-ask-web | Floor | Peer | Limit | |", "|---|--:|--:|--:|--:|---|", ...rows].join("\n"));
});

test("request size", async () => {
  const bare = await requestSize([]);
  const added = await interleave(1, NAMES, async (name) => ({
    chars: (await requestSize([SUBJECTS[name].path])) - bare,
  }));
  report("Characters added to a request", column(added, "chars"), 2000);
});

test("start-up", async () => {
  const results = await interleave(15, NAMES, startUp);
  report("Start-up in the extension, ms", column(results, "own"), results.floor.own + 10);
  report("Start-up of all Pi, ms", column(results, "whole"));
});

test("asking and answering", async ({ browser }) => {
  const results = await interleave(7, NAMES, (name) => askAndAnswer(name, browser));
  const { floor, peer, ours } = results;
  report("End of call to first ask on screen, ms", column(results, "first"), Math.min(1.5 * floor.first, peer.first));
  report("↳ in Pi, before the tool is called", column(results, "beforeTool"));
  report("End of call to next ask in an open tab, ms", [ours.next, floor.next], floor.next + 50);
  report("Send to tool result, wizard, ms", column(results, "send"), floor.send + 20);
  report("↳ on to the model's next request", column(results, "sendToModel"));
  report("Send to tool result, page, ms", [ours.secondSend, floor.secondSend], floor.secondSend + 20);
  report("↳ on to the model's next request", [ours.secondSendToModel, floor.secondSendToModel]);
});

test("opening the link", async ({ browser }) => {
  const results = await interleave(11, ["floor", "ours"], (name) => openLink(name, browser));
  report("Link opened to first question, ms", column(results, "time"), 2 * results.floor.time);
  report("↳ until the document starts", column(results, "document"));
  report("↳ fetching and running the script", [results.ours.script]);
  report("↳ opening the socket, until the ask arrives", [results.ours.socket]);
  report("↳ fonts, layout and paint", column(results, "layout"));
  const { whole, asSent } = await bytesLoaded(browser);
  report("Bytes loaded without markdown", [whole], 90_000);
  report("↳ as sent", [asSent], 35_000);
});

test("key to paint", async ({ browser }) => {
  const sizes = { small: [1, 3], "200 × 50": [200, 50], "1 × 500": [1, 500] };
  const results = await interleave(2, Object.keys(sizes), (size) =>
    keyToPaint(sizes[size][0], sizes[size][1], browser),
  );
  for (const surface of ["terminal", "page"]) {
    const small = results.small[surface];
    for (const size of ["200 × 50", "1 × 500"])
      report(`Key to paint, ${surface}, ${size}, ms`, [results[size][surface], small], 2 * small);
  }
});

test("memory", async () => {
  const idle = await interleave(3, NAMES, (name) => memory(name, 0));
  report("Memory before the first ask, MB", column(idle, "before"), idle.floor.before + 5);
  report("The same as resident size, MB", column(idle, "rss"));
  report("Memory added by the first ask, MB", column(idle, "first"));
  const long = await interleave(1, NAMES, (name) => memory(name, 200));
  report("Growth over 200 more asks, MB", column(long, "growth"), long.floor.growth + 10);
});

test("ten times the questions", async () => {
  const { 20: few, 200: many } = await interleave(3, ["20", "200"], (questions) => scale(Number(questions)));
  report("Time to show 200 questions, against 20, ms", [many.time, few.time], 10 * few.time);
  report("Memory held by 200 questions, against 20, MB", [many.memory, few.memory], 10 * few.memory);
});

test("worst inputs", async ({ browser }) => {
  for (const name of Object.keys(WORST)) {
    for (const line of ["old", "current"] as const) {
      const [whole, tenth] = [await measureWorst(name, 1, line, browser), await measureWorst(name, 0.1, line, browser)];
      const row = (what: string, key: string, limit: number) =>
        report(`${name}, against a tenth: ${what}, ms`, [whole[key], tenth[key]], limit);
      row(`${line} Pi held`, "piHeld", 1000);
      row(`a key in ${line} Pi`, "piKey", 50);
      if (line === "old") continue;
      row("page held", "pageHeld", 1000);
      row("a key on the page", "pageKey", 50);
    }
  }
});
