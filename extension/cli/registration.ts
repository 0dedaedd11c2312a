/** How another program starts `pi-ask-web`: two absolute paths, which may hold spaces and quotes. */
export interface Command {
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
  /** What `add` writes, in lines for the user. */
  describe(command: Command): string[];
}

/** How `pi-ask-web setup` registers with one coding agent. */
export interface Registration {
  /** The agent's name, as its makers write it. */
  name: string;
  configs: ConfigFile[];
  /** Writes the files that go with the configuration. Returns a line for the user, unless they were up to date. */
  addFiles?(command: Command): string | undefined;
  /** Deletes those files. Returns a line for the user, unless there were none. */
  removeFiles?(): string | undefined;
}
