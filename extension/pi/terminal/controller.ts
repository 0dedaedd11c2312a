import { randomUUID } from "node:crypto";
import { type Ask, TERMINAL } from "../../../shared/ask/ask.ts";
import type { Update } from "../../../shared/ask/edits.ts";
import { type Controller, createController } from "../../../shared/steps/controller.ts";

/** The terminal's controller, whichever of the wizard and the dialogs drives it. */
export interface TerminalController extends Controller {
  onChange(listener: () => void): void;
  /**
   * An open dialog cannot be redrawn, so from now on its controller hears nothing, and edits and sends against what
   * it shows. The exception is the updates that `passes`.
   */
  hold(passes: (update: Update) => boolean): void;
  release(): void;
}

export function connectTerminal(ask: Ask): TerminalController {
  let changed = (): void => {};
  let held: { passes(update: Update): boolean; calls: (() => void)[] } | undefined;
  const deliver = (call: () => void): unknown => (held ? held.calls.push(call) : call());

  const controller = createController(ask.state, randomUUID(), {
    edit(edits) {
      // What the guard releases as the ask ends stays in the steps, from where it returns to the prompt.
      if (ask.signal.aborted) return;
      const reason = ask.edit(edits);
      deliver(() => {
        controller.saved(edits.map(({ revision }) => revision));
        if (reason) controller.refused({ reason });
      });
    },
    secrets: (steps) => ask.setSecrets(TERMINAL, steps),
    end(endRequest) {
      const refusal = ask.end(endRequest, TERMINAL);
      if (refusal) deliver(() => controller.refused(refusal));
    },
    changed: () => changed(),
  });

  ask.subscribe((event) => {
    if (event.type !== "updates") return;
    for (const update of event.updates) {
      if (held?.passes(update)) controller.receive([update]);
      else deliver(() => controller.receive([update]));
    }
  });

  return Object.assign(controller, {
    onChange(listener: () => void): void {
      changed = listener;
    },
    hold(passes: (update: Update) => boolean): void {
      held = { passes, calls: [] };
    },
    release(): void {
      const calls = held?.calls ?? [];
      held = undefined;
      for (const call of calls) call();
    },
  });
}
