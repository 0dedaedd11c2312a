// All of a file's rows are in the page, also far from the screen, so that the browser's find reaches them.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { FileChanges } from "../../shared/review/changes/file-changes.ts";
import type { DiffFile } from "../../shared/review/diff.ts";
import { useTurn } from "../markdown/turns.ts";
import { blocksOf, type Chunk, heightOf } from "./chunks.ts";
import { paint, spansOf } from "./colours.ts";
import { drawRuns, droppedElement } from "./row-elements.ts";

interface Props {
  file: DiffFile;
  changes?: FileChanges;
}

function ChunkView({ chunk, file, changes }: Props & { chunk: Chunk }): VNode {
  const element = useRef<HTMLDivElement>(null);
  const rows = useTurn(() => drawRuns(chunk.runs, file, changes));
  useLayoutEffect(() => {
    if (!rows || !element.current) return undefined;
    element.current.append(...rows.elements);
    let unpaint: (() => void) | undefined;
    const observer = new IntersectionObserver(
      (entries) => {
        const isNear = element.current?.classList.toggle("is-near", entries.at(-1)?.isIntersecting === true);
        unpaint?.();
        unpaint = isNear ? paint(rows.drawn, spansOf(chunk, file.path)) : undefined;
      },
      { rootMargin: "300px" },
    );
    observer.observe(element.current);
    return () => {
      observer.disconnect();
      unpaint?.();
    };
  }, [rows]);
  const { unified, sideBySide } = heightOf(chunk.runs);
  return <div ref={element} class="diff-chunk" style={{ "--unified": unified, "--side-by-side": sideBySide }} />;
}

export function Rows({ file, changes }: Props): VNode {
  const view = (chunk: Chunk, at: number): VNode => <ChunkView key={at} chunk={chunk} file={file} changes={changes} />;
  const dropped = changes?.dropped.get(file.line);
  return (
    <>
      {dropped && <div ref={(holder) => holder?.replaceChildren(droppedElement(dropped))} />}
      {blocksOf(file.rows).map((block, at) =>
        "columns" in block ? (
          <div key={at} class="diff-columns">
            <div>{block.columns[0].map(view)}</div>
            <div>{block.columns[1].map(view)}</div>
          </div>
        ) : (
          view(block, at)
        ),
      )}
    </>
  );
}
