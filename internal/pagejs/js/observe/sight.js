// What a person can see: opacity, clipping and position.
import { boxOfArea } from "./imagemap.js";
import { Hears } from "./signals.js";
import { lineage } from "./tree.js";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Edges */
/**
 * Where content can be seen: now (view), or after scrolling (reach).
 * @typedef {{view: Edges, reach: Edges}} Area
 */
/**
 * What an element passes down to its content.
 * @typedef {object} Sight
 * @property {Area} area
 * @property {Area} positionedArea the area of absolutely positioned content, which escapes some clips
 * @property {number} opacity
 */

export const FAINTEST = 0.06;
const FAR_RIGHT = 6000;
const UNREADABLE_BLUR = 10;
/** @type {Edges} */
const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };
const NO_SHAPE = /^(inset\((50|[5-9]\d|100)%|inset\(.*100%|circle\(0|ellipse\(0|polygon\((0(px|%)?[ ,]*)+\))/;

/** @returns {Edges} */
export function viewportEdges() {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

/** @returns {Sight} */
export function pageSight() {
  const scroller = document.scrollingElement ?? document.documentElement;
  const reach = scrollableEdges(scroller, viewportEdges(), getComputedStyle(document.body ?? scroller));
  reach.right = Math.min(reach.right, Math.max(innerWidth, FAR_RIGHT));
  const area = { view: viewportEdges(), reach };
  return { area, positionedArea: area, opacity: 1 };
}

/** @param {Element} el @param {Edges} box @param {CSSStyleDeclaration} style @returns {Edges} */
function scrollableEdges(el, box, style) {
  const extraX = Math.max(0, el.scrollWidth - el.clientWidth);
  const extraY = Math.max(0, el.scrollHeight - el.clientHeight);
  const startsRight =
    (style.direction === "rtl") !== (style.flexDirection === "row-reverse") || style.writingMode.endsWith("-rl");
  const left = box.left - el.scrollLeft - (startsRight ? extraX : 0);
  const top = box.top - el.scrollTop - (style.flexDirection === "column-reverse" ? extraY : 0);
  return { left, top, right: left + box.right - box.left + extraX, bottom: top + box.bottom - box.top + extraY };
}

/** @param {Edges} a @param {Edges} b @returns {Edges} */
export function overlapOf(a, b) {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** Whether enough of a box lies inside the edges to be seen. @param {Edges} box @param {Edges} edges */
export function showsIn(box, edges) {
  return (
    Math.min(box.right, edges.right) - Math.max(box.left, edges.left) > 1.5 &&
    Math.min(box.bottom, edges.bottom) - Math.max(box.top, edges.top) > 3
  );
}

/**
 * The area that an element's own box is seen in.
 * @param {Element} el @param {CSSStyleDeclaration} style @param {string} position @param {Sight} outer @returns {Area}
 */
export function areaOf(el, style, position, outer) {
  let area = position === "absolute" ? outer.positionedArea : outer.area;
  // Inside a transformed ancestor, which is then its offset parent, a fixed element moves with the page.
  if (position === "fixed" && !(el instanceof HTMLElement && el.offsetParent))
    area = { view: viewportEdges(), reach: viewportEdges() };
  const { clipPath } = style;
  const cutAway =
    (clipPath !== "none" && NO_SHAPE.test(clipPath)) ||
    (position !== "static" && /^rect\(([01]px,? ?){4}\)/.test(style.clip));
  return cutAway ? { view: NOWHERE, reach: NOWHERE } : area;
}

/** @param {CSSStyleDeclaration} style */
export function opacityOf(style) {
  const { filter, maskImage } = style;
  if (maskImage !== "none" && isEmptyMask(maskImage)) return 0;
  if (filter === "none") return Number(style.opacity);
  if (Number(/blur\(([\d.]+)px/.exec(filter)?.[1]) >= UNREADABLE_BLUR) return 0;
  return Number(style.opacity) * Number(/opacity\(([\d.]+)\)/.exec(filter)?.[1] ?? 1);
}

/** A gradient of transparent colours alone. @param {string} mask */
function isEmptyMask(mask) {
  const rest = mask.replace(/[\w-]+-gradient\(|rgba\([\d, ]+, 0\)/g, "");
  return mask.includes("-gradient(") && !rest.includes("(");
}

/** Whether it is the hidden side of a card that flips. @param {Element} el @param {CSSStyleDeclaration} style */
export function isTurnedAway(el, style) {
  if (style.backfaceVisibility !== "hidden") return false;
  let turn = new DOMMatrix();
  for (const at of lineage(el)) {
    const { transform, transformStyle, rotate } = getComputedStyle(at);
    if (at !== el && transformStyle !== "preserve-3d") break;
    if (rotate !== "none") return false;
    turn = new DOMMatrix(transform).multiply(turn);
  }
  return turn.m33 < 0;
}

/**
 * The area inside an element, which may clip or scroll its content.
 * @param {Element} el @param {CSSStyleDeclaration} style @param {Area} area @param {number} listeners @returns {Area}
 */
export function areaInside(el, style, area, listeners) {
  const { overflow, contain } = style;
  const clipsPaint = contain !== "none" && /paint|content|strict/.test(contain);
  if (overflow === "visible" && !clipsPaint) return area;
  const { left, top, right, bottom } = el.getBoundingClientRect();
  const box = { left, top, right, bottom };
  if (!clipsPaint && style.overflowX === "visible") Object.assign(box, { left: -Infinity, right: Infinity });
  if (!clipsPaint && style.overflowY === "visible") Object.assign(box, { top: -Infinity, bottom: Infinity });
  // Drawn scrollbars hide the overflow and move it on wheel events.
  const scrolls = /auto|scroll/.test(overflow) || listeners & Hears.wheel;
  const reach = scrolls && showsIn(box, area.reach) ? scrollableEdges(el, box, style) : overlapOf(box, area.reach);
  return { view: overlapOf(box, area.view), reach };
}

/** A link around floated or positioned content has no box of its own. @param {Element} el @returns {DOMRect} */
export function boxOf(el) {
  if (el instanceof HTMLAreaElement) return boxOfArea(el);
  const box = el.getBoundingClientRect();
  if (box.width && box.height) return box;
  if (getComputedStyle(el).overflow !== "visible") return box;
  const range = document.createRange();
  range.selectNodeContents(el);
  return range.getBoundingClientRect();
}
