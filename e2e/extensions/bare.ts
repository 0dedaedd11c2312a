// The least that an ask_user can be: a rival for its name in the tests, and the floor in the benchmark.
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
