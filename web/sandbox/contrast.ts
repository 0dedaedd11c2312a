// A diagram's author picks fills for a light page, or a dark one, and leaves the text's colour to the theme.

type Color = [red: number, green: number, blue: number];

const MIN_CONTRAST = 4.5;

/**
 * The colour of `paint` laid over `under`. A computed colour is always `rgb()` or `rgba()`, so any other paint counts
 * as transparent.
 */
function blend(paint: string, opacity: number, under: Color): Color {
  const parts = paint.startsWith("rgb") ? paint.match(/[\d.]+/g)?.map(Number) : undefined;
  if (!parts) return under;
  const alpha = (parts[3] ?? 1) * opacity;
  return under.map((old, at) => (parts[at] ?? 0) * alpha + old * (1 - alpha)) as Color;
}

/** The relative luminance that WCAG defines, plus the 0.05 that its contrast ratio adds. */
function luminance(color: Color): number {
  const [red = 0, green = 0, blue = 0] = color.map((part) =>
    part <= 10 ? part / 3294 : ((part / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
}

function fillOver(element: Element, under: Color): Color {
  const { fill, fillOpacity, opacity } = getComputedStyle(element);
  return blend(fill, Number(fillOpacity) * Number(opacity), under);
}

/** Makes each text black or white where its own colour is too close to what lies behind it. `svg` must be laid out. */
export function keepReadable(svg: SVGSVGElement): void {
  const page = blend(getComputedStyle(svg).backgroundColor, 1, [255, 255, 255]);
  const shapes = [...svg.querySelectorAll<SVGGeometryElement>("rect, circle, ellipse, polygon, path")]
    .filter((shape) => !shape.closest("defs, marker, symbol"))
    .map((shape) => ({ shape, box: shape.getBoundingClientRect() }));
  const changes: [SVGElement, string][] = [];
  // A sequence number stands on a marker, which cannot be measured. The theme sets the colours of both.
  for (const text of svg.querySelectorAll<SVGElement>("text:not(.sequenceNumber)")) {
    const { x, y, width, height } = text.getBoundingClientRect();
    const middle = new DOMPoint(x + width / 2, y + height / 2);
    let behind = page;
    for (const { shape, box } of shapes) {
      if (middle.x < box.left || middle.x > box.right || middle.y < box.top || middle.y > box.bottom) continue;
      const point = Object.assign(svg.createSVGPoint(), { x: middle.x, y: middle.y });
      if (shape.isPointInFill(point.matrixTransform(shape.getScreenCTM()?.inverse()))) behind = fillOver(shape, behind);
    }
    const back = luminance(behind);
    for (const part of [text, ...text.querySelectorAll("tspan")]) {
      const front = luminance(fillOver(part, behind));
      // At 0.229, black and white stand out equally.
      if (Math.max(front / back, back / front) < MIN_CONTRAST) changes.push([part, back > 0.229 ? "#000" : "#fff"]);
    }
  }
  for (const [part, color] of changes) part.style.setProperty("fill", color, "important");
}
