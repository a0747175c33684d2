// Text that cannot be told from what is behind it.
import { childElements, parentElementOf, sourceText } from "./dom.js";
import { showsIn } from "./sight.js";
import { lineage } from "./tree.js";

/**
 * An element's background, read only when text needs it. One that is not painted has the colours of what is behind it.
 * @typedef {{style: CSSStyleDeclaration, behind: Backdrop | null, painted: boolean, colour?: string, blends?: boolean}} Backdrop
 */

const LEAST_CONTRAST = 20;
/** @type {Map<string, boolean>} */
const blendingPairs = new Map();
/** @type {OffscreenCanvasRenderingContext2D | null} */
let swatch = null;

/** @param {string} colour @returns {number[]} red, green, blue and alpha; empty if it is no colour */
export function channelsOf(colour) {
  if (!colour.startsWith("rgb")) return CSS.supports("color", colour) ? paintedChannels(colour) : [];
  const numbers = (colour.match(/[\d.]+/g) ?? []).map(Number);
  return numbers.length === 3 ? [...numbers, 1] : numbers;
}

/** Styles keep notations such as oklch(), and only painting converts them. @param {string} colour */
function paintedChannels(colour) {
  swatch ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!swatch) return [];
  swatch.reset();
  swatch.fillStyle = colour;
  swatch.fillRect(0, 0, 1, 1);
  const pixel = swatch.getImageData(0, 0, 1, 1).data;
  return [pixel[0], pixel[1], pixel[2], pixel[3] / 255];
}

/** Shapes behind SVG text are not known, so it counts as hidden only if it has no paint. @param {CSSStyleDeclaration} style */
function isUnpainted({ fill, fillOpacity, stroke }) {
  return stroke === "none" && (fill === "none" || fillOpacity === "0" || channelsOf(fill)[3] === 0);
}

/** @param {Backdrop | null} backdrop @returns {string} */
function colourOf(backdrop) {
  if (!backdrop)
    return getComputedStyle(document.documentElement).colorScheme.includes("dark") ? "" : "rgb(255, 255, 255)";
  if (backdrop.colour === undefined) {
    const own = backdrop.painted ? backdrop.style.backgroundColor : "rgba(0, 0, 0, 0)";
    backdrop.colour = own === "rgba(0, 0, 0, 0)" ? colourOf(backdrop.behind) : own;
  }
  return backdrop.colour;
}

/** @param {string} inkColour @param {string} paperColour */
function coloursBlend(inkColour, paperColour) {
  const pair = inkColour + paperColour;
  let blend = blendingPairs.get(pair);
  if (blend === undefined) {
    const [ink, paper] = [channelsOf(inkColour), channelsOf(paperColour)];
    const contrast = paper[3] === 1 ? Math.max(...[0, 1, 2].map((i) => Math.abs(ink[i] - paper[i]))) : 255;
    blend = contrast * ink[3] < LEAST_CONTRAST;
    if (blendingPairs.size < 1000) blendingPairs.set(pair, blend);
  }
  return blend;
}

/** @param {Backdrop} backdrop @returns {boolean} */
function inkBlends(backdrop) {
  if (!backdrop.painted && backdrop.behind) return inkBlends(backdrop.behind);
  backdrop.blends ??= coloursBlend(backdrop.style.webkitTextFillColor, colourOf(backdrop));
  return backdrop.blends;
}

/**
 * Whether text is transparent, or of the colour behind it.
 * @param {Element} el @param {Backdrop} backdrop its own @param {import("./sight.js").Edges} box
 */
export function blendsIn(el, backdrop, box) {
  const { style } = backdrop;
  if (el instanceof SVGElement) return el instanceof SVGTextContentElement && isUnpainted(style);
  if (!inkBlends(backdrop) || style.textShadow !== "none") return false;
  const ink = style.webkitTextFillColor;
  const styles = lineage(el).map((at) => getComputedStyle(at));
  // Gradient text has a transparent colour.
  if (channelsOf(ink)[3] < 0.05) return !styles.some(({ backgroundClip }) => backgroundClip === "text");
  const painted = styles.find((at) => at.backgroundImage !== "none" || at.backgroundColor !== "rgba(0, 0, 0, 0)");
  return (painted?.backgroundImage ?? "none") === "none" && !liesOnPicture(el, box);
}

/** Whether something other than an ancestor's background is drawn behind the box. @param {Element} el @param {import("./sight.js").Edges} box */
function liesOnPicture(el, box) {
  for (const at of lineage(el).slice(0, 6)) {
    const parent = parentElementOf(at);
    if (!parent) break;
    if (["::before", "::after"].some((pseudo) => getComputedStyle(at, pseudo).position === "absolute")) return true;
    for (const sibling of childElements(parent).slice(0, 30)) {
      const isBlock =
        sibling !== at && (!sourceText(sibling).trim() || getComputedStyle(sibling).position !== "static");
      if (isBlock && showsIn(box, sibling.getBoundingClientRect())) return true;
    }
  }
  return false;
}
