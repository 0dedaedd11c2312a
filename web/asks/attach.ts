import { rasterType } from "../../shared/ask/image.ts";
import { LIMITS } from "../../shared/ask/limits.ts";
import { kindOf } from "../../shared/kinds/index.ts";
import { current, onReview } from "../../shared/steps/state.ts";
import { cleanText } from "../../shared/text/text.ts";
import type { PageAsk } from "./page-ask.ts";

/** Providers refuse or scale down anything larger: 2,000 pixels a side, and 5 MB as base64. */
const MAX_SIDE = 2000;
const MAX_BYTES = 3_500_000;

/** A GIF is redrawn too, since some providers take none. `note` says what a reader would miss. */
async function shrink(image: Blob, room: number): Promise<{ blob?: Blob; note?: string }> {
  const limit = Math.min(MAX_BYTES, room);
  const bitmap = await createImageBitmap(image);
  const scale = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
  if (scale === 1 && image.size <= limit && image.type !== "image/gif") return { blob: image };
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(1, Math.round(bitmap.width * scale));
  canvas.height = Math.max(1, Math.round(bitmap.height * scale));
  const context = canvas.getContext("2d");
  if (!context) throw new Error("no canvas");
  // JPEG has no transparency, and would turn it black.
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  const note =
    scale < 0.5 ? `was shrunk to ${canvas.width} × ${canvas.height}, so crop it if details matter` : undefined;
  // PNG first, which keeps the text in a screenshot sharp.
  for (const [type, quality] of [["image/png"], ["image/jpeg", 0.85], ["image/jpeg", 0.5]] as const) {
    if (type === "image/png" && image.type === "image/jpeg") continue;
    const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, type, quality));
    if (blob && blob.size <= limit) return { blob, note };
  }
  return {};
}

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
    (onReview(steps) || steps.prompt || kindOf(current(steps).question).local
      ? "An image cannot be attached here."
      : "");
  if (hint) ask.dispatch({ type: "tell", hint });
  else void ask.whileAttaching(attachAll(ask, steps.step, files));
}
