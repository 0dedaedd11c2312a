// What stands under a file's header: its rows, its two pictures, or the reason why there are none.
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { DiffFile } from "../../shared/review/diff.ts";
import type { LoadedText } from "../../shared/review/repository/repository.ts";
import { Enlargeable } from "../controls/picture.tsx";
import { heightOfRows, PICTURES_PX } from "./heights.ts";
import { LazyLines } from "./lazy.tsx";
import { Rows } from "./rows.tsx";
import { focusFiles } from "./scrolling.ts";
import type { DiffState } from "./state.ts";

interface Props {
  diff: DiffState;
  file: DiffFile;
}

function Failure({ diff, reason, onRetry }: { diff: DiffState; reason: string; onRetry(): Promise<void> }): VNode {
  const [isTrying, setTrying] = useState(false);
  function retry(): void {
    focusFiles(diff);
    setTrying(true);
    void onRetry().then(() => setTrying(false));
  }
  return (
    <p class="diff-message is-error" data-extra>
      <span>Could not load this file: {reason}</span>
      <button disabled={isTrying} onClick={retry}>
        Try again
      </button>
    </p>
  );
}

/** It is as high as the rows will probably be, so that the files below it move little when they arrive. */
function Loading({ diff, file, height }: Props & { height: number }): VNode {
  useLayoutEffect(() => diff.load(file), [file]);
  return (
    <p class="diff-message is-loading" style={{ height: `${height}px` }} data-extra>
      Loading…
    </p>
  );
}

function describeSize(bytes: number): string {
  return bytes < 1000 ? `${bytes} bytes` : `${Math.round(bytes / 1000).toLocaleString("en")} kB`;
}

function Picture({ title, name, url, bytes }: { title: string; name: string; url: string; bytes: number }): VNode {
  const [pixels, setPixels] = useState<string>();
  const [isDamaged, setDamaged] = useState(false);
  function measure({ target }: Event): void {
    if (target instanceof HTMLImageElement) setPixels(`${target.naturalWidth} × ${target.naturalHeight}`);
  }
  return (
    <figure onLoadCapture={measure}>
      <figcaption>
        <b>{title}</b> {[pixels, describeSize(bytes)].filter(Boolean).join(" · ")}
      </figcaption>
      {isDamaged ? (
        "This image cannot be shown."
      ) : (
        <Enlargeable url={url} name={`${name}, ${title.toLowerCase()}`} backed onError={() => setDamaged(true)} />
      )}
    </figure>
  );
}

function Pictures({ diff, file }: Props): VNode {
  const [sides, setSides] = useState<{ old?: LoadedText; next?: LoadedText }>();
  const load = async (): Promise<void> => setSides(await diff.view?.pictures(file));
  useLayoutEffect(() => void load(), []);
  if (!sides) return <Loading diff={diff} file={file} height={PICTURES_PX} />;
  const failed = [sides.old, sides.next].find((side) => side !== undefined && "error" in side);
  if (failed) return <Failure diff={diff} reason={failed.error} onRetry={load} />;

  function pictureOf(side: "old" | "next", title: string): VNode | undefined {
    const loaded = sides?.[side];
    const bytes = file.entry?.[side]?.size ?? 0;
    return loaded && "image" in loaded ? (
      <Picture title={title} name={file.path} url={loaded.image} bytes={bytes} />
    ) : undefined;
  }
  return (
    <div class="diff-pictures" data-extra>
      {pictureOf("old", sides.next ? "Before" : "Deleted")}
      {pictureOf("next", sides.old ? "After" : "Added")}
    </div>
  );
}

/** Why a file of a repository shows no changed line, unless its header or a note says so. */
function reasonForNoChange({ diff, file }: Props): string | undefined {
  const { entry, added, removed, isSinceReview } = file;
  if (!entry || entry.unshown || added + removed > 0) return undefined;
  if (entry.old?.id === entry.next?.id)
    return isSinceReview ? "No line changed since your review." : "No line changed.";
  if (!entry.old || !entry.next) return diff.options.value.hidesWhitespace ? "No lines." : "This file is empty.";
  return diff.options.value.hidesWhitespace ? "Only whitespace changed, which is hidden." : "No line changed.";
}

export function Contents({ diff, file }: Props): VNode {
  const lines = { diff, line: file.line + 1, lastLine: file.line + 1 };
  if (file.error !== undefined) {
    // Files usually fail for one reason, so all of them are tried again.
    const retry = async (): Promise<void> => diff.view?.load(diff.files.peek().filter(({ error }) => error));
    return <Failure diff={diff} reason={file.error} onRetry={retry} />;
  }
  if (file.pending) {
    const height = heightOfRows(file, false);
    return (
      <LazyLines class="diff-pending" {...lines} height={height}>
        <Loading diff={diff} file={file} height={height} />
      </LazyLines>
    );
  }
  if (file.entry?.unshown === "image") {
    return (
      <LazyLines key={file.index} class="diff-images" {...lines} height={PICTURES_PX}>
        <Pictures diff={diff} file={file} />
      </LazyLines>
    );
  }
  const reason = reasonForNoChange({ diff, file });
  return (
    <>
      {reason && (
        <p class="diff-message" data-extra>
          {reason}
        </p>
      )}
      <Rows diff={diff} file={file} />
    </>
  );
}
