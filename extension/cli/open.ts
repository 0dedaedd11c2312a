import { join } from "node:path";
import { renderUnicodeCompact } from "uqr";
import { type Address, createClient } from "../../server/client/client.ts";
import { describeError } from "../../shared/text/excerpt.ts";
import { forwardCommand, openBrowser } from "../core/page/browser.ts";
import { linksOf, NO_REPLY, REPLY_MS } from "../core/page/links.ts";
import { loadSettings, type Settings } from "../core/settings.ts";

/** The command joins the server as an agent that never asks. Every run gets the same link. */
const SESSION = "pi-ask-web open";

const print = (text: string): void => void process.stdout.write(`${text}\n`);
const warn = (text: string): void => void process.stderr.write(`pi-ask-web: ${text}\n`);

/**
 * Draws the code in white on black, whatever the terminal's colours are, because the block characters stand for its
 * light squares.
 */
function qrCode(link: string): string {
  return renderUnicodeCompact(link, { border: 3 }).replace(/^.+$/gm, "\x1b[97;40m$&\x1b[0m");
}

async function show(address: Address, settings: Settings): Promise<void> {
  const links = linksOf(address, settings, true);
  for (const notice of links.notices) warn(notice);
  const opened = await openBrowser(links.forBrowser, settings.openCommand).catch((error: unknown) => {
    warn(`The browser could not be opened: ${describeError(error)}`);
    return false;
  });
  // Output that is not a terminal may go to a model or a log, and whoever has the link can answer.
  if (!opened && !process.stdout.isTTY)
    throw new Error("There is no browser here. Run this in a terminal to see the link.");
  address.invite();
  if (opened) print("Opened in your browser.");
  if (!process.stdout.isTTY) return;
  if (links.forwarded) print(qrCode(links.shown));
  print(links.shown);
  if (!opened && !links.forwarded) print(`Over SSH, first run: ${forwardCommand(address.port)}`);
}

/** `pi-ask-web open`. `folder` is Pi's agent folder. */
export async function openTab(folder: string): Promise<void> {
  const { settings, warnings } = await loadSettings(folder);
  const { page, inbox, port, linger, url } = settings;
  for (const warning of warnings) warn(warning);
  if (!page) throw new Error('The setting "page" is false, so there is no tab.');
  if (!inbox)
    throw new Error('The setting "inbox" is false, so each agent has its own tab. Press Alt+O in that agent.');
  const client = createClient({ joined() {}, received: () => true, left() {} });
  // This timer also keeps the process alive, which the client's socket does not.
  let timer: NodeJS.Timeout | undefined;
  try {
    const address = await new Promise<Address>((reached, failed) => {
      timer = setTimeout(() => failed(new Error(NO_REPLY)), REPLY_MS);
      client.hold({
        folder: join(folder, "ask-web"),
        session: SESSION,
        starts: true,
        port,
        linger,
        url,
        reached,
        failed,
      });
    });
    await show(address, settings);
  } finally {
    await client.close();
    clearTimeout(timer);
  }
}
