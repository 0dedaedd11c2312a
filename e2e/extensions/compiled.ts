// As in Pi's compiled program, whose own executable is not Node.
import { join } from "node:path";

export default function compiled() {
  process.execPath = join(process.env.PI_CODING_AGENT_DIR, "pi");
}
