// Kills Pi as it saves the result of an ask: just after, or with KILL_AT="before the save" just before.
export default function killAtResult(pi) {
  const kill = () => process.kill(process.pid, "SIGKILL");
  const isResult = ({ role }) => role === "toolResult" || role === "custom";
  // Pi saves a message just after this event.
  pi.on("message_end", ({ message }, { sessionManager }) => {
    if (!isResult(message) || message.details?.ask === undefined) return;
    if (process.env.KILL_AT === "before the save") kill();
    for (const method of ["appendMessage", "appendCustomMessageEntry"]) {
      const save = sessionManager[method].bind(sessionManager);
      sessionManager[method] = (...args) => {
        save(...args);
        kill();
      };
    }
  });
}
