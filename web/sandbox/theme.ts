// The page's colours in Mermaid's terms. What Mermaid derives by itself is often black or white in the dark scheme.
import type { DiagramRequest } from "./messages.ts";

export const FONT = 'system-ui, -apple-system, "Segoe UI", sans-serif';
const SERIES = ["#7c75ee", "#3aa99f", "#e0a030", "#dd6b8c", "#5b9be0", "#8fb04a", "#b07cd8", "#9496a1"];

/** Theme variables such as `pie1` to `pie8`, one for each colour of the series. */
function series(name: string, first: number): Record<string, string> {
  return Object.fromEntries(SERIES.map((color, at) => [`${name}${first + at}`, color]));
}

export function themeOf({ colors, dark }: DiagramRequest): object {
  const { card, sunken, line, edge, text, accent, tint } = colors;
  return {
    darkMode: dark,
    fontFamily: FONT,
    fontSize: "14px",
    background: card,
    primaryColor: tint,
    primaryBorderColor: accent,
    primaryTextColor: text,
    secondaryColor: sunken,
    tertiaryColor: sunken,
    textColor: text,
    lineColor: edge,
    clusterBorder: line,
    edgeLabelBackground: card,
    // Arrows may cross a pale `rect` in the dark scheme.
    signalColor: edge,
    sequenceNumberColor: card,
    actorLineColor: line,
    noteBkgColor: sunken,
    noteBorderColor: line,
    noteTextColor: text,
    rowOdd: card,
    rowEven: sunken,
    pieOpacity: "1",
    pieSectionTextColor: "#111114",
    pieStrokeColor: card,
    pieOuterStrokeWidth: "0",
    pieTitleTextSize: "17px",
    ...series("pie", 1),
    ...series("git", 0),
    ...series("cScale", 0),
    radar: { graticuleColor: line, axisColor: edge, graticuleOpacity: 0.15 },
    excludeBkgColor: sunken,
    altSectionBkgColor: card,
    gridColor: line,
    doneTaskBkgColor: sunken,
    doneTaskBorderColor: edge,
    activeTaskBkgColor: SERIES[0],
    activeTaskBorderColor: accent,
    critBkgColor: "#c62f3e",
    xyChart: { backgroundColor: card, plotColorPalette: SERIES.join(), xAxisLineColor: edge, yAxisLineColor: edge },
  };
}

/** Rules for the parts that have no theme variable. */
export function themeCssOf({ colors }: DiagramRequest): string {
  return `
    .edgeLabel rect { opacity: 1 }
    marker[id$="sequencenumber"] circle { fill: ${colors.text} }
    .links .link { mix-blend-mode: normal !important; stroke-opacity: 0.3 }
    [stroke="#444444"] { stroke: ${colors.edge} }
  `;
}
