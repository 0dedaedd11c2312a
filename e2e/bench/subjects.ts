import { join } from "node:path";
import { CURRENT_PI, ROOT } from "../../scripts/setup.mjs";
import { createHost, fixture, type Host, LINK } from "../support/host.ts";
import { KEY } from "../support/tui.ts";

/**
 * The terminal draws `asks` with the question, and `shown` once the whole ask is there. After the keys in `choose`,
 * only Enter is left to press.
 */
export const SUBJECTS = {
  floor: { path: fixture("bare"), tool: "ask_user", asks: /navigate/, shown: /navigate/, choose: KEY.down },
  ours: { path: ROOT, tool: "ask_user", asks: /Choice 2/, shown: new RegExp(LINK.source), choose: "2" },
  peer: {
    path: join(CURRENT_PI, "node_modules", "@juicesharp", "rpiv-ask-user-question"),
    tool: "ask_user_question",
    asks: /navigate/,
    shown: /navigate/,
    choose: KEY.down,
  },
};

export type Name = keyof typeof SUBJECTS;
export const NAMES = Object.keys(SUBJECTS) as Name[];

/** Arguments that all three take. */
export function questionnaire(questions = 1, options = 3, title = "Which database") {
  return {
    questions: Array.from({ length: questions }, (_, question) => ({
      question: `${title} ${question}?`,
      header: `Step ${question}`,
      options: Array.from({ length: options }, (_, option) => ({
        label: `Choice ${option}`,
        description: "A short line about it.",
      })),
    })),
  };
}

export async function withHost<T>(use: (host: Host) => Promise<T>): Promise<T> {
  const host = await createHost("current");
  try {
    return await use(host);
  } finally {
    await host.dispose();
  }
}

/** A clock that this process and the browser share. */
export const now = () => performance.timeOrigin + performance.now();

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Measures the subjects in turns, so that drift affects them equally. Returns medians, which a cold first round hardly
 * moves.
 */
export async function interleave<Key extends string>(
  rounds: number,
  keys: Key[],
  measure: (key: Key) => Promise<Record<string, number>>,
) {
  const samples = new Map(keys.map((key) => [key, [] as Record<string, number>[]]));
  for (let round = 0; round < rounds; round++) {
    for (const key of round % 2 ? keys : keys.toReversed()) samples.get(key).push(await measure(key));
  }
  const medians = (all) =>
    Object.fromEntries(Object.keys(all[0]).map((name) => [name, median(all.map((sample) => sample[name]))]));
  return Object.fromEntries([...samples].map(([key, all]) => [key, medians(all)])) as Record<
    Key,
    Record<string, number>
  >;
}
