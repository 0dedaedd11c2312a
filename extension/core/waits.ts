// Lists in the tab what an agent waits for besides a question: a permission, a dialog, or its next prompt.
import type { AgentAsks } from "../../server/store/asks.ts";
import type { AskLife } from "../../server/store/life.ts";
import type { Outcome } from "../../shared/ask/ending.ts";
import type { Questionnaire } from "../../shared/ask/question.ts";
import { questionnaireFor } from "../../shared/ask/started.ts";
import { isIdle } from "../../shared/ask/wait.ts";
import type { Asking } from "./asking.ts";
import type { Host } from "./host.ts";
import type { SecretFiles } from "./secrets.ts";
import type { Settings } from "./settings.ts";

export interface Waits {
  /**
   * Shows the permission prompt or dialog that `host.wait` names, until it ends or `closed` fires. It starts no server,
   * and takes an answer only if the settings allow that. Undefined if it was never shown.
   */
  showWait(questionnaire: Questionnaire, host: Host, closed?: AbortSignal): Promise<Outcome | undefined>;
  /** Lists an agent that has stopped, with its last message, unless it has gone on by then. It starts no server. */
  showIdle(message: string, host: Host, isStillIdle: () => boolean): Promise<AskLife | undefined>;
  /** The agent has got a prompt. What the user was writing to it moves to Unsent. */
  endIdle(): void;
}

interface WaitsOptions {
  asks: Pick<AgentAsks, "held">;
  asking: Pick<Asking, "call" | "start">;
  secrets: Pick<SecretFiles, "hide">;
  stopped: AbortSignal;
  /** Undefined if the wait is not to be shown. */
  settingsFor(host: Host): Promise<Settings | undefined>;
}

export function createWaits({ asks, asking, secrets, stopped, settingsFor }: WaitsOptions): Waits {
  function endIdle(): void {
    for (const held of asks.held()) if (isIdle(held.stored.state)) held.answeredInHost([]);
  }

  return {
    async showWait(given, host, closed) {
      const settings = await settingsFor(host);
      if (!settings || !host.wait) return undefined;
      const wait = settings.permissions === "answer" ? host.wait : { ...host.wait, terminalOnly: true as const };
      const aborted = closed ? AbortSignal.any([closed, stopped]) : stopped;
      return asking.call(secrets.hide(given), { ...host, wait }, settings, aborted);
    },
    async showIdle(message, host, isStillIdle) {
      const settings = await settingsFor(host);
      if (!settings) return undefined;
      const idle = await asking.start(
        questionnaireFor({ message: secrets.hide(message) }),
        { ...host, wait: { kind: "idle" } },
        settings,
      );
      if (!isStillIdle() || stopped.aborted) endIdle();
      return idle;
    },
    endIdle,
  };
}
