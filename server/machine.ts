import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";

function read(how: (path: string) => string | Buffer, path: string): string {
  try {
    return String(how(path)).trim();
  } catch {
    return "";
  }
}

/**
 * Tells apart machines and containers that share a home folder, since each has its own loopback and process ids.
 * Only Windows uses the host name, which elsewhere can change with the network. All Macs count as one machine.
 */
export function machineId(): string {
  if (process.platform === "win32") return hostname();
  const machine = read(readFileSync, "/etc/machine-id") || read(readFileSync, "/proc/sys/kernel/random/boot_id");
  // Containers of one image can have the same machine id.
  return machine + read(readlinkSync, "/proc/self/ns/net");
}
