// Connects the state of a diff to the page, while the diff is on screen.
import { effect, untracked } from "@preact/signals";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { fileOf } from "../../shared/review/places.ts";
import { fillSelection } from "./copying.ts";
import type { DiffState } from "./state.ts";

/** Keeps the lines of all comments and threads loaded and shown. */
function showPlaces({ view, places, options }: DiffState): void {
  const all = places.value;
  // After a switch, the files may have to be loaded in their other form.
  void options.value;
  if (!view) return;
  untracked(() => {
    view.showPlaces(all);
    void view.load(all.flatMap((place) => fileOf(place, view.review) ?? []).filter(({ pending }) => pending));
  });
}

export function useDrawing(diff: DiffState): void {
  useLayoutEffect(() => effect(() => showPlaces(diff)), []);
  useEffect(() => {
    const onCopy = (): void => fillSelection(diff);
    addEventListener("copy", onCopy);
    diff.hasPainted.value = true;
    return () => {
      removeEventListener("copy", onCopy);
      diff.hasPainted.value = false;
    };
  }, []);
}
