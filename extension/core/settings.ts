import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeJson } from "./text/decode.ts";

export interface Settings {
  open: "pane" | "browser" | "never";
  openCommand: string[] | undefined;
  page: boolean;
  /** Whether this agent shares its server, and so its tab, with the others. */
  inbox: boolean;
  /** 0 means any free port. */
  port: number;
  /** The address of a forward to `port`, such as `tailscale serve`. It ends in a slash. */
  url: string | undefined;
  /** Seconds that the server waits for the next ask while a tab is open. */
  linger: number;
  terminal: "wizard" | "dialogs";
  review: "batch" | "always" | "never";
  timeouts: boolean;
  rpc: boolean;
  /** Whether Pi in print or JSON mode asks in a connected tab. */
  headless: boolean;
  bell: boolean;
  /** Whether the tab only lists permission prompts and other extensions' dialogs, or can answer them too. */
  permissions: "list" | "answer";
  /** Where a user who is away is told that an agent waits: a URL to post to, or a command's arguments. */
  notify: string | string[] | undefined;
  /** Seconds without a key or click before that happens. */
  notifyAfter: number;
  toolName: string;
}

interface Rule<T> {
  fallback: T;
  expected: string;
  /** Gives `undefined` for a bad value. From the environment, every value is a string. */
  read(value: unknown): T | undefined;
}

export const SETTINGS_FILE = "ask-web.json";

const word = (value: unknown): string => (typeof value === "object" ? "" : String(value).trim().toLowerCase());

function oneOf<T extends string>(fallback: T, ...others: T[]): Rule<T> {
  const all = [fallback, ...others];
  return { fallback, expected: `one of ${all.join(", ")}`, read: (value) => all.find((name) => name === word(value)) };
}

const SWITCH: Rule<boolean> = {
  fallback: true,
  expected: "true or false",
  read(value) {
    if (/^(true|yes|on|1)$/.test(word(value))) return true;
    return /^(false|no|off|0)$/.test(word(value)) ? false : undefined;
  },
};

function numberUpTo(max: number, value: unknown): number | undefined {
  return /^\d+(\.\d+)?$/.test(word(value)) && Number(value) <= max ? Number(value) : undefined;
}

