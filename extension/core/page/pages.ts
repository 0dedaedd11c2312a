import { Value } from "typebox/value";
import type { PageListener } from "../../../server/client/page-sockets.ts";
import type { AgentAsks } from "../../../server/store/asks.ts";
import type { AskLife } from "../../../server/store/life.ts";
import {
  createServe,
  describeMissing,
  describeStored,
  newsOf,
  type Page,
  snapshotOf,
} from "../../../server/store/serve.ts";
import { needsLinkToAll } from "../../../server/store/waits.ts";
import type { AgentInfo, AgentMessage } from "../../../shared/protocol/messages.ts";
import { PageMessage } from "../../../shared/protocol/page-messages.ts";
import { describeError } from "../../../shared/text/excerpt.ts";
import { quietly } from "../quietly.ts";
import { createImages, type Images } from "./images.ts";

/** One agent's side of all the pages that can see it. It knows nothing of how their messages travel. */
export interface Pages extends PageListener {
  /** Names the session whose stored asks these pages may change. */
  identify(agent: string): void;
  /** Shows an open ask until it ends. `noImages` says why no image can be attached, if none can. */
  show(ask: AskLife, cwd: string, noImages?: string): void;
  /** Shows the model's answer to an ask's Reply instead. */
  setProse(ask: string, text: string): void;
  /** Says where in Herdr the agent is. It holds for later asks too, until it is said again. */
  setPane(pane: NonNullable<AgentInfo["pane"]>): void;
  connected(): Page[];
  /** The ids of all pages that have joined, in order. */
  visitors(): string[];
}

interface Shown {
  ask: AskLife;
  images: Images;
  noImages: string | undefined;
}

/** What a page can have the agent do, apart from its asks. */
export interface AgentActions {
  /** Brings the agent's terminal to the front. */
  focus(): void;
  /** Gives the ask that shows these changes. Rejects with the reason if there is none. */
  review(changes: string): Promise<AskLife>;
}

export function createPages(asks: AgentAsks, actions: AgentActions): Pages {
  const pages = new Set<Page>();
  const visitors = new Set<string>();
  const shown = new Map<string, Shown>();
  const serve = createServe();
  let agent: string | undefined;
  /** Absent before the first ask, and once the process is exiting. */
  let info: AgentInfo | undefined;
  let prose: Extract<AgentMessage, { type: "prose" }> | undefined;

  const maySee = (page: Page, ask: AskLife): boolean => page.all === true || !needsLinkToAll(ask.stored.state);
  const shownTo = (page: Page): Shown[] => [...shown.values()].filter(({ ask }) => maySee(page, ask));

  /** `about` is the ask that the message tells of, if it tells of one. */
  function broadcast(message: AgentMessage | undefined, about?: AskLife): void {
    for (const page of pages) if (message && (!about || maySee(page, about))) page.send(message);
  }

  function describeAgent(to: Iterable<Page> = pages): void {
    for (const page of to) if (info) page.send({ type: "agent", info, open: shownTo(page).map(({ ask }) => ask.id) });
  }

  const askMessage = ({ ask, noImages }: Shown): AgentMessage => ({
    type: "ask",
    ask: { ...snapshotOf(ask), noImages },
  });

  /** A file that cannot be read is reported when an ask needs it, and not here. */
  function withAsk(page: Page, id: string, use: (ask: AskLife) => void, missing?: () => void): void {
    quietly(() => {
      const ask = asks.find(id);
      if (ask && ask.stored.state.agent === agent && maySee(page, ask)) use(ask);
      else if (!asks.has(id)) missing?.();
    });
  }

  async function startReview(page: Page, request: string, changes: string): Promise<void> {
    try {
      // A link to one agent can be in another program's hands. It reads only what that agent chose to show.
      if (!page.all) throw new Error("Only the link to all agents can start a review.");
      page.send({ type: "review", request, ask: (await actions.review(changes)).id });
    } catch (error) {
      page.send({ type: "review", request, error: describeError(error) });
    }
  }

  function receive(page: Page, message: PageMessage): void {
    const { ask: id } = message;
    const images = shownTo(page).find(({ ask }) => ask.id === id)?.images;
    if (message.type === "focus") actions.focus();
    else if (message.type === "review") void startReview(page, id, message.changes);
    else if (message.type === "fetch")
      void images?.fetch(message).then((picture) => page.send({ type: "picture", ask: id, ...picture }));
    else if (message.type === "attach") {
      const reason = images?.attach(message);
      if (images) page.send({ type: "attached", ask: id, id: message.id });
      if (reason) page.send({ type: "refused", ask: id, reason });
    } else {
      const reply = describeMissing(message);
      const ifMissing = (): void => reply && page.send(reply);
      withAsk(page, id, (ask) => serve(page, ask, message), ifMissing);
    }
  }

  const savingMessage = (): AgentMessage => ({ type: "saving", problem: asks.store.problem() });
  asks.store.onProblemChange(() => broadcast(savingMessage()));

  asks.subscribe((ask, event) => {
    if (ask.stored.state.agent !== agent) return;
    // An ask that this process holds is shown again by `show`.
    const isUnheldAndOpen = event.type === "reopened" && !asks.held().includes(ask);
    broadcast(isUnheldAndOpen ? describeStored(ask) : newsOf(ask, event), ask);
    if (event.type !== "ended" || !shown.delete(ask.id)) return;
    if (event.outcome.interrupted) info = undefined;
    describeAgent();
  });

  return {
    joined(page) {
      pages.add(page);
      if (!page.only) visitors.add(page.id);
      // The server cannot tell of an ask that ended after the page had joined it, that is held, or that is not on the disk.
      const ended = new Set([...asks.lastEnded(), ...asks.held().map(({ id }) => id)]);
      for (const id of ended) withAsk(page, id, (ask) => ask.stored.state.ended && page.send(describeStored(ask)));
      if (prose) page.send(prose);
      describeAgent([page]);
      for (const entry of shownTo(page)) page.send(askMessage(entry));
      if (asks.store.problem()) page.send(savingMessage());
    },
    left(page) {
      pages.delete(page);
      if ([...pages].some(({ id }) => id === page.id)) return;
      // A secret in a tab that may be closed must not hold up a send from elsewhere.
      for (const { ask } of shown.values()) if (ask.secrets.has(page.id)) ask.setSecrets(page.id, []);
    },
    received(page, message) {
      if (!Value.Check(PageMessage, message)) return false;
      receive(page, message);
      return true;
    },
    identify(id) {
      agent = id;
    },
    show(ask, cwd, noImages) {
      if (shown.get(ask.id)?.ask === ask) return;
      const entry = { ask, images: createImages(ask, cwd), noImages };
      shown.set(ask.id, entry);
      info = { ...ask.stored.state.info, pane: info?.pane };
      describeAgent();
      broadcast(askMessage(entry), ask);
    },
    setProse(ask, text) {
      prose = { type: "prose", ask, text };
      broadcast(prose);
    },
    setPane(pane) {
      info &&= { ...info, pane };
      describeAgent();
    },
    connected: () => [...pages].filter(({ only }) => !only),
    visitors: () => [...visitors],
  };
}
