import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { bodyOf, hasPreviews, titleOf } from "../../shared/ask/question.ts";
import { notAskedNotice } from "../../shared/steps/progress.ts";
import { listAt } from "../../shared/steps/screens.ts";
import { current } from "../../shared/steps/state.ts";
import type { PageAsk } from "../asks/page-ask.ts";
import { followSteps } from "../input/focus.ts";
import { rare } from "../kinds/fetch-rare.ts";
import { isMissing, VIEWS } from "../kinds/index.ts";
import type { View } from "../kinds/view.ts";
import { RichText, Title } from "../markdown/rich-text.tsx";
import { attachFiles, useVisuals } from "../view/use-visuals.ts";
import { FieldBox } from "./field-box.tsx";

const PASSED = {
  open: "",
  answered: "",
  skipped: "You skipped this question.",
  delegated: "You left this to the agent.",
};

/** What can go with any answer: a note and images. */
export function Extras({ ask }: { ask: PageAsk }): VNode {
  const { steps, dispatch } = ask;
  const { draft } = current(steps);
  const picker = useRef<HTMLInputElement>(null);
  const visuals = useVisuals(draft.images.length > 0);
  const noting = draft.note !== "" || steps.field === "note";
  return (
    <div class="extras">
      {noting && (
        <div class="note">
          <label class="aside" for="note">
            Note
          </label>
          <FieldBox ask={ask} field="note" label="Note" />
        </div>
      )}
      {draft.images.length > 0 && visuals && <visuals.Thumbnails ask={ask} />}
      <div class="adders">
        {!noting && (
          <button class="quiet" onClick={() => dispatch({ type: "focus", field: "note" })}>
            Add a note
          </button>
        )}
        {!ask.snapshot.noImages ? (
          <button class="quiet" title="Or paste or drop one" onClick={() => picker.current?.click()}>
            Add an image
          </button>
        ) : (
          <span class="aside">{ask.snapshot.noImages}</span>
        )}
        <input
          ref={picker}
          type="file"
          accept="image/png,image/jpeg,image/gif,image/webp"
          multiple
          hidden
          onChange={({ currentTarget: input }) => {
            attachFiles(ask, [...(input.files ?? [])]);
            input.value = "";
          }}
        />
      </div>
    </div>
  );
}

function Single({ ask, view }: { ask: PageAsk; view: View }): VNode {
  const { question, draft } = current(ask.steps);
  const split = hasPreviews(question);
  const visuals = useVisuals(split);
  const { Answer, keys, guide } = view;
  const said = notAskedNotice(ask.steps) || PASSED[draft.state] || guide;
  return (
    <fieldset class="question" dir="auto">
      <legend>
        <h1 id="heading" tabIndex={-1} dir="auto">
          <Title text={titleOf(question)} />
        </h1>
      </legend>
      <RichText text={bodyOf(question)} />
      <RichText text={question.context} />
      {said && <p class="aside">{said}</p>}
      <div class={split ? "answer split" : "answer"}>
        <Answer ask={ask} />
        {split && visuals && <visuals.Preview ask={ask} />}
        <Extras ask={ask} />
      </div>
      <p class="aside guide keyboard">{keys(ask.steps)}</p>
    </fieldset>
  );
}

export function QuestionStep({ ask }: { ask: PageAsk }): VNode {
  const { steps } = ask;
  const list = listAt(steps);
  const view = VIEWS[current(steps).question.type]();
  const List = list && rare.value?.List;
  const missing = isMissing(steps);
  const wasMissing = useRef(missing);
  useLayoutEffect(() => {
    if (wasMissing.current && !missing) followSteps(steps, true, steps.drafts === steps.earlier);
    wasMissing.current = missing;
  }, [missing]);
  if (List) return <List key={list.first} ask={ask} list={list} />;
  if (view && !missing) return <Single key={steps.step} ask={ask} view={view} />;
  return <p class="aside">Loading this question. If it does not appear, reload, or answer in the terminal.</p>;
}
