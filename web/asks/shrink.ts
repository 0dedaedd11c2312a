// Brings an attached image within what models take.

/** Providers refuse or scale down anything larger: 2,000 pixels a side, and 5 MB as base64. */
const MAX_SIDE = 2000;
const MAX_BYTES = 3_500_000;
/** An image that would have to be smaller than this to fit is refused. */
const MIN_SIDE = 400;

function draw(bitmap: ImageBitmap, scale: number): CanvasRenderingContext2D {
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(1, Math.round(bitmap.width * scale));
  canvas.height = Math.max(1, Math.round(bitmap.height * scale));
  const context = canvas.getContext("2d");
  if (!context) throw new Error("no canvas");
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  return context;
}

function isTransparent(context: CanvasRenderingContext2D): boolean {
  const { data } = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  for (let alpha = 3; alpha < data.length; alpha += 4) if (data[alpha] !== 255) return true;
  return false;
}

/** A GIF is redrawn too, since some providers take none. `note` says what a reader would miss. */
export async function shrink(image: Blob, room: number): Promise<{ blob?: Blob; note?: string }> {
  const limit = Math.min(MAX_BYTES, room);
  const bitmap = await createImageBitmap(image);
  const side = Math.max(bitmap.width, bitmap.height);
  let scale = Math.min(1, MAX_SIDE / side);
  if (scale === 1 && image.size <= limit && image.type !== "image/gif") return { blob: image };
  do {
    const context = draw(bitmap, scale);
    const { canvas } = context;
    const note =
      scale < 0.5 ? `was shrunk to ${canvas.width} × ${canvas.height}, so crop it if details matter` : undefined;
    const transparent = isTransparent(context);
    // PNG first, which keeps the text in a screenshot sharp. JPEG has no transparency.
    for (const [type, quality] of [["image/png"], ["image/jpeg", 0.85], ["image/jpeg", 0.5]] as const) {
      if (type === "image/png" ? image.type === "image/jpeg" && !transparent : transparent) continue;
      const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, type, quality));
      if (blob && blob.size <= limit) return { blob, note };
    }
    if (!transparent) break;
    scale *= 0.7;
  } while (side * scale >= MIN_SIDE);
  return {};
}
