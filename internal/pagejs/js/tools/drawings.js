// What a page draws rather than writes: canvases, and the shapes of SVG pictures.

/** Anything smaller is an icon. */
const MIN_SIDE = 100;
const MAX_SHAPES = 40;

/** @typedef {{kind: string, colour: string, x: number, y: number, width: number, height: number}} Drawing */

/** @param {Element} el @param {string} colour @returns {Drawing[]} The part of it that is in the viewport, if any. */
function visiblePart(el, colour) {
  const box = el.getBoundingClientRect();
  const x = Math.round(Math.max(box.left, 0));
  const y = Math.round(Math.max(box.top, 0));
  const width = Math.round(Math.min(box.right, innerWidth)) - x;
  const height = Math.round(Math.min(box.bottom, innerHeight)) - y;
  const shows = width > 0 && height > 0 && el.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  return shows ? [{ kind: el.localName, colour, x, y, width, height }] : [];
}

/** @param {Element} shape */
function colourOf(shape) {
  const { fill, stroke } = getComputedStyle(shape);
  return [fill, stroke].find((paint) => paint.startsWith("rgb")) ?? "";
}

/** @returns {Drawing[]} Each drawing, followed by its shapes unless they are too many to tell apart in words. */
export function drawings() {
  return [...document.querySelectorAll("canvas, svg:not(svg svg, [aria-hidden=true])")].flatMap((el) => {
    const [whole] = visiblePart(el, "");
    if (!whole || Math.min(whole.width, whole.height) < MIN_SIDE) return [];
    const shapes = [...el.querySelectorAll("circle, ellipse, rect, polygon, path")];
    if (shapes.length > MAX_SHAPES) return [whole];
    return [whole, ...shapes.flatMap((shape) => visiblePart(shape, colourOf(shape)))];
  });
}
