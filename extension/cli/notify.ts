import { join } from "node:path";
import { nameOf, sendNotification } from "../core/notify/send.ts";
import { loadSettings } from "../core/settings.ts";

/** `pi-ask-web notify`. `folder` is Pi's agent folder. The test has no ask, and so no link. */
export async function sendTestNotification(folder: string): Promise<void> {
  const { settings, warnings } = await loadSettings(folder);
  const { notify, notifyAfter } = settings;
  for (const warning of warnings) process.stderr.write(`pi-ask-web: ${warning}\n`);
  if (!notify)
    throw new Error(
      `Set "notify" in ${join(folder, "ask-web.json")} to an https:// address or a list of arguments first.`,
    );
  const text = `You will get one like this when an agent has waited ${notifyAfter} s for you.`;
  await sendNotification(notify, { title: "A test from pi-ask-web", text });
  process.stdout.write(`Sent a test through ${nameOf(notify)}. Each agent uses the setting from its next ask.\n`);
}
