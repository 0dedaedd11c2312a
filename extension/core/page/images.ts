// The images that pass between an ask and its pages.
import { dirname } from "node:path";
import type { Ask } from "../../../shared/ask/ask.ts";
import { rasterType } from "../../../shared/ask/image.ts";
import { LIMITS } from "../../../shared/limits.ts";
import type { PageMessage } from "../../../shared/protocol/page-messages.ts";
import { describeError } from "../../../shared/text/excerpt.ts";
import { locateFile } from "../file.ts";
import { namedImages, readPicture } from "./pictures.ts";

type Message<Type> = Extract<PageMessage, { type: Type }>;

export interface Images {
  /** Keeps an image's bytes for the edit that will name it. Says why not, if it does not. */
  attach(message: Message<"attach">): string | undefined;
  fetch(message: Message<"fetch">): Promise<{ source: string; url?: string; error?: string }>;
}

export function createImages(ask: Ask, cwd: string): Images {
  let named: Promise<Set<string>> | undefined;

  async function read({ kind, source }: Message<"fetch">): Promise<string> {
    if (kind === "attachment") {
      const image = ask.images.get(source);
      if (!image) throw new Error("not received");
      return `data:${image.mimeType};base64,${image.data}`;
    }
    const { file, fileText } = ask.questionnaire;
    named ??= namedImages(ask.questionnaire, [ask.agentMessage, fileText]);
    if (!(await named).has(source)) throw new Error("not named in the questions");
    // A plan's own images lie beside it.
    const beside =
      file && fileText?.includes(source) ? readPicture(source, dirname(locateFile(file, cwd))) : Promise.reject();
    return beside.catch(() => readPicture(source, cwd));
  }

  return {
    attach({ id, data }) {
      const bytes = Buffer.from(data, "base64");
      const mimeType = rasterType(bytes);
      if (!mimeType) return "That file is not a PNG, JPEG, GIF or WebP image.";
      if (bytes.length > LIMITS.imageBytes) return "That image is larger than 10 MB.";
      // Removed images go once they pile up. The newest stay, since the edits that name them follow their bytes.
      const used = new Set(ask.state.drafts.flatMap((draft) => draft.images.map((image) => image.id)));
      const unused = [...ask.images.keys()].filter((key) => !used.has(key));
      for (const key of unused.slice(0, -LIMITS.images)) ask.images.delete(key);
      ask.images.set(id, { mimeType, data: bytes.toString("base64") });
      return undefined;
    },
    fetch: (message) =>
      read(message).then(
        (url) => ({ source: message.source, url }),
        (error: unknown) => ({ source: message.source, error: describeError(error) }),
      ),
  };
}
