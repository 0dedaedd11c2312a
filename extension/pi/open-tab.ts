import { copyToClipboard, type ExtensionContext } from "@mariozechner/pi-coding-agent";
import { hyperlink } from "@mariozechner/pi-tui";
import type { PageLink } from "../../shared/ask/ask.ts";

/** Alt+O at Pi's prompt. The notice is only drawn: it is not part of the session. */
export async function openTab(link: PageLink, ctx: ExtensionContext): Promise<void> {
  const copy = (): Promise<string> =>
    copyToClipboard(link.url).then(
      () => "No browser here, so the link is copied:",
      () => "No browser here, and no clipboard. Use the link:",
    );
  const lines = [(await link.open()) ? "Opened the tab for questions:" : await copy(), hyperlink(link.url, link.url)];
  if (link.overSsh) lines.push(`Over SSH, first run: ${link.forward}`);
  ctx.ui.notify(lines.join("\n"), "info");
}
