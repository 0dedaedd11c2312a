// What `pi install` of a git URL costs.
import { mkdirSync } from "node:fs";
import { ROOT } from "../../scripts/setup.mjs";
import { pi, repositoryOf, run, serveRepository } from "../support/install.ts";
import { withHost } from "./subjects.ts";

/** Version 0.1.0. */
export const RELEASE = "8a16d21";

export function install(commit: string) {
  return withHost(async (host) => {
    const repository = repositoryOf(host);
    mkdirSync(repository, { recursive: true });
    const hash = (await run("git", ["rev-parse", "--verify", commit], ROOT)).stdout.trim();
    for (const args of [["init"], ["fetch", ROOT, hash], ["checkout", "-B", "main", hash]])
      await run("git", args, repository);
    const source = await serveRepository(host);
    const started = performance.now();
    await pi(host, "install", source);
    const seconds = (performance.now() - started) / 1000;
    const kibibytes = Number.parseInt((await run("du", ["-sk", "git"], host.home)).stdout, 10);
    return { seconds, disk: (kibibytes * 1024) / 1e6 };
  });
}
