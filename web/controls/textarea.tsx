import type { ComponentProps, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { dirOf, withLtrWords } from "./words.tsx";

/**
 * A textarea in which right-to-left text keeps its paths. A browser would show `/srv/app` there as `srv/app/`, and only
 * markup or added characters can prevent that. So such a text is made transparent, and a marked-up copy lies over it.
 * The value stays exactly what was typed.
 */
export function Textarea(props: ComponentProps<"textarea"> & { value: string }): VNode {
  const { value } = props;
  const copy = useRef<HTMLDivElement>(null);
  const needsCopy = /[!-~]{2}/.test(value) && dirOf(value) === "rtl";
  function followScroll(): void {
    copy.current?.scrollTo(0, copy.current.previousElementSibling?.scrollTop ?? 0);
  }
  useLayoutEffect(followScroll, [value]);
  return (
    <div class="box">
      <textarea {...props} dir={needsCopy ? "rtl" : "auto"} onScroll={followScroll} />
      {needsCopy && (
        <div ref={copy} class="box-copy" dir="rtl" inert>
          {withLtrWords(`${value}\n`)}
        </div>
      )}
    </div>
  );
}
