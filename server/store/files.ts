// The store on disk: a folder for each ask, which only the user can read.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Static, type TSchema, Type } from "typebox";
import { Value } from "typebox/value";
import {
  ASK_ID,
  isUnderWay,
  SavedState,
  type Store,
  type StoredAsk,
  StoredDocuments,
  StoredQuestion,
  VERSION,
} from "./format.ts";
import { claim, ownerOf, release } from "./owner.ts";
import { storedTexts, type TextIndex, writeTexts } from "./texts.ts";
import { upgradeDocuments, upgradeState } from "./version-1.ts";

export interface FileStore extends Store {
  /** Makes this process the ask's owner. Returns the id of the process that already is, if there is one. */
  claim(id: string): number | undefined;
  release(id: string): void;
  /** The ids of all asks, newest first. */
  list(): string[];
  /** Whether the ask is open, or has a result under way. It reads no file. */
  isUnfinished(id: string): boolean;
}

export class LaterVersionError extends Error {}

const FILES = {
  state: "ask.json",
  questions: "questions.json",
  documents: "documents.json",
  texts: "texts.bin",
  textIndex: "texts.json",
};
/** An empty file, which marks the few asks that must be listed however old they are. */
const UNFINISHED = "unfinished";
const Questions = Type.Object({ questions: Type.Array(StoredQuestion) });
const StoredIndex = Type.Object({ index: Type.Unsafe<TextIndex>(Type.Array(Type.Unknown())) });
const StoredImage = Type.Object({ mimeType: Type.String(), data: Type.String() });

const imageFile = (id: string): string => `image-${createHash("sha256").update(id).digest("hex").slice(0, 16)}.json`;
const imageIds = ({ drafts }: SavedState): string[] => drafts.flatMap(({ images }) => images.map(({ id }) => id));

/** `upgrade` turns the contents of version 1 into today's, where they differ. */
function readJson<Schema extends TSchema>(
  path: string,
  schema: Schema,
  upgrade = (old: unknown): unknown => old,
): Static<Schema> {
  const text = readFileSync(path, "utf8");
  let value: { version?: unknown } | undefined;
  try {
    value = JSON.parse(text);
  } catch {
    // The parser's message would quote the user's text.
  }
  const { version, ...stored } = value ?? {};
  if (Number(version) > VERSION) throw new LaterVersionError(`${path} is from a later version of pi-ask-web`);
  const content = version === 1 ? upgrade(stored) : stored;
  if ((version !== 1 && version !== VERSION) || !Value.Check(schema, content)) throw new Error(`${path} is damaged`);
  return content;
}

/** Replaces the file whole. The temporary file has a fixed name, so the next save also replaces one that a kill left. */
function writeJson(path: string, content: object): void {
  const temporary = `${path}.tmp`;
  try {
    writeFileSync(temporary, JSON.stringify({ version: VERSION, ...content }), { mode: 0o600 });
    renameSync(temporary, path);
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw error;
  }
}

/** The store's folder, inside the folder `ask-web`. */
export const asksFolder = (privateFolder: string): string => join(privateFolder, "asks");

export function createFileStore(privateFolder: string): FileStore {
  const root = asksFolder(privateFolder);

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
    const documents = (): StoredDocuments => readJson(path(FILES.documents), StoredDocuments, upgradeDocuments);
    const state = readJson(path(FILES.state), SavedState, (old) => upgradeState(old, documents));
    const { questions } = readJson(path(FILES.questions), Questions);
    if (state.id !== id || state.drafts.length !== questions.length) throw new Error(`${path(FILES.state)} is damaged`);
    return {
      state,
      questions,
      documents,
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
    add(FILES.documents, documents);
    if (texts) add(FILES.textIndex, () => ({ index: writeTexts(join(folder, FILES.texts), texts) }));
    for (const id of imageIds(state)) add(imageFile(id), () => images().get(id));
    const isUnfinished = !state.ended || isUnderWay(state);
    if (isUnfinished && !present.includes(UNFINISHED)) writeFileSync(join(folder, UNFINISHED), "", { mode: 0o600 });
    // Written after the files that it names, so that a kill leaves either the old state or the new one complete.
    writeJson(join(folder, FILES.state), state);
    if (!isUnfinished && present.includes(UNFINISHED)) rmSync(join(folder, UNFINISHED));
    const used = imageIds(state).map(imageFile);
    for (const name of present) if (name.startsWith("image-") && !used.includes(name)) rmSync(join(folder, name));
  }

  return {
    read,
    write,
    remove: (id) => rmSync(folderOf(id), { recursive: true, force: true }),
    isUnfinished: (id) => existsSync(join(folderOf(id), UNFINISHED)),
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
