// What Herdr knows about the agent's pane. Herdr is asked each time, since a pane can move and its environment
// variables are not updated.

import { type Fields, isFields } from "../../../shared/repair/values.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import type { Pane } from "./environment.ts";
import { request } from "./socket.ts";

async function get(pane: Pane, kind: "pane" | "workspace" | "tab", id: unknown): Promise<Fields> {
  if (typeof id !== "string") return {};
  const info = (await request(pane, `${kind}.get`, { [`${kind}_id`]: id }))?.[kind];
  return isFields(info) ? info : {};
}

export async function isBlocked(pane: Pane): Promise<boolean> {
  return (await get(pane, "pane", pane.id)).agent_status === "blocked";
}

export async function workspaceIdOf(pane: Pane): Promise<string | undefined> {
  const { workspace_id: id } = await get(pane, "pane", pane.id);
  return typeof id === "string" ? id : undefined;
}

export async function labelsOf(pane: Pane): Promise<{ workspace: string; tab: string } | undefined> {
  const ids = await get(pane, "pane", pane.id);
  const [{ label: workspace }, { label: tab }] = await Promise.all([
    get(pane, "workspace", ids.workspace_id),
    get(pane, "tab", ids.tab_id),
  ]);
  if (typeof workspace !== "string" || typeof tab !== "string") return undefined;
  return { workspace: excerpt(workspace, 80), tab: excerpt(tab, 80) };
}

export function focusPane(pane: Pane): Promise<unknown> {
  return request(pane, "pane.focus", { pane_id: pane.id });
}
