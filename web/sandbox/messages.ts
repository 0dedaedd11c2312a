// What the page and its sandbox say to each other. Types only.

export interface Drawn {
  svg: string;
  width: number;
  /** The size of its smallest text, in pixels. */
  fontSize: number;
  /** The labels that it does not show whole. */
  missing: string[];
}

export type SandboxRequest =
  | { type: "mock-up"; html: string }
  | {
      type: "diagram";
      text: string;
      colors: Record<"card" | "sunken" | "line" | "edge" | "text" | "accent" | "tint", string>;
      dark: boolean;
    };

export type SandboxReport =
  | { type: "ready" }
  /** A mock-up's size at the frame's present width, and whether anything in it was removed or not loaded. */
  | { type: "size"; width: number; height: number; incomplete: boolean }
  | ({ type: "drawn" } & Drawn)
  | { type: "failed"; reason: string };

export type DiagramRequest = Extract<SandboxRequest, { type: "diagram" }>;
