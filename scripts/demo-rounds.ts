// How the demo's model revises a plan or its changes. It applies each suggestion, replies to the other comments but
// ignores the last of them, and makes some edits of its own.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Reply } from "../shared/review/schema.ts";

type Edit = [path: string, old: string, next: string];

const PLAN = "examples/plan.md";
const BACKFILL = "src/billing/backfill.ts";
const LEFT_OUT =
  "## Left out\n\n- Credit notes, which stay in `orders.extra`.\n" +
  "- The PDF renderer, which already takes an invoice and not an order.\n";

/** The model's own edits before the second round, and before the third. An edit whose text has gone is left out. */
const EDITS = {
  plan: [
    [
      [PLAN, "batches of 5,000", "batches of 1,000"],
      [PLAN, "Drop the old column the same evening.", "Keep the old column for a week, then drop it."],
      [PLAN, "without last night's backup.", "without a backup, so I take one first."],
      [PLAN, "| A report still reads the column | Medium     | Search the warehouse's query log        |\n", ""],
      [
        PLAN,
        "## Left out",
        "## Rolling back\n\nUntil step 5, switch the flag off. Reads return to the old column at once.\n\n## Left out",
      ],
    ],
    [
      [PLAN, `\n${LEFT_OUT}`, ""],
      [PLAN, "## Steps", `${LEFT_OUT}\n## Steps`],
      [PLAN, '.orderBy("number");', '.orderBy("issued_at");'],
    ],
  ],
  changes: [
    [
      [BACKFILL, "const BATCH = 5000;", "const BATCH = 1000;"],
      [BACKFILL, '"ignore" });\n', '"ignore" });\n    console.log("Copied invoices:", rows.length);\n'],
    ],
    [["migrations/0042_invoices.sql", "cents     integer     NOT NULL,", "cents     bigint      NOT NULL,"]],
  ],
} satisfies Record<string, Edit[][]>;

export type Reviewed = keyof typeof EDITS;

const REPLIES = [
  "A real model would answer you here. I am a script, so I can only show where a reply goes, with `code` in it.",
  "Still a script, but this thread stays until you resolve it. Only you can do that.",
];

interface SentComment {
  id: number;
  path: string;
  line: number;
  lastLine: number;
  replacement?: string;
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const COMMENT_LINE = new RegExp(
  String.raw`^Comment on (?:${QUOTED} \((.+?)\)|file .+?): ${QUOTED}(?: Replace with: (${QUOTED}))? \[#(\d+)\]$`,
  "gm",
);

function commentsIn(result: string): SentComment[] {
  return [...result.matchAll(COMMENT_LINE)].map(([, where = "", replacement, id]) => {
    const [, path = PLAN, line = 0, lastLine = line] = /^(?:lines? |(.+):)(\d+)(?:-(\d+))?$/.exec(where) ?? [];
    const suggestion = replacement && line ? { replacement: JSON.parse(replacement) } : {};
    return { id: Number(id), path, line: Number(line), lastLine: Number(lastLine), ...suggestion };
  });
}

function editFile(path: string, edit: (text: string) => string): void {
  if (existsSync(path)) writeFileSync(path, edit(readFileSync(path, "utf8")));
}

function applySuggestion(project: string, { path, line, lastLine, replacement }: SentComment): void {
  const lines = replacement ? [replacement] : [];
  editFile(join(project, path), (text) =>
    text
      .split("\n")
      .toSpliced(line - 1, lastLine - line + 1, ...lines)
      .join("\n"),
  );
}

/** Revises the project's files after the review that gave `result`. The first review is round 1. */
export function revise(project: string, reviewed: Reviewed, round: number, result: string): Reply[] {
  const comments = commentsIn(result);
  const suggestions = comments.filter(({ replacement }) => replacement !== undefined);
  // The last goes first, so that the lines of the others stay where they are.
  for (const suggestion of suggestions.toReversed()) applySuggestion(project, suggestion);
  for (const [path, old, next] of EDITS[reviewed][round - 1] ?? [])
    editFile(join(project, path), (text) => text.replace(old, next));

  const others = comments.filter((comment) => !suggestions.includes(comment));
  const answered = round === 1 && others.length > 1 ? others.slice(0, -1) : others;
  return [
    ...suggestions.map(({ id }) => ({ id, text: "I have applied your suggestion." })),
    ...answered.map(({ id }) => ({ id, text: REPLIES[round === 1 ? 0 : 1] ?? "" })),
  ];
}
