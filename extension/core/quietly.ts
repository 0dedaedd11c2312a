/** Runs a call whose failure nobody needs to hear of, and that must not stop a clean-up. */
export function quietly(call: () => void): void {
  try {
    call();
  } catch {
    // Ignored on purpose.
  }
}
