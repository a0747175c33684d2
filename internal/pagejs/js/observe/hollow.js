// Closed shadow roots that the hook did not see being made: the parser's, and those older than jev's visit.
import { hooked } from "./bridge.js";
import { matches, sourceText, tagOf } from "./dom.js";

const MAX_SUSPECTS = 8;

/** @type {WeakSet<Element>} */
const cleared = new WeakSet();
/** @type {Element[]} */
let suspects = [];

/** Notes an element that has no known root, if it takes up room with nothing in it. @param {Element} el */
export function suspectHost(el) {
  const isCustom = tagOf(el).includes("-");
  if (
    suspects.length >= MAX_SUSPECTS ||
    cleared.has(el) ||
    !(isCustom || /^(div|span|section|article)$/.test(tagOf(el)))
  )
    return;
  if (
    isCustom ? hooked && matches(el, ":defined") && el.firstElementChild : el.firstElementChild || sourceText(el).trim()
  )
    return;
  cleared.add(el);
  const { width, height } = el.getBoundingClientRect();
  const sizedByContent = String(el.computedStyleMap?.().get("height") ?? "auto") === "auto";
  if (width > 24 && height > 12 && (isCustom || (sizedByContent && getComputedStyle(el).position !== "absolute")))
    suspects.push(el);
}

export function forgetSuspects() {
  suspects = [];
}

export function countSuspects() {
  return suspects.length;
}

/** @param {number} index */
export function suspectAt(index) {
  return suspects[index];
}
