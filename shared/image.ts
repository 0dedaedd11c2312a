/** The raster formats that models take, told by their first bytes and never by a file's name. */
export function rasterType(bytes: Uint8Array): string | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, 12));
  if (head.startsWith("\x89PNG\r\n\x1a\n")) return "image/png";
  if (head.startsWith("\xff\xd8\xff")) return "image/jpeg";
  if (/^GIF8[79]a/.test(head)) return "image/gif";
  return head.startsWith("RIFF") && head.slice(8) === "WEBP" ? "image/webp" : undefined;
}

/** Whether an image address points off this machine: a URL, or a network path that Windows would fetch. */
export function isRemote(source: string): boolean {
  return /^(?:(?!file:)[a-z][a-z\d+.-]+:|[\\/]{2})/i.test(source);
}
