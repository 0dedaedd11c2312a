const SIDEWAYS = /^([ \t]{0,8}(?:flowchart|graph)) +(?:LR|RL)\b/m;

/** A left-to-right flowchart turned top-down, for a narrow place. Nothing for any other diagram. */
export function upright(source: string): string | undefined {
  return SIDEWAYS.test(source) ? source.replace(SIDEWAYS, "$1 TD") : undefined;
}
