// A minimal ask_user tool. The tests use it to compete for the tool's name, and the benchmark uses it as its floor.
export default function bare(pi) {
  pi.registerTool({
    name: "ask_user",
    label: "Ask",
    description: "Ask the user.",
    parameters: { type: "object", properties: { questions: { type: "array", items: { type: "object" } } } },
    async execute(_id, { questions: [{ question, options }] }, signal, _update, ctx) {
      const labels = options.map(({ label }) => label);
      return {
        content: [{ type: "text", text: String(await ctx.ui.select(question, labels, { signal })) }],
        details: {},
      };
    },
  });
}
