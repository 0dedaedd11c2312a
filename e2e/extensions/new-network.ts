// The machine has another host name, as a Mac has after it changes network.
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";

export default function newNetwork() {
  os.hostname = () => "dhcp-17.example.net";
  syncBuiltinESMExports();
}
