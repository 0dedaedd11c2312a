import type { Host } from "../../core/host.ts";
import type { Runtime } from "../../core/runtime.ts";
import type { PiSession } from "../session.ts";
import { type DialogValue, describeValue, type OtherDialog, questionnaireOf, valueFor } from "./dialog.ts";

/** Shows the dialog in the tab until either side is answered. Gives a value only if the page was first. */
export async function showOtherDialog(
  runtime: Runtime,
  piHost: Host,
  mask: PiSession["mask"],
  dialog: OtherDialog,
): Promise<{ value: DialogValue } | undefined> {
  const closed = new AbortController();
  let answerInHost = (_value: string | boolean): void => {};
  dialog.closed
    .then((value) => value !== undefined && answerInHost(value))
    .catch(() => {})
    .then(() => closed.abort());
  const host: Host = {
    ...piHost,
    // A dialog cannot be answered after Pi has quit, and may ask for a password, so nothing of it is saved.
    session: { ...piHost.session, file: undefined },
    wait: { kind: "dialog", ...(dialog.kind === "reported" && { terminalOnly: true }) },
    delivery: { confirms: true },
    whyNoImages: () => "This dialog takes no images.",
    async present(ask) {
      answerInHost = (value) =>
        ask.answeredInHost([{ title: "Your answer", text: mask(describeValue(dialog, value)) }]);
    },
  };
  const outcome = await runtime.showWait(questionnaireOf(dialog, mask), host, closed.signal);
  const isFromPage = outcome?.status === "cancelled" || (outcome?.status === "answered" && !outcome.inHost);
  if (!isFromPage) return undefined;
  // The extension gets the value in this very tick.
  runtime.asks
    .held()
    .find(({ id }) => id === outcome.ask)
    ?.advance({ stage: "delivered" });
  return { value: valueFor(dialog, outcome) };
}
