import { rasterType } from "../../shared/ask/image.ts";
import { kindOf } from "../../shared/kinds/index.ts";
import { LIMITS } from "../../shared/limits.ts";
import { current, onRecap } from "../../shared/steps/state.ts";
import { cleanText } from "../../shared/text/text.ts";
import type { PageAsk } from "./page-ask.ts";
import { shrink } from "./shrink.ts";

function toDataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });
}

/** What to say about the file, if anything, and whether it was attached. */
async function attachOne(ask: PageAsk, step: number, file: File): Promise<[attached: boolean, note?: string]> {
  const type = rasterType(new Uint8Array(await file.slice(0, 12).arrayBuffer()));
  if (!type) return [false, "is not a PNG, JPEG, GIF or WebP image"];
  const { blob, note } = await shrink(
    new Blob([file], { type }),
    LIMITS.attachedBytes - ask.pictures.bytesIn(ask.steps.drafts),
  );
  if (!blob) return [false, "is over the limit of 8 MB for all images"];
  const url = await toDataUrl(blob);
  if (ask.steps.drafts.flatMap((draft) => draft.images).length >= LIMITS.images) {
    return [false, `is over the limit of ${LIMITS.images} images`];
  }
  const images = [
    ...current(ask.steps, step).draft.images,
    { id: ask.pictures.attach(url), name: cleanText(file.name) },
  ];
  ask.dispatch({ type: "images", step, images });
  return [true, note];
}

/** Says whether every file was attached. */
async function attachAll(ask: PageAsk, step: number, files: File[]): Promise<boolean> {
  const names = new Map<string, string[]>();
  let all = true;
  for (const file of files) {
    const [attached, note] = await attachOne(ask, step, file).catch(
      () => [false, "cannot be read as an image"] as const,
    );
    all &&= attached;
    if (note) names.set(note, [...(names.get(note) ?? []), cleanText(file.name)]);
  }
  const sentences = [...names].map(
    ([note, [first, ...more]]) => `${first} ${note}${more.length ? ` (also ${more.join(", ")})` : ""}.`,
  );
  if (sentences.length > 0) ask.dispatch({ type: "tell", hint: sentences.join(" ") });
  return all;
}

/** Adds images to the question on screen, and names each file that it refuses. */
export function attachFiles(ask: PageAsk, files: File[]): void {
  if (ask.locked) return;
  const { steps } = ask;
  const hint =
    ask.snapshot.noImages ??
    (onRecap(steps) || steps.prompt || kindOf(current(steps).question).local
      ? "An image cannot be attached here."
      : "");
  if (hint) ask.dispatch({ type: "tell", hint });
  else void ask.whileAttaching(attachAll(ask, steps.step, files));
}
