// Scrolling the window or a pane in it.
import { elementAt, lineage } from "../observe/tree.js";
import { beginOp, nextFrames } from "./settle.js";

/** @param {Element} el @param {boolean} sideways */
function canScroll(el, sideways) {
  const extra = sideways ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight;
  if (extra < 2) return false;
  const overflowOf = (/** @type {Element} */ at) => getComputedStyle(at)[sideways ? "overflowX" : "overflowY"];
  if (el === document.scrollingElement)
    return ![document.documentElement, document.body].some((at) => overflowOf(at) === "hidden");
  return /auto|scroll/.test(overflowOf(el)) || (overflowOf(el) === "hidden" && el !== document.body && extra > 100);
}

/** The window, or else the largest pane on screen. @param {boolean} sideways */
function mainPane(sideways) {
  const root = document.scrollingElement;
  const modal = document.querySelector("dialog:modal, [aria-modal=true]");
  if (root && canScroll(root, sideways) && !modal?.checkVisibility()) return root;
  const spots = [0.1, 0.3, 0.5, 0.7, 0.9].flatMap((x, _, all) =>
    all.map((y) => elementAt(x * innerWidth, y * innerHeight)),
  );
  const panes = [...new Set(spots.flatMap((hit) => (hit ? lineage(hit) : [])))].filter(
    (el) => el !== root && canScroll(el, sideways),
  );
  return panes.sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)[0] ?? root;
}

/** @param {Element | undefined} from @param {number} left @param {number} top @returns {Promise<number>} how far it went */
export async function scrollPane(from, left, top) {
  const pane = (from && lineage(from).find((el) => canScroll(el, !!left))) ?? mainPane(!!left);
  if (!pane) return 0;
  beginOp();
  const before = pane.scrollLeft + pane.scrollTop;
  pane.scrollBy({ left, top, behavior: "instant" });
  const distance = Math.abs(pane.scrollLeft + pane.scrollTop - before);
  // Scroll events and intersection observers fire with the next frames.
  await nextFrames(2);
  return Math.round(distance);
}
