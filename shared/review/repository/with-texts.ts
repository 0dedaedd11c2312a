// A repository's changes with their whole texts, for following threads from one version to the next.
import type { DiffFile } from "../diff.ts";
import type { ChangedFile, Stretch } from "../file.ts";
import type { Version } from "../version.ts";
import { listsOf, unloadedFile } from "./files.ts";
import { type FileLines, linesOfFile, stretchesOf, type Text } from "./lines.ts";
import type { LoadedText } from "./repository.ts";

/** The same version, whose files read their whole texts when those are first used. A text that is lost reads as empty. */
export function withTexts(version: Version, read: (id: string) => LoadedText): Version {
  function textOf(id: string | undefined): Text | undefined {
    const loaded = id === undefined ? undefined : read(id);
    return loaded && "text" in loaded ? loaded : undefined;
  }

  const files = version.repository?.files.map((entry, position): DiffFile => {
    const file = unloadedFile(entry, position);
    let texts: Pick<ChangedFile, "text" | "oldText"> | undefined;
    function both(): NonNullable<typeof texts> {
      if (texts) return texts;
      const { old, next }: FileLines = linesOfFile(textOf(entry.old?.id), textOf(entry.next?.id));
      texts = { oldText: stretchesOf(old), text: stretchesOf(next) };
      return texts;
    }
    if (!file.pending) return file;
    return {
      ...file,
      get text(): Stretch[] {
        return both().text;
      },
      get oldText(): Stretch[] {
        return both().oldText;
      },
    };
  });
  return files ? { ...version, ...listsOf(version.text, files) } : version;
}
