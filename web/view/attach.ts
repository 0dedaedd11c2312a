import { rasterType } from "../../shared/image.ts";
import { LIMITS } from "../../shared/question.ts";
import { current } from "../../shared/steps/state.ts";
import { oneLine } from "../../shared/text.ts";
import type { PageAsk } from "../asks/page-ask.ts";

/** Providers refuse or scale down anything larger: 2,000 pixels a side, and 5 MB as base64. */
const MAX_SIDE = 2000;
const MAX_BYTES = 3_500_000;

async function shrink(image: Blob): Promise<Blob> {
  const bitmap = await createImageBitmap(image);
  const scale = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
  if (scale === 1 && image.size <= MAX_BYTES) return image;
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(1, Math.round(bitmap.width * scale));
  canvas.height = Math.max(1, Math.round(bitmap.height * scale));
  const context = canvas.getContext("2d");
  if (!context) throw new Error("no canvas");
  // JPEG has no transparency, and would turn it black.
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  // PNG first, which keeps the text in a screenshot sharp.
  for (const [type, quality] of [["image/png"], ["image/jpeg", 0.85], ["image/jpeg", 0.5]] as const) {
    if (type === "image/png" && image.type === "image/jpeg") continue;
    const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, type, quality));
    if (blob && blob.size <= MAX_BYTES) return blob;
  }
  throw new Error("too large");
}

function toDataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });
}

/** Returns why the file was refused, if it was. */
async function attachOne(ask: PageAsk, step: number, file: File): Promise<string | undefined> {
  const type = rasterType(new Uint8Array(await file.slice(0, 12).arrayBuffer()));
  if (!type) return "is not a PNG, JPEG, GIF or WebP image";
  const url = await toDataUrl(await shrink(new Blob([file], { type })));
  const { steps } = ask.controller;
  if (steps.drafts.flatMap((draft) => draft.images).length >= LIMITS.images) {
    return `is over the limit of ${LIMITS.images} images`;
  }
  const images = [...current(steps, step).draft.images, { id: ask.pictures.attach(url), name: oneLine(file.name) }];
  ask.controller.dispatch({ type: "images", step, images });
  return undefined;
}

/** Adds images to a question's draft, and names each file that it refuses. */
export async function attach(ask: PageAsk, step: number, files: File[]): Promise<void> {
  if (!ask.snapshot.takesImages) return ask.controller.tell("The current model takes no images.");
  const refusals: string[] = [];
  for (const file of files) {
    const refusal = await attachOne(ask, step, file).catch(() => "cannot be read as an image");
    if (refusal) refusals.push(`${oneLine(file.name)} ${refusal}.`);
  }
  if (refusals.length > 0) ask.controller.tell(refusals.join(" "));
}
