// What the entry needs synchronously. Nothing here may import Pi at run time: `require` would load a second copy.
export { repairArguments } from "../../../shared/repair/index.ts";
export { mask, maskOutputFile } from "../../core/mask.ts";
export { interruptedCalls } from "../resume/interrupted.ts";
export { checkCalls } from "./call-checks.ts";
export { describeClash, renderCall, renderResult } from "./transcript.ts";
