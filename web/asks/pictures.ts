import type { Draft } from "../../shared/kinds/draft.ts";
import type { PageMessage } from "../../shared/protocol/page-messages.ts";
import { randomId } from "../../shared/protocol/proof.ts";

/** A data URL, or the reason there is none. Neither while it loads. */
export interface LoadedPicture {
  url?: string;
  error?: string;
}

type Kind = Extract<PageMessage, { type: "fetch" }>["kind"];

/** One ask's images: those that its markdown names, and those that the user attaches. */
export interface Pictures {
  load(kind: Kind, source: string): Promise<LoadedPicture>;
  arrived(source: string, picture: LoadedPicture): void;
  /** Uploads an image and returns its id. */
  attach(url: string): string;
  uploaded(id: string): void;
  isUploading(): boolean;
  /** The bytes of the images attached in this tab that `drafts` still hold. */
  bytesIn(drafts: Draft[]): number;
  /** After a reconnect: repeats the open requests, and the uploads that `drafts` need and the agent's drafts, `known`, lack. */
  resend(drafts: Draft[], known: Draft[]): void;
}

export function createPictures(ask: string, send: (message: PageMessage) => boolean): Pictures {
  const loads = new Map<string, Promise<LoadedPicture>>();
  const waiting = new Map<string, { kind: Kind; resolve: (picture: LoadedPicture) => void }>();
  const attached = new Map<string, string>();
  const uploading = new Set<string>();
  const idsOf = (drafts: Draft[]): string[] => drafts.flatMap((draft) => draft.images.map(({ id }) => id));

  function upload(id: string): void {
    const url = attached.get(id);
    if (url && send({ type: "attach", ask, id, data: url.slice(url.indexOf(",") + 1) })) uploading.add(id);
  }

  return {
    load(kind, source) {
      const load =
        loads.get(source) ??
        new Promise<LoadedPicture>((resolve) => {
          waiting.set(source, { kind, resolve });
          send({ type: "fetch", ask, kind, source });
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
    uploaded: (id) => uploading.delete(id),
    isUploading: () => uploading.size > 0,
    bytesIn: (drafts) => idsOf(drafts).reduce((sum, id) => sum + (attached.get(id)?.length ?? 0) * 0.75, 0),
    resend(drafts, known) {
      uploading.clear();
      for (const id of idsOf(drafts)) if (!idsOf(known).includes(id)) upload(id);
      for (const [source, { kind }] of waiting) send({ type: "fetch", ask, kind, source });
    },
  };
}
