// The files through which the model gets secrets, so that no request or session holds one.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { markedProcess, processMark } from "../../server/store/mark.ts";
import type { Outcome } from "../../shared/ask/ending.ts";
import { numberOf, type Question } from "../../shared/ask/question.ts";
import { kindOf } from "../../shared/kinds/index.ts";
import { mask, spellingsOf } from "./mask.ts";
import { quietly } from "./quietly.ts";

export interface SecretFiles {
  /** Writes the secrets that were sent, and returns the outcome with their paths. One that `failed` has none. */
  store(questions: Question[], outcome: Outcome, failed: (error: unknown) => void): Outcome;
  /** Writes other private text for the model, and returns its path. Throws if it cannot. */
  write(name: string, text: string): string;
  /**
   * Masks each secret that has a file. The files of other processes count too, since Claude Code gets a secret through
   * the MCP server and shows its plan through a hook.
   */
  hide<T>(value: T): T;
  /** Removes what killed agents left behind. Never rejects. */
  sweep(): Promise<void>;
  removeAll(): void;
}

/** How long to leave the secrets of a process that cannot be checked from this machine. */
const OTHER_HOST_MS = 24 * 3600 * 1000;

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // No secret has been given yet, or its agent has just exited.
    return [];
  }
}

function secretsIn(folder: string): string[] {
  const secrets: string[] = [];
  for (const name of namesIn(folder))
    if (name.startsWith("secret-")) quietly(() => secrets.push(readFileSync(join(folder, name), "utf8")));
  return secrets;
}

export function createSecretFiles(agentDir: string): SecretFiles {
  const root = join(agentDir, "ask-web-secrets");
  // Machines can share a home folder, and a process id means nothing on another.
  const host = hostname().replace(/\W/g, "_");
  const folders: string[] = [];

  function removeAll(): void {
    process.off("exit", removeAll);
    for (const folder of folders.splice(0)) quietly(() => rmSync(folder, { recursive: true, force: true }));
  }

  /** One an ask, so that a later secret never takes the path of an earlier one. */
  function makeFolder(): string {
    mkdirSync(root, { recursive: true, mode: 0o700 });
    const folder = mkdtempSync(join(root, `${host}-${processMark()}-`));
    // The agent can exit without a shutdown.
    if (folders.push(folder) === 1) process.on("exit", removeAll);
    return folder;
  }

  return {
    store(questions, outcome, failed) {
      let folder: string | undefined;
      const files = questions.map((question, index) => {
        const draft = outcome.drafts[index];
        if (outcome.status !== "answered" || !kindOf(question).local || draft?.state !== "answered") return undefined;
        try {
          folder ??= makeFolder();
          const file = join(folder, `secret-${numberOf(question, index)}`);
          writeFileSync(file, draft.text, { mode: 0o600, flag: "wx" });
          return file;
        } catch (error) {
          failed(error);
          return undefined;
        }
      });
      return { ...outcome, files };
    },
    write(name, text) {
      const file = join(makeFolder(), name);
      writeFileSync(file, text, { mode: 0o600, flag: "wx" });
      return file;
    },
    hide(value) {
      const spellings = namesIn(root)
        .flatMap((folder) => secretsIn(join(root, folder)))
        .flatMap(spellingsOf);
      return mask(
        value,
        spellings.sort((a, b) => b.length - a.length),
      );
    },
    async sweep() {
      const names = await readdir(root).catch(() => []);
      async function sweepOne(name: string): Promise<void> {
        const owner = name.startsWith(`${host}-`) && markedProcess(name.slice(host.length + 1));
        // Another name can also be this machine's, since a Mac's name changes with the network.
        const isLeft = owner ? !owner.running : Date.now() - (await stat(join(root, name))).mtimeMs > OTHER_HOST_MS;
        if (isLeft) await rm(join(root, name), { recursive: true, force: true });
      }
      await Promise.allSettled(names.map(sweepOne));
    },
    removeAll,
  };
}
