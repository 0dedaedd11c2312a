import type { VNode } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import { type Picture as Loaded, PicturesContext } from "../asks/pictures.ts";
import { Modal } from "./modal.tsx";
import "../styles/picture.css";

interface Props {
  kind: "file" | "attachment";
  source: string;
  alt: string;
}

/** An image from Pi's machine, which a click enlarges. As an `img`, an SVG runs no script and fetches nothing. */
export function Picture({ kind, source, alt }: Props): VNode {
  const pictures = useContext(PicturesContext);
  const [{ url, error }, setLoaded] = useState<Loaded>({});
  const [large, setLarge] = useState(false);
  useLayoutEffect(() => void pictures?.load(kind, source).then(setLoaded), []);
  const name = alt || source;
  if (!url) return <span class="no-picture">{`${name} (${error ?? "loading…"})`}</span>;
  return (
    <>
      <button type="button" class="picture" title="Enlarge" onClick={() => setLarge(true)}>
        <img src={url} alt={name} onError={() => setLoaded({ error: "the image is damaged" })} />
      </button>
      {large && (
        <Modal title={name} wide onClose={() => setLarge(false)}>
          <img class="large" src={url} alt={name} />
        </Modal>
      )}
    </>
  );
}
