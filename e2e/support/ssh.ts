// A real sshd and `ssh -L`, on loopback. Neither reads a key or a setting of the user's or the machine's.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { pathOf } from "../../scripts/programs.ts";
import type { Host } from "./host.ts";
import { freePort, startProgram } from "./program.ts";

/** Starts an sshd that can only forward to `remotePort`, and gives the means to connect to it. */
export async function startSsh(host: Host, remotePort: number) {
  const file = (name: string) => join(host.folder, name);
  for (const key of ["host_key", "user_key"])
    execFileSync(pathOf("ssh-keygen"), ["-q", "-t", "ed25519", "-N", "", "-f", file(key)]);
  // Debian's sshd needs this empty folder when it runs as root, and only its service makes it.
  if (process.platform === "linux" && process.getuid() === 0) mkdirSync("/run/sshd", { recursive: true, mode: 0o755 });

  const sshPort = await freePort();
  writeFileSync(
    file("sshd_config"),
    `ListenAddress 127.0.0.1:${sshPort}
    HostKey "${file("host_key")}"
    AuthorizedKeysFile "${file("user_key.pub")}"
    AuthenticationMethods publickey
    # The scratch folder lies in one that everyone can write to.
    StrictModes no
    PidFile none
    MaxSessions 0
    AllowTcpForwarding local
    PermitOpen 127.0.0.1:${remotePort}\n`,
  );
  const sshd = startProgram("sshd", ["-D", "-e", "-f", file("sshd_config")]);
  host.stops.push(sshd.stop);
  await sshd.prints(/Server listening/);

  const localPort = await freePort();
  writeFileSync(file("known_hosts"), `[127.0.0.1]:${sshPort} ${readFileSync(file("host_key.pub"), "utf8")}`);
  writeFileSync(
    file("ssh_config"),
    `Host build-host
    HostName 127.0.0.1
    Port ${sshPort}
    User ${userInfo().username}
    IdentityFile "${file("user_key")}"
    IdentityAgent none
    UserKnownHostsFile "${file("known_hosts")}"
    GlobalKnownHostsFile none
    BatchMode yes
    ExitOnForwardFailure yes\n`,
  );
  return {
    localPort,
    /** Opens the forward, until the result's `stop`. */
    async forward() {
      const ports = `127.0.0.1:${localPort}:127.0.0.1:${remotePort}`;
      const ssh = startProgram("ssh", ["-F", file("ssh_config"), "-N", "-L", ports, "build-host"]);
      host.stops.push(ssh.stop);
      await ssh.listens(localPort);
      return ssh;
    },
  };
}
