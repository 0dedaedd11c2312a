import type { RefObject, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { diagramLimit, upright } from "../../shared/markdown/code.ts";
import { cleanText, shorten } from "../../shared/text/text.ts";
import { Enlargeable } from "../controls/picture.tsx";
import { type Drawing, drawDiagram } from "./draw.ts";
import { useSeen } from "./frame.ts";
import { Scroller } from "./scroller.tsx";
import { ViewSwitch } from "./view-switch.tsx";

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

const MIN_TEXT_PX = 11;
/** The padding and border of the picture. */
const FRAME_PX = 26;

/** The least width at which the diagram's text can be read. */
function readableWidth({ width, fontSize }: { width: number; fontSize: number }): number {
  return Math.ceil((width * MIN_TEXT_PX) / Math.max(fontSize, 8));
}

/** The diagram as written, or turned top-down if that is narrower and it could not be read in `room`. */
async function drawToFit(text: string, room: number): Promise<Drawing> {
  const asWritten = await drawDiagram(text, darkScheme.matches);
  const turnedText = upright(text);
  if (!turnedText || "reason" in asWritten || readableWidth(asWritten) <= room) return asWritten;
  const turned = await drawDiagram(turnedText, darkScheme.matches);
  return "url" in turned && turned.width < asWritten.width ? turned : asWritten;
}

function useDrawing(text: string, box: RefObject<HTMLElement | null>, wanted: boolean): Drawing | undefined {
  const [drawing, setDrawing] = useState<Drawing>();
  useLayoutEffect(() => {
    const element = box.current;
    if (!wanted || !element) return undefined;
    let latest: Promise<Drawing>;
    function draw(): void {
      if (!element?.clientWidth) return;
      const mine = drawToFit(text, element.clientWidth - FRAME_PX);
      latest = mine;
      void mine.then((drawn) => mine === latest && setDrawing(drawn));
    }
    const observer = new ResizeObserver(draw);
    observer.observe(element);
    darkScheme.addEventListener("change", draw);
    return () => {
      observer.disconnect();
      darkScheme.removeEventListener("change", draw);
    };
  }, [wanted]);
  return drawing;
}

/** A `mermaid` block. Its source shows until it is drawn. If it cannot be drawn, the source stays, with the reason. */
export function Diagram({ text, source }: { text: string; source: VNode }): VNode {
  const box = useRef<HTMLDivElement>(null);
  const [showsSource, setShowsSource] = useState(false);
  const limit = diagramLimit(text);
  const drawn = useDrawing(text, box, useSeen(box) && !limit);
  const drawing = limit ? { reason: limit } : drawn;
  const image = drawing && "url" in drawing ? drawing : undefined;
  return (
    <div class="diagram" dir="ltr" ref={box} style={image && { "--readable": `${readableWidth(image)}px` }}>
      {image && !showsSource ? (
        <>
          <Scroller>
            <Enlargeable url={image.url} name="Diagram" />
          </Scroller>
          {image.missing.map((label) => (
            <p key={label} class="remark">
              In full: <bdi>{cleanText(label)}</bdi>
            </p>
          ))}
        </>
      ) : (
        source
      )}
      {drawing && "reason" in drawing ? (
        <p class="remark">Diagram not drawn: {reasonOf(drawing.reason)}</p>
      ) : (
        <div class="figure-bar">
          {image ? (
            <ViewSwitch name="Diagram" source={showsSource} onChange={setShowsSource} />
          ) : (
            <p class="remark">Drawing…</p>
          )}
        </div>
      )}
    </div>
  );
}

/** Shortens a parse error. Its pointer into the source and its list of the grammar's tokens do not help the user. */
function reasonOf(message: string): string {
  const lines = cleanText(message).split("\n");
  const pointer = lines.findIndex((line) => /^-*\^$/.test(line));
  return shorten((pointer < 0 ? lines : lines.slice(0, pointer)).join(" "), 200);
}
