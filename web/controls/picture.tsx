import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { LoadedPicture } from "../asks/pictures.ts";
import { tab } from "../frame/this-tab.ts";
import { Modal } from "./modal.tsx";

interface ImageProps {
  url: string;
  name: string;
  onError?(): void;
}

/** An image that a click opens at its actual size. As an `img`, an SVG runs no script and fetches nothing. */
export function Enlargeable({ url, name, onError }: ImageProps): VNode {
  const [large, setLarge] = useState(false);
  return (
    <>
      <button class="picture" title="Enlarge" onClick={() => setLarge(true)}>
        <img src={url} alt={name} onError={onError} />
      </button>
      {large && (
        <Modal title={name} wide onClose={() => setLarge(false)}>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard */}
          <div class="actual-size" tabIndex={0}>
            <img src={url} alt={name} />
          </div>
        </Modal>
      )}
    </>
  );
}

interface Props {
  kind: "file" | "attachment";
  source: string;
  alt: string;
}

/** An image from the agent's machine, or its name and path with the reason why it is not shown. */
export function Picture({ kind, source, alt }: Props): VNode {
  const ask = tab.shown.peek();
  const [{ url, error }, setLoaded] = useState<LoadedPicture>({});
  useLayoutEffect(() => void ask?.pictures.load(kind, source).then(setLoaded), []);
  const name = alt || source;
  if (url) return <Enlargeable url={url} name={name} onError={() => setLoaded({ error: "the image is damaged" })} />;
  const path = error && alt && kind === "file" ? `${source}: ` : "";
  return <i class="aside">{`${name} (${path}${error ?? "loading…"})`}</i>;
}
