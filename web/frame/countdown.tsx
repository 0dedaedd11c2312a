import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { formatCountdown } from "../../shared/text/text.ts";

/** Only the countdown of the ask on screen has a `role`. */
export function Countdown({ deadline, role }: { deadline: number; role?: "timer" }): VNode {
  const [, tick] = useState(0);
  useLayoutEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  const left = deadline - Date.now();
  return (
    <span role={role} class={left <= 30_000 ? "urgent" : undefined}>
      {formatCountdown(left)} left
    </span>
  );
}
