/** A short stand-in for a long text. Two 32-bit FNV-1a hashes make a chance match unlikely enough. */
export function digestOf(text: string): string {
  return [0x811c9dc5, 0x2c1b3c6d]
    .map((seed) => {
      let hash = seed;
      for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
      return (hash >>> 0).toString(36);
    })
    .join("-");
}
