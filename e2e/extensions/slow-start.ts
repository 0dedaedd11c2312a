// Loaded before the relay, it holds back a dialog's start until its end has gone by, as any slow handler can.
export default function slowStart(pi) {
  let ended = () => {};
  pi.on("ui_prompt_start", ({ title }) => {
    if (title !== "Overtaken") return undefined;
    return new Promise<void>((resolve) => {
      ended = resolve;
    });
  });
  pi.on("ui_prompt_end", () => void setImmediate(ended));
}
