import type { PageAsk } from "../asks/page-ask.ts";
import { lazyModule, useLazy } from "./lazily.ts";

export const VISUALS = lazyModule(() => import("./visuals.ts"));

export const useVisuals = (needed: boolean): typeof VISUALS.loaded.value => useLazy(VISUALS, needed);

export function attachFiles(ask: PageAsk, files: File[]): void {
  const { steps } = ask;
  async function attach(): Promise<boolean> {
    const visuals = await VISUALS.load();
    if (visuals) return visuals.attach(ask, steps, files);
    ask.dispatch({ type: "tell", hint: "Images cannot be attached until Pi can be reached." });
    return false;
  }
  if (!ask.locked) void ask.whileAttaching(attach());
}
