import { createEventBus } from "@mariozechner/pi-coding-agent";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scaled } from "../scripts/property-runs.ts";
import relay from "./relay.ts";

/** Fires the handlers itself, to reach every order of events. */
function start() {
  const handlers = {};
  const events = createEventBus();
  const seen = [];
  events.on("herdr:blocked", (event) => seen.push(event));
  relay({ on: (name, handler) => Object.assign(handlers, { [name]: handler }), events });
  return { seen, fire: (name, event = { kind: "select" }, hasUI = true) => handlers[name](event, { hasUI }) };
}

test.each([
  [{ kind: "select", title: "Two\nlines\u200b\x1b" }, "Two lines"],
  [{ kind: "input", title: "語".repeat(100) }, "語".repeat(80)],
  [{ kind: "editor" }, "editor dialog"],
])("labels %j", (event, title) => {
  const { seen, fire } = start();
  fire("ui_prompt_start", event);
  expect(seen).toEqual([{ active: true, label: `Waiting for your answer: ${title}` }]);
});

test("an end before its start, a custom component and a run without UI report nothing", () => {
  const { seen, fire } = start();
  fire("ui_prompt_end");
  fire("ui_prompt_start");
  fire("ui_prompt_start", { kind: "custom" });
  fire("ui_prompt_start", { kind: "select" }, false);
  expect(seen).toEqual([]);
});

test("in any order of events, reports alternate and end balanced", () => {
  const names = fc.array(fc.constantFrom("ui_prompt_start", "ui_prompt_end"));
  const property = fc.property(names, names, (before, after) => {
    const { seen, fire } = start();
    for (const name of [...before, "session_shutdown", ...after]) fire(name);
    expect(seen.map((event) => event.active)).toEqual(seen.map((_, index) => index % 2 === 0));
    expect(seen.length % 2).toBe(0);
  });
  fc.assert(property, { numRuns: scaled(100) });
});
