import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect } from "@playwright/test";
import { onRecords } from "../../scripts/pi.ts";
import { call, type Host, type Launch, LINK, LINK_MS, until } from "./host.ts";

/** Real Pi in RPC mode, with this as its client. */
export function startRpc(host: Host, launch: Launch = {}) {
  const { program, args, cwd, env } = host.command(launch);
  const child = spawn(program, [...args, "--mode", "rpc"], { cwd, env });
  const exited = once(child, "close");
  const records = [];
  let stderr = "";
  let dialogsSeen = 0;
  let linksSeen = 0;
  let requests = 0;
  onRecords(child.stdout, (record) => record.type === "message_update" || records.push(record));
  child.stderr.on("data", (data) => {
    stderr += data;
  });
  child.stdin.on("error", () => {});
  host.stops.push(() => child.kill("SIGKILL") && exited);

  const send = (record: object) => child.stdin.write(`${JSON.stringify(record)}\n`);
  const dialogs = () => records.filter(({ method }) => ["select", "input", "confirm", "editor"].includes(method));
  const notices = (): string[] => records.filter(({ method }) => method === "notify").map(({ message }) => message);
  const turnsEnded = () => records.filter(({ type }) => type === "agent_end").length;

  const rpc = {
    child,
    exited,
    records,
    send,
    dialogs,
    notices,
    stderr: () => stderr,
    request(record: object) {
      const id = `request-${requests++}`;
      send({ id, ...record });
      return until(() => records.find((reply) => reply.id === id), `a reply to ${JSON.stringify(record)}`);
    },
    prompt: (message = "Go on.") => send({ type: "prompt", message, streamingBehavior: "followUp" }),
    /** Has the model call the tool. */
    ask(args: unknown, name?: string) {
      host.turns.push(call(args, name));
      rpc.prompt();
    },
    /** Like `ask`, for an agent that runs beside others. The tool's result goes into `result`. */
    askAs(args: unknown) {
      const prompt = `Prompt ${host.scripts.size}`;
      host.scripts.set(prompt, call(args));
      rpc.prompt(prompt);
    },
    async result(index = 0) {
      const ends = () => records.filter(({ type }) => type === "tool_execution_end");
      return (await until(() => ends()[index], "a tool result")).result.content[0].text;
    },
    idle: (turns = 1) => until(() => turnsEnded() >= turns, "the agent to finish"),
    /** The next link that Pi notifies. */
    link() {
      const index = linksSeen++;
      return until(() => notices().join("\n").match(LINK)?.[index], "a link", LINK_MS).catch((error) => {
        throw new Error(`${error.message} Pi said: ${JSON.stringify([...notices(), stderr])}`);
      });
    },
    /** The next dialog that Pi opens. */
    async dialog() {
      const index = dialogsSeen++;
      const dialog = await until(() => dialogs()[index], "a dialog");
      const reply = (fields: object) => send({ type: "extension_ui_response", id: dialog.id, ...fields });
      return { ...dialog, reply: (value: unknown) => reply({ value }), dismiss: () => reply({ cancelled: true }) };
    },
    /** Answers the next dialogs: a select with the row that contains the text, an input with the text, and null with Esc. */
    async answer(...replies: (string | null)[]) {
      for (const text of replies) {
        const dialog = await rpc.dialog();
        const value = dialog.method === "select" ? dialog.options.find((row) => row.includes(text)) : text;
        if (text !== null) expect(value, `${text} among ${dialog.options}`).toBeDefined();
        if (text === null) dialog.dismiss();
        else dialog.reply(value);
      }
    },
  };
  return rpc;
}
