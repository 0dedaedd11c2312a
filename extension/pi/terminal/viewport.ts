// What the current Pi's fullscreen mode asks of a component. The old Pi has neither, nor their types.

export interface MouseEvent {
  type: "press" | "release" | "move" | "drag" | "click" | "wheel";
  button: string;
  /** From the component's top left corner. */
  x: number;
  y: number;
  screenX: number;
  screenY: number;
  /** In lines, negative for up. */
  wheelDelta?: number;
}

export interface InViewport {
  /** While false, PgUp and PgDn scroll the transcript. */
  readonly capturesViewportInput: boolean;
  /** An event that is not handled scrolls the transcript, selects text or opens a link. */
  handleMouse(event: MouseEvent): { handled: true } | undefined;
}
