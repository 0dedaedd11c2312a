import { randomUUID } from "node:crypto";
import { type Ask, TERMINAL } from "../../../shared/ask/ask.ts";
import type { Update } from "../../../shared/ask/edits.ts";
import type { Refusal } from "../../../shared/ask/outcome.ts";
import type { Action } from "../../../shared/steps/actions.ts";
import { isMasked } from "../../../shared/steps/choosing.ts";
import { type Controller, createController } from "../../../shared/steps/controller.ts";
import type { Steps } from "../../../shared/steps/state.ts";
import { isWritten, type Written } from "../../../shared/steps/written.ts";

/** A key that changed a text. `at` is by `performance.now()`. `written` is absent for a secret. */
export interface Typing {
  at: number;
  written?: Written;
}

/** The terminal's controller, whichever of the wizard and the dialogs drives it. */
export interface TerminalController extends Controller {
  /** Set while the last thing that the user did here was to change a text. */
  readonly typing: Typing | undefined;
  /** Set while a send waits for git to confirm the ask's changes. It settles once the send is used or refused. */
  readonly sending: Promise<void> | undefined;
  onChange(listener: () => void): void;
  /**
   * An open dialog cannot be redrawn, so from now on its controller hears nothing, and edits and sends against what
   * it shows. The exception is the updates that `passes`.
   */
  hold(passes: (update: Update) => boolean): void;
  release(): void;
}

const TYPES: Action["type"][] = ["key", "paste", "edit", "backspace"];

function connect(ask: Ask): TerminalController {
  let typing: Typing | undefined;
  let changed = (): void => {};
  let held: { passes(update: Update): boolean; calls: (() => void)[] } | undefined;
  const deliver = (call: () => void): unknown => (held ? held.calls.push(call) : call());

  let sending: Promise<void> | undefined;

  function refuse(refusal: Refusal | undefined): void {
    if (refusal && !ask.signal.aborted) deliver(() => controller.refused(refusal));
  }

  const controller = createController(ask.state, randomUUID(), {
    edit(edits) {
      // What the guard releases as the ask ends stays in the steps, from where it returns to the prompt.
      if (ask.signal.aborted) return;
      const written = edits.map(({ change }) => change).findLast(isWritten);
      if (written) typing = { at: performance.now(), written };
      const reason = ask.edit(edits);
      deliver(() => {
        controller.saved(edits.map(({ revision }) => revision));
        if (reason) controller.refused({ reason });
      });
    },
    secrets: (steps) => ask.setSecrets(TERMINAL, steps),
    end(endRequest) {
      const ending = ask.end(endRequest, TERMINAL);
      if (!(ending instanceof Promise)) return refuse(ending);
      const settled = ending.then(refuse).finally(() => {
        if (sending !== settled) return;
        sending = undefined;
        changed();
      });
      sending = settled;
      changed();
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

  return {
    ...controller,
    get steps(): Steps {
      return controller.steps;
    },
    get typing(): Typing | undefined {
      return typing;
    },
    get sending(): Promise<void> | undefined {
      return sending;
    },
    dispatch(action: Action): void {
      if (!ask.signal.aborted) typing = undefined;
      controller.dispatch(action);
      if (isMasked(controller.steps) && TYPES.includes(action.type)) typing = { at: performance.now() };
    },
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
  };
}

const controllers = new WeakMap<Ask, TerminalController>();

/** An ask has one controller in the terminal, which keeps the user's place while the ask is folded. */
export function connectTerminal(ask: Ask): TerminalController {
  const controller = controllers.get(ask) ?? connect(ask);
  controllers.set(ask, controller);
  return controller;
}
