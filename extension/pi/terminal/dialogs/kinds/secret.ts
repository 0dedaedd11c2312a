import type { View } from "./view.ts";

export const secret: View = {
  rows: () => [["Type the secret…", [{ type: "focus", field: "text" }]]],
  guide: "A secret: it is kept out of the conversation.",
};
