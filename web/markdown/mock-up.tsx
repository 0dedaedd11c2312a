import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Modal } from "../controls/modal.tsx";
import { openFrame, useSeen } from "./frame.ts";
import { ViewSwitch } from "./view-switch.tsx";

const LIMITS = { chars: 100_000, tags: 4000, width: 2400, height: 10_000 };
/** A narrower card shows the mock-up scaled down, not squeezed. */
const MIN_WIDTH = 400;
/** The frame's height until the mock-up has been measured. */
const FIRST_HEIGHT = 320;

interface StageProps {
  html: string;
  /** Scales the mock-up to the available width. Otherwise it has its actual size. */
  fitted: boolean;
  onIncomplete?(): void;
}

function Stage({ html, fitted, onIncomplete }: StageProps): VNode {
  const stage = useRef<HTMLDivElement>(null);
  const seen = useSeen(stage);
  useLayoutEffect(() => {
    const box = stage.current;
    if (!box || !seen) return undefined;
    let needed = fitted ? MIN_WIDTH : 0;
    let height = FIRST_HEIGHT;
    let widenings = 0;
    const frame = openFrame(box, (report) => {
      if (report.type === "ready") frame.send({ type: "mock-up", html });
      if (report.type !== "size") return;
      // A width such as `110%` never fits, however wide the frame gets.
      if (report.width > frame.element.offsetWidth + 1 && widenings++ < 3)
        needed = Math.min(report.width, LIMITS.width);
      height = Math.min(report.height, LIMITS.height);
      if (report.incomplete || report.height > height || report.width > LIMITS.width) onIncomplete?.();
      box.dataset.drawn = "";
      place();
    });
    function place(): void {
      if (!box) return;
      const width = Math.max(box.clientWidth, needed);
      const scale = fitted ? box.clientWidth / width : 1;
      Object.assign(frame.element.style, { width: `${width}px`, height: `${height}px`, transform: `scale(${scale})` });
      box.style.height = `${height * scale}px`;
    }
    // Waits for the next animation frame, since placing the mock-up changes the size that is being observed.
    const observer = new ResizeObserver(() => requestAnimationFrame(place));
    observer.observe(box);
    place();
    return () => {
      observer.disconnect();
      frame.close();
    };
  }, [seen]);
  return <div class={fitted ? "stage fitted" : "stage"} ref={stage} role="img" aria-label="Mock-up" />;
}

/** An `html` block: rendered in the sandbox, or as its source. `first` opens it rendered. */
export function MockUp({ html, source, first }: { html: string; source: VNode; first: boolean }): VNode {
  const [showsSource, setShowsSource] = useState(!first);
  const [fullSize, setFullSize] = useState(false);
  const [incomplete, setIncomplete] = useState(false);
  if (html.length > LIMITS.chars || html.split("<").length > LIMITS.tags) {
    return (
      <>
        {first && <p class="remark">Mock-up not shown: it is too large.</p>}
        {source}
      </>
    );
  }
  return (
    <div dir="ltr">
      {showsSource ? source : <Stage html={html} fitted onIncomplete={() => setIncomplete(true)} />}
      <div class="figure-bar">
        <ViewSwitch name="Mock-up" source={showsSource} onChange={setShowsSource} />
        {!showsSource && <button onClick={() => setFullSize(true)}>Full size</button>}
      </div>
      {incomplete && !showsSource && (
        <p class="remark">Parts were left out: a mock-up runs no script and loads nothing.</p>
      )}
      {fullSize && (
        <Modal title="Mock-up" wide onClose={() => setFullSize(false)}>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard */}
          <div class="actual-size" tabIndex={0}>
            <Stage html={html} fitted={false} />
          </div>
        </Modal>
      )}
    </div>
  );
}
