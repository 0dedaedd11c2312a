// Sends a notification to what the setting `notify` names.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { unescape as decodePercents } from "node:querystring";
import { describeError } from "../../../shared/text/excerpt.ts";
import type { Notification } from "./notification.ts";

const PATIENCE_SECONDS = 10;

/** A header holds only ASCII. ntfy reads any other text as an encoded word of RFC 2047. */
function headerValue(text: string): string {
  const isPlain = /^[ -~]*$/.test(text) && !text.includes("=?");
  return isPlain ? text : `=?UTF-8?B?${Buffer.from(text).toString("base64")}?=`;
}

async function post(address: string, { title, text, url }: Notification, signal: AbortSignal): Promise<void> {
  const { origin, pathname, search, username, password } = new URL(address);
  const headers = new Headers({ Title: headerValue(title), "Content-Type": "text/plain; charset=utf-8" });
  if (url) headers.set("Click", url);
  // `fetch` refuses an address that has a user name in it.
  const login = Buffer.from(decodePercents(`${username}:${password}`)).toString("base64");
  if (username || password) headers.set("Authorization", `Basic ${login}`);
  // A redirect could take the link to another host, or turn the POST into a GET that only seems to succeed.
  const response = await fetch(origin + pathname + search, {
    method: "POST",
    headers,
    body: text,
    redirect: "manual",
    signal,
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`it answered with the status ${response.status}`);
}

async function run([program = "", ...args]: string[], notification: Notification, signal: AbortSignal): Promise<void> {
  const { title, text, url = "" } = notification;
  const env = { ...process.env, ASK_TITLE: title, ASK_TEXT: text, ASK_URL: url };
  const child = spawn(program, args, { env, signal, killSignal: "SIGKILL", stdio: "ignore", windowsHide: true });
  const [code, killedBy] = await once(child, "exit");
  if (code !== 0) throw new Error(killedBy ? `it was ended by ${killedBy}` : `it exited with ${code}`);
}

function causeOf(error: unknown): string {
  // `fetch` says only that it failed, and gives the reason as the cause.
  const cause = (error instanceof Error && error.cause) || error;
  const { code } = cause as NodeJS.ErrnoException;
  return code === "ENOENT" ? "there is no such program" : describeError(cause) || String(code);
}

/** Whoever knows the whole address can read every notification, and a host may save our warnings in its transcript. */
export function nameOf(target: string | string[]): string {
  return typeof target === "string" ? new URL(target).host : (target[0] ?? "");
}

/** Rejects with a sentence that names the cause. `stopped` gives up sooner than the time limit does. */
export async function sendNotification(
  target: string | string[],
  notification: Notification,
  stopped?: AbortSignal,
): Promise<void> {
  const timeout = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
  const signal = stopped ? AbortSignal.any([timeout, stopped]) : timeout;
  try {
    await (typeof target === "string" ? post(target, notification, signal) : run(target, notification, signal));
  } catch (error) {
    const cause = timeout.aborted ? `it did not finish in ${PATIENCE_SECONDS} s` : causeOf(error);
    throw new Error(`The notification through ${nameOf(target)} failed: ${cause}.`);
  }
}
