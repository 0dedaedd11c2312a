import type { Page } from "../../server/socket.ts";
import { acceptDraft, blankDraft, type Draft, lengthProblem, REPLY, slotsOf } from "../../shared/draft.ts";
import { rasterType } from "../../shared/image.ts";
import type { PageMessage } from "../../shared/protocol.ts";
import { LIMITS } from "../../shared/question.ts";
import { cleanText, describeError } from "../../shared/text.ts";
import type { Ask } from "../ask.ts";
import { namedImages, readPicture } from "./pictures.ts";

type Message<Type> = Extract<PageMessage, { type: Type }>;

function accept(ask: Ask, index: number, draft: Draft): Draft {
  const question = slotsOf(ask.questions)[index];
  const accepted = question && acceptDraft(question, draft);
  if (!accepted) throw new Error(`That is not a possible answer to question ${index + 1}.`);
  if (accepted.images.some(({ id }) => !ask.images.has(id))) {
    throw new Error(`An image on question ${index + 1} did not arrive. Remove it and attach it again.`);
  }
  return accepted;
}

function checkImageCount(drafts: Draft[]): void {
  const total = drafts.reduce((sum, draft) => sum + draft.images.length, 0);
  if (total > LIMITS.images) throw new Error(`At most ${LIMITS.images} images can be sent.`);
}

function acceptSend(ask: Ask, sent: Draft[]): Draft[] {
  if (sent.length !== ask.questions.length) throw new Error("A send must carry one answer a question.");
  const drafts = sent.map((draft, index) => accept(ask, index, draft));
  drafts.forEach((draft, index) => {
    const problem = draft.state === "open" ? "It has no answer." : lengthProblem(ask.questions[index] ?? REPLY, draft);
    if (problem) throw new Error(`Question ${index + 1}: ${problem}`);
  });
  checkImageCount(drafts);
  return drafts;
}

function attach(ask: Ask, { id, data }: Message<"attach">): void {
  const bytes = Buffer.from(data, "base64");
  const mimeType = rasterType(bytes);
  if (!mimeType) throw new Error("That file is not a PNG, JPEG, GIF or WebP image.");
  if (bytes.length > LIMITS.imageBytes) throw new Error("That image is larger than 10 MB.");
  // Removed images go once they pile up. The newest stay, since the edits that name them follow their bytes.
  const used = new Set(ask.drafts.flatMap((draft) => draft.images.map((image) => image.id)));
  const unused = [...ask.images.keys()].filter((key) => !used.has(key));
  for (const key of unused.slice(0, -LIMITS.images)) ask.images.delete(key);
  ask.images.set(id, { mimeType, data: bytes.toString("base64") });
}

/** Returns the handler of pages' messages about one ask. What is not a real answer is refused, and changes nothing. */
export function createMessageHandler(ask: Ask, cwd: string): (page: Page, message: PageMessage) => void {
  let named: Promise<Set<string>> | undefined;

  async function picture({ kind, source }: Message<"fetch">): Promise<string> {
    if (kind === "attachment") {
      const image = ask.images.get(source);
      if (!image) throw new Error("not received");
      return `data:${image.mimeType};base64,${image.data}`;
    }
    named ??= namedImages(ask);
    if (!(await named).has(source)) throw new Error("not named in the questions");
    return readPicture(source, cwd);
  }

  function handle(page: Page, message: PageMessage): void {
    switch (message.type) {
      case "edit": {
        const draft = accept(ask, message.index, message.draft);
        checkImageCount(ask.drafts.with(message.index, draft));
        ask.edit(message.index, draft, page.id);
        page.send({ type: "saved", ask: ask.id, index: message.index, seq: message.seq });
        break;
      }
      case "send":
        ask.send(acceptSend(ask, message.drafts), page.id);
        break;
      case "cancel": {
        const text = cleanText(message.message ?? "");
        const problem = lengthProblem(REPLY, { ...blankDraft(REPLY), text });
        if (problem) throw new Error(problem);
        ask.cancel(page.id, text.trim() ? text : undefined);
        break;
      }
      case "active":
        ask.touch();
        break;
      case "attach":
        attach(ask, message);
        break;
      case "fetch": {
        const reply = { type: "picture", ask: ask.id, source: message.source } as const;
        picture(message).then(
          (url) => page.send({ ...reply, url }),
          (error: unknown) => page.send({ ...reply, error: describeError(error) }),
        );
      }
    }
  }

  return (page, message) => {
    try {
      handle(page, message);
    } catch (error) {
      page.send({ type: "refused", ask: ask.id, reason: describeError(error) });
    }
  };
}
