import { expect, test } from "vitest";
import { PageMessage } from "../shared/protocol/page-messages.ts";
import { repairArguments } from "../shared/repair/index.ts";
import { createGate } from "./one-ask.ts";
import { describeStored, snapshotOf } from "./store/serve.ts";
import { asksInMemory, FACTS, waitingAsk } from "./store/testing.ts";

const TYPES = PageMessage.anyOf.map(({ properties }) => properties.type.const);

function behindGate(facts = {}) {
  const questionnaire = repairArguments({ question: "Name?" });
  const ask = waitingAsk(asksInMemory(), { questionnaire, facts: { ...FACTS, ...facts } });
  const gate = createGate(ask.id, "phone");
  const show = () => gate.outgoing({ type: "ask", ask: snapshotOf(ask) });
  const admitted = (id = ask.id) => TYPES.filter((type) => gate.admits({ type, ask: id })).sort();
  const reply = (by: string) => ask.end({ type: "reply", seen: {}, message: "My words" }, by);
  return { ask, gate, show, admitted, reply };
}

test("a page can answer its open ask, and can touch no other", () => {
  const { show, admitted } = behindGate();
  expect(admitted()).toEqual([]);
  show();
  expect(admitted()).toEqual(["active", "attach", "dismiss", "edit", "end", "fetch", "secrets", "texts", "ticket"]);
  expect(admitted("another ask")).toEqual([]);
});

test.each(["permission", "dialog"])("a %s can only be read, also once it has ended", (kind) => {
  const { ask, gate, show, admitted } = behindGate({ wait: { kind } });
  expect(show()).toMatchObject({ ask: { wait: { terminalOnly: true } } });
  expect(admitted()).toEqual(["fetch", "texts"]);
  ask.abort();
  gate.outgoing(describeStored(ask));
  gate.outgoing(describeStored(ask));
  expect(admitted()).toEqual([]);
});

test("a page that comes after the end hears nothing", () => {
  const { ask, gate, admitted, reply } = behindGate();
  reply("laptop");
  expect([gate.outgoing(describeStored(ask)), admitted()]).toEqual([undefined, []]);
});

test("a page that had the ask learns that it ended, but not what another page sent, or which", () => {
  const { ask, gate, show, admitted, reply } = behindGate();
  show();
  reply("laptop");
  const told = gate.outgoing(describeStored(ask));
  expect(told).toMatchObject({ ended: { replied: true } });
  expect(JSON.stringify(told)).not.toMatch(/My words|laptop/);
  expect(admitted()).toEqual(["edit"]);
  for (const type of ["prose", "texts", "picture"]) expect(gate.outgoing({ type, ask: ask.id })).toBeUndefined();
});

test("the page that sent the answer sees it, also through a later process of its agent", () => {
  const { ask, gate, reply } = behindGate();
  reply("phone");
  expect(gate.outgoing(describeStored(ask))).toMatchObject({ ended: { by: "phone", got: [{ text: "My words" }] } });
});