function readArguments(value: unknown): string[] | undefined {
  let list = value;
  if (typeof value === "string") {
    try {
      list = JSON.parse(value);
    } catch {
      // Plain words are split at spaces. Quotes are refused, because no shell runs to interpret them.
      list = /["']|^\s*\[/.test(value) ? undefined : value.trim().split(/\s+/);
    }
  }
  return Array.isArray(list) && list.every((part) => typeof part === "string") && list[0] ? list : undefined;
}

function readOpenCommand(value: unknown): string[] | undefined {
  const command = readArguments(value)?.map((part) => part.replace(/\{url\}/gi, "{url}"));
  return command?.some((part) => part.includes("{url}")) ? command : undefined;
}

/** Plain words are not taken for a command, since `ntfy.sh/topic` without its `https://` would pass for one. */
function readNotify(value: unknown): Settings["notify"] {
  if (typeof value !== "string" || /^\s*\[/.test(value)) return readArguments(value);
  return /^\s*https?:\/\//i.test(value) && URL.canParse(value) ? new URL(value).href : undefined;
}

function readUrl(value: unknown): string | undefined {
  if (typeof value !== "string" || !URL.canParse(value)) return undefined;
  const { protocol, hostname, origin, pathname, username, search, hash } = new URL(value);
  // Over plain HTTP, a browser gives its cryptography only to a page on loopback.
  const secure = protocol === "https:" || (protocol === "http:" && /^(127\.0\.0\.1|(.+\.)?localhost)$/.test(hostname));
  // The host goes into a security policy, where `*` or `;` would mean more.
  if (!secure || !/^[\w.-]+$/.test(hostname) || username || search || hash) return undefined;
  return origin + pathname.replace(/\/?$/, "/");
}

const RULES: { [Name in keyof Settings]: Rule<Settings[Name]> } = {
  open: oneOf("pane", "browser", "never"),
  openCommand: { fallback: undefined, expected: 'a list of arguments with "{url}"', read: readOpenCommand },
  page: SWITCH,
  inbox: SWITCH,
  port: {
    fallback: 0,
    expected: "a whole number from 1 to 65535, or any",
    read(value) {
      const port = word(value) === "any" ? 0 : numberUpTo(65_535, value);
      return Number.isInteger(port) ? port : undefined;
    },
  },
  url: { fallback: undefined, expected: "an https:// address, with no user name, ? or #", read: readUrl },
  linger: { fallback: 8 * 3600, expected: "seconds, from 0 to 2000000", read: (value) => numberUpTo(2_000_000, value) },
  terminal: oneOf("wizard", "dialogs"),
  review: oneOf("batch", "always", "never"),
  timeouts: SWITCH,
  rpc: SWITCH,
  headless: { ...SWITCH, fallback: false },
  bell: SWITCH,
  permissions: oneOf("list", "answer"),
  notify: { fallback: undefined, expected: "an https:// or http:// address, or a list of arguments", read: readNotify },
  notifyAfter: { fallback: 60, expected: "seconds, from 0 to 86400", read: (value) => numberUpTo(86_400, value) },
  toolName: {
    fallback: "ask_user",
    expected: "up to 64 letters, digits, _ or -",
    read: (value) => (typeof value === "string" ? /^[\w-]{1,64}$/.exec(value.trim())?.[0] : undefined),
  },
};

const variableOf = (name: string): string => `PI_ASK_WEB_${name.replace(/[A-Z]/g, "_$&").toUpperCase()}`;

/** The environment variables that override the file. */
export const SETTING_VARIABLES: string[] = Object.keys(RULES).map(variableOf);

async function readFile(folder: string, warnings: string[]): Promise<object> {
  try {
    const stored = (await decodeJson(readFileSync(join(folder, SETTINGS_FILE)))) ?? {};
    if (typeof stored !== "object" || Array.isArray(stored)) throw new Error("not a JSON object");
    return stored;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== "ENOENT") warnings.push(`${SETTINGS_FILE} is ignored: ${message}.`);
    return {};
  }
}

/** Reads `ask-web.json` in `folder`. Environment variables override it. A bad setting gives a warning and its default. */
export async function loadSettings(
  folder: string,
  env: NodeJS.ProcessEnv = process.env,
): Promise<{ settings: Settings; warnings: string[] }> {
  const warnings: string[] = [];
  const loose = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");
  const stored = new Map(
    Object.entries(await readFile(folder, warnings)).map(([key, value]) => [loose(key), { key, value }]),
  );
  const chosen: Partial<Settings> = {};
  const defaults: Record<string, unknown> = {};

  for (const [name, rule] of Object.entries(RULES)) {
    const variable = variableOf(name);
    const given = env[variable] || stored.get(loose(name))?.value;
    stored.delete(loose(name));
    defaults[name] = rule.fallback;
    if (given === undefined || given === null) continue;
    const value = rule.read(given);
    if (value !== undefined) Object.assign(chosen, { [name]: value });
    else
      warnings.push(
        `${name} in ${env[variable] ? variable : SETTINGS_FILE} must be ${rule.expected}. Using the default.`,
      );
  }
  for (const { key } of stored.values()) {
    // Anything but words may be a notification's address in the wrong place, and warnings end up in transcripts.
    const shown = /^[a-z _-]{1,40}\d?$/i.test(key) ? JSON.stringify(key) : "whose name is not a plain word";
    if (key !== "$schema") warnings.push(`${SETTINGS_FILE} has an unknown setting, ${shown}.`);
  }
  // A user who sets `openCommand` expects it to run, so `open` then defaults to the browser.
  if (chosen.openCommand) chosen.open ??= "browser";
  if (chosen.url && !chosen.port) {
    warnings.push("url is ignored, since it needs a fixed port. Set port to the one that the forward leads to.");
    chosen.url = undefined;
  }
  return { settings: { ...(defaults as unknown as Settings), ...chosen }, warnings };
}
