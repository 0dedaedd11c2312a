// A program of its own, because closing a tab takes two GUI commands and the agent may exit before they are done.
// It exits with 0 if the tab is gone. The tab is found by its link's code, since the port may be remapped.
import { isFields } from "../../../shared/repair/values.ts";
import { EXIT, run } from "./gui-command.ts";

async function closeTab(gui: string, url: string, paneId: string | undefined): Promise<boolean> {
  const { json } = await run(gui, ["browser", "list"]);
  const { hash } = new URL(url);
  const tabs = (Array.isArray(json) ? json : []).filter(isFields);
  const showing = tabs.filter((tab) => typeof tab.location === "string" && tab.location.endsWith(hash));
  const ours = showing.find((tab) => tab.opened_by === paneId) ?? showing.find((tab) => !paneId || !tab.opened_by);
  if (!ours) return false;
  const { code } = await run(gui, ["tab", "close", String(ours.id)]);
  return code === EXIT.done || code === EXIT.notFound;
}

const [gui, url, paneId] = process.argv.slice(2);
process.exitCode = gui && url && (await closeTab(gui, url, paneId)) ? 0 : 1;
