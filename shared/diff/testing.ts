/** For tests: a diff that adds these lines to each file, from the line number that comes first. */
export function diffOf(files: Record<string, [start: number, ...added: string[]]>): string {
  return Object.entries(files)
    .map(
      ([path, [start, ...added]]) =>
        `--- a/${path}\n+++ b/${path}\n@@ -${start},0 +${start},${added.length} @@\n+${added.join("\n+")}`,
    )
    .join("\n");
}
