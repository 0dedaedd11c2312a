// Reading a long document or a repository's changes in stock dialogs, a page at a time, and commenting on a line.
import type { Ask } from "../../../../shared/ask/ask.ts";
import { type DiffFile, filesIn } from "../../../../shared/review/diff.ts";
import { isViewed } from "../../../../shared/review/file-state.ts";
import { placeAt, placeOfFile } from "../../../../shared/review/pointing.ts";
import { describePlace } from "../../../../shared/review/report.ts";
import { createRepositoryView } from "../../../../shared/review/repository/view.ts";
import { type Review, reviewsOf } from "../../../../shared/review/review.ts";
import { newComment } from "../../../../shared/steps/commenting.ts";
import type { Controller } from "../../../../shared/steps/controller.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { count } from "../../../../shared/text/text.ts";
import type { Row } from "./kinds/view.ts";
import { describeFile, fileLines, type PageLine, pagesOf, textLines } from "./pages.ts";
import type { Prompts } from "./prompts.ts";
import { chooseFrom, writeIn } from "./threads.ts";

export interface Reading {
  /** Shows the document until the user leaves it. */
  read(review: Review): Promise<void>;
  /** Asks before an approval of changes that were neither shown here nor marked Viewed. True if it may be sent. */
  confirmApproval(): Promise<boolean>;
}

/** Where the user goes from a text: to the one after it, to the list of files, or back to the question. */
type Exit = "onward" | "files" | "back";

/** A client draws its own dialogs, so their height is not known. */
const CLIENT_PAGE_ROWS = 60;
const LEAST_PAGE_ROWS = 12;

export function createReading(ask: Ask, controller: Controller, prompts: Prompts): Reading {
  const changes = reviewsOf(ask.questionnaire).find(({ version }) => version.repository);
  const repository = changes && createRepositoryView(changes, ask.loadTexts);
  /** The lines of the files whose last page has been shown. Pages can only be reached in order. */
  const shownFiles = new Set<number>();

  const files = (): DiffFile[] => filesIn(repository?.review.version.parts);
  const isSeen = (file: DiffFile): boolean =>
    shownFiles.has(file.line) || (changes !== undefined && isViewed(controller.steps.viewed, changes, file));

  async function comment(review: Review, page: PageLine[], file: DiffFile | undefined): Promise<void> {
    const rows = page.flatMap(({ text, line }): Row<number>[] => (line ? [[excerpt(text, 70), line]] : []));
    const line = await chooseFrom(prompts, "Comment on…", file ? [["The whole file", 0], ...rows] : rows);
    if (line === undefined) return;
    const place = file && line === 0 ? placeOfFile(review, file) : placeAt(review, { from: line });
    await writeIn(newComment(place), `Comment on ${describePlace(place, review)}`, controller, prompts);
  }

  async function turnPages(review: Review, heading: string, lines: PageLine[], file?: DiffFile): Promise<Exit> {
    const pages = pagesOf(lines, Math.max(LEAST_PAGE_ROWS, Math.min(CLIENT_PAGE_ROWS, prompts.pageSize())));
    const hasNextFile = review.version.repository !== undefined && file !== files().at(-1);
    for (let at = 0; ; ) {
      const page = pages[at] ?? [];
      const isLast = at === pages.length - 1;
      if (isLast && file && !file.error) shownFiles.add(file.line);
      const rows: (Row<Exit | "next" | "previous" | "comment"> | false)[] = [
        !isLast && ["Next page", "next"],
        isLast && hasNextFile && ["Next file", "onward"],
        at > 0 && ["Previous page", "previous"],
        ["Comment…", "comment"],
        review.version.repository !== undefined && ["Files…", "files"],
        ["Back to the question", "back"],
      ];
      const place = pages.length > 1 ? ` (page ${at + 1}/${pages.length})` : "";
      const title = [heading + place, "", ...page.map(({ text }) => text)].join("\n").trimEnd();
      const choice =
        (await prompts.choose(
          title,
          rows.filter((row) => row !== false),
        )) ?? "back";
      if (choice === "next" || choice === "previous") at += choice === "next" ? 1 : -1;
      else if (choice === "comment") await comment(review, page, file);
      else if (choice !== "idle") return choice;
    }
  }

  /** Starts at the first file that the user has not seen. */
  async function readChanges({ version }: Review): Promise<void> {
    if (!repository) return;
    const isFirstVisit = shownFiles.size === 0 && version.text !== "";
    let exit = isFirstVisit ? await turnPages(repository.review, "Commit message", textLines(version)) : "onward";
    let next: number | undefined = Math.max(
      0,
      files().findIndex((file) => !isSeen(file)),
    );
    while (exit !== "back") {
      if (exit === "files") {
        const rows = files().map((file, at): Row<number> => [`${isSeen(file) ? "✓ " : ""}${describeFile(file)}`, at]);
        next = await chooseFrom(prompts, "Files", rows);
      }
      if (next === undefined) return;
      await repository.load(files().slice(next, next + 1));
      const file = files()[next];
      if (!file) return;
      const heading = `File ${next + 1}/${files().length}: ${describeFile(file)}`;
      exit = await turnPages(repository.review, heading, fileLines(file), file);
      next++;
    }
  }

  return {
    async read(review) {
      if (review.version.repository) await readChanges(review);
      else await turnPages(review, excerpt(review.subject.name, 100), textLines(review.version));
    },
    async confirmApproval() {
      const unseen = files().filter((file) => !isSeen(file)).length;
      if (!changes || unseen === 0) return true;
      const title = `Not sent yet. These dialogs have not shown ${unseen} of the ${count(files().length, "changed file")}.`;
      const choice = await chooseFrom(prompts, title, [
        ["Read the changes…", "read"],
        ["Send without reading them here", "send"],
      ]);
      if (choice === "read") await readChanges(changes);
      return choice === "send";
    },
  };
}
