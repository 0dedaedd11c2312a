import type { Controller } from "../../../../shared/steps/controller.ts";
import { excerpt } from "../../../../shared/text/excerpt.ts";
import { truncate } from "../../../../shared/text/truncate.ts";
import type { Row } from "./kinds/view.ts";
import type { Prompts } from "./prompts.ts";

/** Lets the user pick an entry of Unsent, and then what to do with it. */
export async function askAboutUnsent(controller: Controller, prompts: Prompts): Promise<void> {
  const { unsent } = controller.steps;
  const rows = Object.entries(unsent).map(
    ([id, { reason, text }]): Row<string> => [`${reason}: ${excerpt(text, 80)}`, id],
  );
  const id = await prompts.choose("Unsent", [...rows.reverse().slice(0, prompts.pageSize()), ["Back", "back"]]);
  const entry = id && Object.hasOwn(unsent, id) && unsent[id];
  if (!entry) return;
  const actions = ["Use", "Copy", "Discard", "Back"].map((name): Row<string> => [name, name]);
  const action = await prompts.choose(`${entry.reason}:\n\n${truncate(entry.text, 1200)}`, actions);
  if (action === "Copy") await prompts.copy(entry.text);
  else if (action === "Use" || action === "Discard")
    controller.dispatch({ type: action === "Use" ? "useUnsent" : "discardUnsent", id });
}
