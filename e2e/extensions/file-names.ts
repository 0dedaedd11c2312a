// Adds to Pi's `@` completion, which finds nothing on a machine without `fd`.
export default function (pi) {
  pi.on("session_start", (_event, ctx) =>
    ctx.ui.addAutocompleteProvider((current) => ({
      applyCompletion: (...args) => current.applyCompletion(...args),
      async getSuggestions(lines, line, column) {
        const [prefix] = /@\S*$/.exec(lines[line].slice(0, column)) ?? [];
        const names = ["alpha.ts", "beta.ts"].filter((name) => `@${name}`.startsWith(prefix));
        return names.length > 0 ? { prefix, items: names.map((name) => ({ value: `@${name}`, label: name })) } : null;
      },
    })),
  );
}
