export interface Section {
  line: number;
  depth: number;
  title: string;
}

/** The files of a diff, for its outline. */
export function filesOfDiff(text: string): Section[] {
  const lines = text.split("\n");
  return lines.flatMap((line, at) => {
    const before = lines[at - 1] ?? "";
    if (!line.startsWith("+++ ") || !before.startsWith("--- ")) return [];
    const [title = ""] = (line.startsWith("+++ /dev/null") ? before : line)
      .slice(4)
      .replace(/^[ab]\//, "")
      .split("\t");
    return { line: at, depth: 1, title };
  });
}
