import { randomUUID } from "node:crypto";
import type { Page } from "../../../server/client/page-sockets.ts";
import { TICKET_MS } from "../../../shared/protocol/constants.ts";
import type { PageMessage } from "../../../shared/protocol/page-messages.ts";
import type { Shown } from "./shown.ts";

/** Applies one message from a page to the waiting ask, and replies to that page. */
export function receive(page: Page, shown: Shown, message: PageMessage): void {
  const { ask, images, tickets } = shown;
  const about = { ask: ask.id };
  switch (message.type) {
    case "edit": {
      const reason = ask.edit(message.edits);
      page.send({ ...about, type: "saved", revisions: [...new Set(message.edits.map((edit) => edit.revision))] });
      if (reason) page.send({ ...about, type: "refused", reason });
      break;
    }
    case "ticket": {
      for (const [unused, expiry] of tickets) if (expiry < Date.now()) tickets.delete(unused);
      const ticket = randomUUID();
      tickets.set(ticket, Date.now() + TICKET_MS);
      page.send({ ...about, type: "ticket", request: message.request, ticket });
      break;
    }
    case "end": {
      const { ticket, endRequest } = message;
      const valid = Date.now() < (tickets.get(ticket) ?? 0);
      tickets.delete(ticket);
      const refusal = valid
        ? ask.end(endRequest, page.id)
        : { reason: "That reached the agent too late, and was not used." };
      if (refusal) page.send({ ...about, type: "refused", ticket, ...refusal });
      break;
    }
    case "active":
      ask.touch(message.step);
      break;
    case "secrets":
      ask.setSecrets(page.id, message.steps);
      break;
    case "focus":
      shown.focus();
      break;
    case "attach": {
      const reason = images.attach(message);
      page.send({ ...about, type: "attached", id: message.id });
      if (reason) page.send({ ...about, type: "refused", reason });
      break;
    }
    case "fetch":
      void images.fetch(message).then((picture) => page.send({ ...about, type: "picture", ...picture }));
  }
}
