/** The characters shown of each before the rest is cut. */
export const TRUNCATE_AT = { label: 1000, title: 10_000 } as const;

/** The start of a long line, and how much is left out. */
export function truncate(text: string, max: number): string {
  if (text.length <= max) return text;
  const start = text.slice(0, max).replace(/\p{Cs}$/u, "");
  return `${start}… (${(text.length - start.length).toLocaleString("en")} more characters)`;
}
