// The store on disk: a folder for each ask, which only the user can read.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Type } from "typebox";
import {
  ASK_ID,
  isUnderWay,
  SavedState,
  type Store,
  type StoredAsk,
  StoredDocuments,
  StoredQuestion,
  UncheckedList,
} from "./format.ts";
import { readJson, writeJson } from "./json.ts";
import { claim, ownerOf, release } from "./owner.ts";
import { createReviewFiles } from "./reviews/files.ts";
import { takeStoredNumbers } from "./reviews/numbers.ts";
import { storedTexts, type TextIndex, writeTexts } from "./texts.ts";
import { upgradeDocuments, upgradeState } from "./version-1.ts";

export interface FileStore extends Store {
  /** Makes this process the ask's owner. Returns the id of the process that already is, if there is one. */
  claim(id: string): number | undefined;
  release(id: string): void;
  /** The ids of all asks, newest first. */
  list(): string[];
  /** The ids of the asks that are open, or have a result under way. It may also name some that are gone. */
  listUnfinished(): string[];
}

const FILES = {
  state: "ask.json",
  questions: "questions.json",
  documents: "documents.json",
  texts: "texts.bin",
  textIndex: "texts.json",
};
const Questions = Type.Object({ questions: Type.Array(StoredQuestion) });
const StoredIndex = Type.Object({ index: Type.Unsafe<TextIndex>(UncheckedList) });
const StoredImage = Type.Object({ mimeType: Type.String(), data: Type.String() });

const imageFile = (id: string): string => `image-${createHash("sha256").update(id).digest("hex").slice(0, 16)}.json`;
const imageIds = ({ drafts }: SavedState): string[] => drafts.flatMap(({ images }) => images.map(({ id }) => id));

/** The store's folder, inside the folder `ask-web`. */
export const asksFolder = (privateFolder: string): string => join(privateFolder, "asks");

export function createFileStore(privateFolder: string): FileStore {
  const root = asksFolder(privateFolder);
  const reviews = createReviewFiles(privateFolder);
  /** It has an empty file for each of the few asks that must be listed however old they are. */
  const unfinished = join(privateFolder, "unfinished");

  function markUnfinished(id: string): void {
    if (existsSync(join(unfinished, id))) return;
    mkdirSync(unfinished, { recursive: true, mode: 0o700 });
    writeFileSync(join(unfinished, id), "", { mode: 0o600 });
  }

  const markFinished = (id: string): void => rmSync(join(unfinished, id), { force: true });

  function folderOf(id: string): string {
    if (!ASK_ID.test(id)) throw new Error("that is not the id of an ask");
    return join(root, id);
  }

  function makeFolder(id: string): string {
    mkdirSync(folderOf(id), { recursive: true, mode: 0o700 });
    return folderOf(id);
  }

  function read(id: string): StoredAsk | undefined {
    const path = (name: string): string => join(root, id, name);
    if (!ASK_ID.test(id) || !existsSync(path(FILES.state))) return undefined;
    const ownDocuments = (): StoredDocuments => readJson(path(FILES.documents), StoredDocuments, upgradeDocuments);
    const state = readJson(path(FILES.state), SavedState, (old) => upgradeState(old, ownDocuments));
    const { questions } = readJson(path(FILES.questions), Questions);
    if (state.id !== id || state.drafts.length !== questions.length) throw new Error(`${path(FILES.state)} is damaged`);
    return {
      state,
      questions,
      documents: () => reviews.withRounds(state, ownDocuments()),
      images: () => new Map(imageIds(state).map((image) => [image, readJson(path(imageFile(image)), StoredImage)])),
      texts: existsSync(path(FILES.textIndex))
        ? storedTexts(path(FILES.texts), () => readJson(path(FILES.textIndex), StoredIndex).index)
        : undefined,
    };
  }

  function write({ state, questions, documents, images, texts }: StoredAsk): void {
    const folder = makeFolder(state.id);
    const present = readdirSync(folder);
    const add = (name: string, content: () => object | undefined): void => {
      if (!present.includes(name)) writeJson(join(folder, name), content() ?? {});
    };
    add(FILES.questions, () => ({ questions }));
    add(FILES.documents, () => reviews.addRounds(state, documents()));
    if (texts) add(FILES.textIndex, () => ({ index: writeTexts(join(folder, FILES.texts), texts) }));
    for (const id of imageIds(state)) add(imageFile(id), () => images().get(id));
    const isUnfinished = !state.ended || isUnderWay(state);
    if (isUnfinished) markUnfinished(state.id);
    // Written after the files that it names, so that a kill leaves either the old state or the new one complete.
    writeJson(join(folder, FILES.state), state);
    if (!isUnfinished) markFinished(state.id);
    const used = imageIds(state).map(imageFile);
    for (const name of present) if (name.startsWith("image-") && !used.includes(name)) rmSync(join(folder, name));
  }

  function remove(id: string): void {
    const folder = folderOf(id);
    if (!existsSync(folder)) return;
    let state: SavedState | undefined;
    try {
      state = read(id)?.state;
    } catch {
      // A damaged ask does not say which reviews it has a round in, so all are searched.
    }
    rmSync(folder, { recursive: true, force: true });
    markFinished(id);
    reviews.removeRounds(id, state && Object.values(state.reviews ?? {}));
  }

  return {
    read,
    write,
    remove,
    takeNumbers: (state, count) => takeStoredNumbers(privateFolder, state, count),
    listUnfinished: () => (existsSync(unfinished) ? readdirSync(unfinished) : []),
    isOwned: (id) => ownerOf(folderOf(id)) !== undefined,
    claim: (id) => claim(makeFolder(id)),
    release: (id) => release(folderOf(id)),
    list: () =>
      (existsSync(root) ? readdirSync(root) : [])
        .filter((name) => ASK_ID.test(name))
        .sort()
        .reverse(),
  };
}
