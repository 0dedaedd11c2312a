// Another extension: it uses the public API, and opens dialogs of its own.
import { askQuestion, askQuestions } from "pi-ask-web";
import { log } from "./probe.ts";

export default function caller(pi) {
  let controller: AbortController;
  // This comes after every extension's `session_start`. The old Pi takes commands before then.
  pi.on("resources_discover", () => log("ready", true));
  pi.registerCommand("call", {
    handler: async (json, ctx) => {
      const { one, many, review, broken } = JSON.parse(json);
      const fail = () => Promise.reject(new Error("no dialogs today"));
      const used = broken ? Object.create(ctx, { ui: { value: { ...ctx.ui, select: fail } } }) : ctx;
      controller = new AbortController();
      const asked = many
        ? askQuestions(many, used, controller.signal, review)
        : askQuestion(one, used, controller.signal);
      log("api", await asked);
    },
  });
  pi.registerCommand("call-abort", { handler: async () => controller.abort() });
  pi.registerCommand("dialog", {
    handler: async (json, ctx) => {
      const [kind, title, detail = kind === "select" ? ["OK"] : ""] = JSON.parse(json);
      log("dialog", (await ctx.ui[kind](title, detail)) ?? null);
    },
  });
  pi.registerCommand("dialog-source", {
    handler: async (_, { ui }) => log("source", [ui.select, ui.confirm, ui.input].join()),
  });
  pi.registerCommand("new-when-blocked", {
    handler: async (_, ctx) => {
      pi.events.on("herdr:blocked", ({ active }) => active && setTimeout(() => ctx.newSession(), 300));
    },
  });
}
