import type { View } from "./view.ts";

export const text: View = {
  rows: () => [["Type an answer…", [{ type: "focus", field: "text" }]]],
};
