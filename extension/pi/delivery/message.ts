// The message that carries results to the model when no call waits.
import type { Details, Result } from "../../../shared/result/result.ts";
import { ANSWERS_MESSAGE } from "./entries.ts";

interface Carried {
  answer: { ask: string };
  /** It is the result of an interrupted call that was asked again, and so no late answer. */
  resumed: boolean;
  result: Result;
}

type CarriedDetails = Details & { ask: string; late?: true };

export interface AnswersMessage {
  customType: string;
  content: Result["content"];
  details: CarriedDetails & { more?: CarriedDetails[] };
  display: true;
}

/** One message holds all the results, since Pi takes only one queued message for each request. */
export function messageOf(carried: Carried[]): AnswersMessage | undefined {
  const [first, ...more] = carried.map(
    ({ answer, resumed, result }): CarriedDetails => ({
      ...result.details,
      ask: answer.ask,
      ...(!resumed && { late: true }),
    }),
  );
  if (!first) return undefined;
  // A provider may join the parts without a break, and may refuse a part that is blank.
  const content = carried.flatMap(({ result }, index) =>
    result.content.map((part, at) =>
      index > 0 && at === 0 && part.type === "text" ? { ...part, text: `\n\n${part.text}` } : part,
    ),
  );
  return {
    customType: ANSWERS_MESSAGE,
    content,
    details: { ...first, ...(more.length > 0 && { more }) },
    display: true,
  };
}

/**
 * Empties a message that Pi has not saved. Pi's queue may still hold it, and an extension can neither see nor clear that
 * queue. But Pi keeps our own `content` and `details` objects, so after this the message cannot deliver a second copy.
 */
export function withdraw({ content, details }: AnswersMessage): void {
  // It can follow the user's prompt, which the model might take words such as "ignore this" to be about.
  content.splice(0, content.length, { type: "text", text: "(no content)" });
  for (const key of Object.keys(details)) Reflect.deleteProperty(details, key);
}
