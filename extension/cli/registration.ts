/** How another program starts `pi-ask-web`: two absolute paths, which may hold spaces and quotes. */
export interface Command {
  /** Node, or the launcher that stands in for it. */
  node: string;
  script: string;
}

/** One of a coding agent's configuration files, and our part in it. */
export interface ConfigFile {
  path(): string;
  /**
   * The file's text with our part added, or brought up to date. A missing file's text is empty. Throws a sentence
   * without its full stop, such as "It is not valid TOML at line 3", if the text cannot be edited safely.
   */
  add(text: string, command: Command): string;
  /** The text without our part. Throws as `add` does. */
  remove(text: string): string;
  /** What our part runs, if the text has it. Throws as `add` does. */
  commandIn(text: string): Command | undefined;
  /** The user's own setting that turns our part off, as they would write it, if the text has one. */
  turnedOffBy?(text: string): string | undefined;
  /** What `add` writes, in lines for the user. */
  describe(command: Command): string[];
}

export type PartState = "absent" | "current" | "outdated";

/** Files that go with the configuration, and that the rest works without. */
export interface OptionalFiles {
  path(): string;
  /** Returns a line for the user, unless they were up to date. Never throws. */
  add(command: Command): string | undefined;
  /** Returns a line for the user, unless there were none. */
  remove(): string | undefined;
  state(command: Command): PartState;
}

/** The coding agent's own program. */
export interface Client {
  /** Its name on the PATH. */
  program: string;
  npmPackage: string;
  /** Where its installer puts it, which may not be on the PATH. */
  folders?(): string[];
  /** Set-up refuses an earlier version. */
  minimum?: string;
}

/** How `pi-ask-web setup` registers with one coding agent. */
export interface Registration {
  /** The agent's name, as its makers write it. */
  name: string;
  client: Client;
  /** The folder of the agent's own settings. */
  folder(): string;
  configs: ConfigFile[];
  files?: OptionalFiles;
}

/** The command of an entry in the form that hooks and MCP servers share. */
export function commandOf(entry: unknown): Command | undefined {
  const { command: node, args } = Object(entry);
  const script: unknown = Array.isArray(args) ? args[0] : undefined;
  return typeof node === "string" && typeof script === "string" ? { node, script } : undefined;
}
