export interface Pane {
  id: string;
  socket: string;
}

/** The Herdr 1 pane that the agent runs in. */
export function herdrPane(env: NodeJS.ProcessEnv = process.env): Pane | undefined {
  const { HERDR_ENV, HERDR_PANE_ID: id, HERDR_SOCKET_PATH: path } = env;
  if (HERDR_ENV !== "1" || !id || !path) return undefined;
  return { id, socket: process.platform === "win32" ? `\\\\.\\pipe\\${path}` : path };
}

/** Herdr 2 sets `HC_TERMINAL_ID`, and has no socket for us. */
export function inHerdr(env: NodeJS.ProcessEnv = process.env): boolean {
  return herdrPane(env) !== undefined || Boolean(env.HC_TERMINAL_ID);
}
