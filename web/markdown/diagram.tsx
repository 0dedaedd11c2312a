import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { diagramLimit } from "../../shared/markdown/code.ts";
import { cleanText, shorten } from "../../shared/text/text.ts";
import { Enlargeable } from "../controls/picture.tsx";
import { type Drawing, drawDiagram } from "./draw.ts";
import { useSeen } from "./frame.ts";
import { ViewSwitch } from "./view-switch.tsx";

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

function useDrawing(text: string, wanted: boolean): Drawing | undefined {
  const [drawing, setDrawing] = useState<Drawing>();
  useLayoutEffect(() => {
    const draw = (): void => void drawDiagram(text, darkScheme.matches).then(setDrawing);
    if (!wanted) return undefined;
    draw();
    darkScheme.addEventListener("change", draw);
    return () => darkScheme.removeEventListener("change", draw);
  }, [wanted]);
  return drawing;
}

/** A `mermaid` block. Its source shows until it is drawn, and stays, with the reason, if it cannot be. */
export function Diagram({ text, source }: { text: string; source: VNode }): VNode {
  const box = useRef<HTMLDivElement>(null);
  const [showsSource, setShowsSource] = useState(false);
  const limit = diagramLimit(text);
  const drawn = useDrawing(text, useSeen(box) && !limit);
  const drawing = limit ? { reason: limit } : drawn;
  const url = drawing && "url" in drawing ? drawing.url : undefined;
  return (
    <div class="diagram" dir="ltr" ref={box}>
      {url && !showsSource ? <Enlargeable url={url} name="Diagram" /> : source}
      {drawing && "reason" in drawing ? (
        <p class="remark">Diagram not drawn: {reasonOf(drawing.reason)}</p>
      ) : (
        <div class="figure-bar">
          {url ? (
            <ViewSwitch name="Diagram" source={showsSource} onChange={setShowsSource} />
          ) : (
            <p class="remark">Drawing…</p>
          )}
        </div>
      )}
    </div>
  );
}

/** A parse error also points into the source and lists the grammar's tokens, which help no reader. */
function reasonOf(message: string): string {
  const lines = cleanText(message).split("\n");
  const pointer = lines.findIndex((line) => /^-*\^$/.test(line));
  return shorten((pointer < 0 ? lines : lines.slice(0, pointer)).join(" "), 200);
}
