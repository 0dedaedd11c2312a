/** An agent's id is the id of its session. Each further process of that session gets one more `+` after it. */
export const sessionOf = (agent: string): string => agent.replace(/\++$/, "");
