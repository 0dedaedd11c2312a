// Loaded before and after the extension under test, to time what Pi spends between the two.
export default function clock(pi) {
  globalThis.marks ??= { load: [], start: [] };
  globalThis.marks.load.push(performance.now());
  pi.on("session_start", (_, ctx) => {
    const { load, start } = globalThis.marks;
    if (start.push(performance.now()) === 2) ctx.ui.notify(String(load[1] - load[0] + start[1] - start[0]));
  });
}
