import { lazyModule } from "../view/lazily.ts";

export const { loaded: rare, load: fetchRare } = lazyModule(() => import("./rare.ts"));
