import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { LoadedPicture } from "../asks/pictures.ts";
import { tab } from "../asks/this-tab.ts";
import { Modal } from "./modal.tsx";

interface ImageProps {
  url: string;
  name: string;
  onError?(): void;
  /** It may be transparent, so its backing is chosen to suit it. */
  backed?: boolean;
}

const SAMPLE_SIDE = 48;

/** Whether an image is transparent and nearly all white, as a logo for a dark page is. */
function needsDarkBacking(image: HTMLImageElement): boolean {
  const context = document.createElement("canvas").getContext("2d");
  if (!context) return false;
  context.drawImage(image, 0, 0, SAMPLE_SIDE, SAMPLE_SIDE);
  const { data } = context.getImageData(0, 0, SAMPLE_SIDE, SAMPLE_SIDE);
  let ink = 0;
  let pale = 0;
  for (let at = 0; at < data.length; at += 4) {
    const alpha = (data[at + 3] ?? 0) / 255;
    ink += alpha;
    if (Math.min(...data.subarray(at, at + 3)) > 215) pale += alpha;
  }
  return ink < 0.9 * SAMPLE_SIDE ** 2 && pale > 0.6 * ink;
}

/** An image that a click opens at its actual size. As an `img`, an SVG runs no script and fetches nothing. */
export function Enlargeable({ url, name, onError, backed }: ImageProps): VNode {
  const [large, setLarge] = useState(false);
  const [backing, setBacking] = useState<string>();
  const chooseBacking = (image: HTMLImageElement): void =>
    setBacking(backed && needsDarkBacking(image) ? "on-dark" : undefined);
  return (
    <>
      <button class="picture" title="Enlarge" onClick={() => setLarge(true)}>
        <img
          src={url}
          alt={name}
          class={backing}
          onError={onError}
          onLoad={(event) => chooseBacking(event.currentTarget)}
        />
      </button>
      {large && (
        <Modal title={name} wide onClose={() => setLarge(false)}>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard */}
          <div class="actual-size" tabIndex={0}>
            <img src={url} alt={name} class={backing} />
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
  /** Shows the alt text and the path below the image too. */
  captioned?: boolean;
}

/** An image from the agent's machine, or its name and path with the reason why it is not shown. */
export function Picture({ kind, source, alt, captioned }: Props): VNode {
  const ask = tab.shown.peek();
  const [{ url, error }, setLoaded] = useState<LoadedPicture>(ask ? {} : { error: "shown only while its ask is open" });
  useLayoutEffect(() => void ask?.pictures.load(kind, source).then(setLoaded), []);
  const name = alt || source;
  if (url) {
    return (
      <>
        <Enlargeable url={url} name={name} backed onError={() => setLoaded({ error: "the image is damaged" })} />
        {captioned && (
          <span class="remark picture-caption">
            {alt} <bdi dir="ltr">({source})</bdi>
          </span>
        )}
      </>
    );
  }
  const path = error && alt && kind === "file" ? `${source}: ` : "";
  return <i class="aside">{`${name} (${path}${error ?? "loading…"})`}</i>;
}
