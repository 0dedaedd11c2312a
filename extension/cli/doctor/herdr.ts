import { herdrPane, inHerdr } from "../../core/herdr/environment.ts";
import { findGui } from "../../core/herdr/gui.ts";
import { workspaceIdOf } from "../../core/herdr/pane.ts";
import { type Finding, shortPath } from "./report.mjs";

export async function checkHerdr(): Promise<Finding[]> {
  if (!inHerdr()) return [{ state: "off", text: "This terminal is not a Herdr pane" }];
  const pane = herdrPane();
  if (pane && !(await workspaceIdOf(pane))) {
    const text = `Herdr does not answer for this pane at ${shortPath(pane.socket)}, so a waiting agent will not show as blocked. Open a new pane, or restart Herdr.`;
    return [{ state: "broken", text }];
  }
  const found = pane ? "It answers for this pane" : "This is a pane of Herdr 2";
  return [{ state: "ok", text: `${found}, and its GUI is ${findGui() ? "" : "not "}installed` }];
}
