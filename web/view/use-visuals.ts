import type { PageAsk } from "../asks/page-ask.ts";
import { lazily } from "./lazily.ts";

export const loadVisuals = (): Promise<typeof import("./visuals.ts")> => import("./visuals.ts");

export const useVisuals = lazily(loadVisuals);

export function attachFiles(ask: PageAsk, files: File[]): void {
  const { steps } = ask;
  const unreachable = (): boolean => {
    ask.dispatch({ type: "tell", hint: "Images cannot be attached until Pi can be reached." });
    return false;
  };
  if (!ask.locked) void ask.whileAttaching(loadVisuals().then(({ attach }) => attach(ask, steps, files), unreachable));
}
