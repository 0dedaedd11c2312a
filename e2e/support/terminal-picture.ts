import type { Page } from "@playwright/test";
import type { IBufferCell, Terminal } from "@xterm/headless";

const hex = (color: number) => `#${color.toString(16).padStart(6, "0")}`;

// biome-ignore format: the 16 terminal colours, in two rows
const PALETTE = [
  "#16161a", "#f07a7a", "#86dba5", "#ffc670", "#8fbcff", "#c9a5ff", "#7fd8dc", "#dcdce0",
  "#8b8d98", "#ff9d9d", "#a5ecbf", "#ffd899", "#b0d0ff", "#e9a1f5", "#a5e8eb", "#ffffff",
];

function styleOf(cell: IBufferCell): string {
  const colors = [
    cell.isFgRGB()
      ? hex(cell.getFgColor())
      : (cell.isFgPalette() && PALETTE[cell.getFgColor()]) || (cell.isDim() ? "#9597a2" : "#dcdce0"),
    cell.isBgRGB() ? hex(cell.getBgColor()) : "#16161a",
  ];
  const [color, background] = cell.isInverse() ? colors.reverse() : colors;
  return `color:${color};background:${background};width:${cell.getWidth() * 9}px;font-weight:${cell.isBold() ? 700 : 400}`;
}

/** Draws an emulator's screen, cell by cell, and saves it as a PNG. */
export async function savePicture(page: Page, terminal: Terminal, path: string) {
  const { active } = terminal.buffer;
  const rows = Array.from({ length: terminal.rows }, (_, row) =>
    Array.from({ length: terminal.cols }, (_, column) => {
      const cell = active.getLine(active.baseY + row).getCell(column);
      return `<span style="${styleOf(cell)}">${cell.getChars().replace("&", "&amp;").replace("<", "&lt;")}</span>`;
    }).join(""),
  );
  await page.setContent(`<style>
    main { width: fit-content; padding: 12px; background: #16161a; font: 15px/18px "DejaVu Sans Mono", Menlo, monospace }
    div { display: flex; height: 18px; white-space: pre }
  </style><main>${rows.map((row) => `<div>${row}</div>`).join("")}</main>`);
  await page.locator("main").screenshot({ path });
}
