import { createContext } from "preact";
import type { Draft } from "../../shared/draft.ts";
import type { PageMessage } from "../../shared/protocol.ts";
import { type Connection, randomId } from "../connection/connection.ts";

/** A data URL, or the reason there is none. Neither while it loads. */
export interface Picture {
  url?: string;
  error?: string;
}

type Kind = Extract<PageMessage, { type: "fetch" }>["kind"];

/** One ask's images: those that its markdown names, and those that the user attaches. */
export interface Pictures {
  load(kind: Kind, source: string): Promise<Picture>;
  arrived(source: string, picture: Picture): void;
  /** Uploads an image and returns its id. */
  attach(url: string): string;
  /** After a reconnect: repeats the open requests, and the uploads that `drafts` need and Pi's `known` lack. */
  resend(drafts: Draft[], known: Draft[]): void;
}

export const PicturesContext = createContext<Pictures | undefined>(undefined);

export function createPictures(ask: string, connection: Connection): Pictures {
  const loads = new Map<string, Promise<Picture>>();
  const waiting = new Map<string, { kind: Kind; resolve: (picture: Picture) => void }>();
  const attached = new Map<string, string>();

  function upload(id: string): void {
    const url = attached.get(id);
    if (url) connection.send({ type: "attach", ask, id, data: url.slice(url.indexOf(",") + 1) });
  }

  return {
    load(kind, source) {
      const load =
        loads.get(source) ??
        new Promise<Picture>((resolve) => {
          waiting.set(source, { kind, resolve });
          connection.send({ type: "fetch", ask, kind, source });
        });
      loads.set(source, load);
      return load;
    },
    arrived(source, picture) {
      waiting.get(source)?.resolve(picture);
      waiting.delete(source);
    },
    attach(url) {
      const id = randomId();
      attached.set(id, url);
      loads.set(id, Promise.resolve({ url }));
      upload(id);
      return id;
    },
    resend(drafts, known) {
      const idsOf = (list: Draft[]): string[] => list.flatMap((draft) => draft.images.map(({ id }) => id));
      for (const id of idsOf(drafts)) if (!idsOf(known).includes(id)) upload(id);
      for (const [source, { kind }] of waiting) connection.send({ type: "fetch", ask, kind, source });
    },
  };
}
