// Scrolling the window or a pane in it.
import { matches } from "../observe/dom.js";
import { childrenOf, elementAt, lineage } from "../observe/tree.js";
import { beginOp, nextFrames } from "./settle.js";

const MAX_INSIDE = 3000;

/** @param {Element} el @param {boolean} sideways */
function overflowOf(el, sideways) {
  return el instanceof HTMLTextAreaElement ? "auto" : getComputedStyle(el)[sideways ? "overflowX" : "overflowY"];
}

/** @param {Element} el @param {boolean} sideways */
export function canScroll(el, sideways) {
  const extra = sideways ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight;
  if (extra < 2) return false;
  if (el === document.scrollingElement)
    return ![document.documentElement, document.body].some((at) => overflowOf(at, sideways) === "hidden");
  const overflow = overflowOf(el, sideways);
  return /auto|scroll/.test(overflow) || (overflow === "hidden" && el !== document.body && extra > 100);
}

/** @param {Element[]} panes @returns {Element | undefined} */
function largest(panes) {
  return panes.sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)[0];
}

/** The window, or else the largest pane on screen. @param {boolean} sideways */
function mainPane(sideways) {
  const root = document.scrollingElement;
  const modal = document.querySelector("dialog:modal, [aria-modal=true]");
  if (root && canScroll(root, sideways) && !modal?.checkVisibility()) return root;
  const spots = [0.1, 0.3, 0.5, 0.7, 0.9].flatMap((x, _, all) =>
    all.map((y) => elementAt(x * innerWidth, y * innerHeight)),
  );
  const around = new Set(spots.flatMap((hit) => (hit ? lineage(hit) : [])));
  return largest([...around].filter((el) => el !== root && canScroll(el, sideways))) ?? root;
}

/** An element and what it holds, outermost first. @param {Element} el */
function partsOf(el) {
  const parts = [el];
  for (let i = 0; i < parts.length && parts.length < MAX_INSIDE; i++)
    parts.push(...childrenOf(parts[i]).filter((child) => child instanceof Element));
  return parts;
}

/** The pane that an element is, wraps or stands in. @param {Element} el @param {boolean} sideways */
function paneOf(el, sideways) {
  if (canScroll(el, sideways)) return el;
  const parts = partsOf(el);
  const scrolls = (/** @type {Element} */ part) => /auto|scroll/.test(overflowOf(part, sideways));
  const panes = parts.filter((part) => canScroll(part, sideways));
  const inside = largest(panes.filter(scrolls)) ?? largest(panes);
  // What would scroll if it were fuller does not stand for the pane around it.
  if (inside || parts.some(scrolls)) return inside;
  const around = lineage(el).find((at) => canScroll(at, sideways) || (scrolls(at) && !matches(at, "html, body")));
  return around && canScroll(around, sideways) ? around : undefined;
}

/**
 * @param {Element | undefined} from @param {number} left @param {number} top
 * @returns {Promise<number | null>} how far it went, or null if the element has no pane that scrolls
 */
export async function scrollPane(from, left, top) {
  const pane = from ? paneOf(from, !!left) : mainPane(!!left);
  if (!pane) return from ? null : 0;
  beginOp();
  const before = pane.scrollLeft + pane.scrollTop;
  pane.scrollBy({ left, top, behavior: "instant" });
  const distance = Math.abs(pane.scrollLeft + pane.scrollTop - before);
  // Scroll events and intersection observers fire with the next frames.
  await nextFrames(2);
  return Math.round(distance);
}
