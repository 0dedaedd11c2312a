import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { AutocompleteProvider } from "@mariozechner/pi-tui";

/** The `@` completion of Pi's prompt, with what extensions have added to it, and without its slash commands. */
export function fileCompletion(ctx: ExtensionContext): AutocompleteProvider {
  let provider: AutocompleteProvider | undefined;

  /** Pi shows its provider only to a wrapper, and keeps every wrapper, so none is added before it is needed. */
  function borrow(): AutocompleteProvider | undefined {
    if (!provider)
      ctx.ui.addAutocompleteProvider((current) => {
        provider = current;
        return current;
      });
    return provider;
  }

  return {
    async getSuggestions(lines, line, column, options) {
      if (options.force || !lines[line]?.slice(0, column).includes("@")) return null;
      try {
        const found = await borrow()?.getSuggestions(lines, line, column, options);
        return found?.prefix.startsWith("@") ? found : null;
      } catch {
        // The editor does not catch a rejection, which would kill Pi.
        return null;
      }
    },
    applyCompletion: (lines, cursorLine, cursorCol, item, prefix) =>
      provider?.applyCompletion(lines, cursorLine, cursorCol, item, prefix) ?? { lines, cursorLine, cursorCol },
  };
}
