// Closed shadow roots that the hook did not see being made: the parser's, and those older than jev's visit.
// Only the engine can find those, by describing every node below a suspect, which is slow on a large page.
import { hooked, shadowOf } from "./bridge.js";
import { sourceText, tagOf } from "./dom.js";

const MAX_SUSPECTS = 8;
/** A part with no more elements than this takes a few milliseconds to search. */
const SMALL = 300;

/** @type {WeakSet<Element>} */
const cleared = new WeakSet();
/** The custom elements of which one has been tried. @type {Set<string>} */
const triedTags = new Set();
/** @type {Element[]} */
let suspects = [];
let anyWasHost = false;

/** @param {Element | Document} part */
const isSmall = (part) => !part.getElementsByTagName("*").item(SMALL);

/** @param {Element} el */
function takesRoomWithNothing(el) {
  const { width, height } = el.getBoundingClientRect();
  if (width <= 24 || height <= 12) return false;
  if (tagOf(el).includes("-")) return true;
  const sizedByContent = String(el.computedStyleMap?.().get("height") ?? "auto") === "auto";
  return sizedByContent && getComputedStyle(el).position !== "absolute";
}

/** Notes an element with no known root that is the first of its custom kind, or looks hollow. @param {Element} el @param {string} tag */
export function suspectHost(el, tag) {
  const isCustom = tag.includes("-");
  if (suspects.length >= MAX_SUSPECTS || !(isCustom || /^(div|span|section|article)$/.test(tag))) return;
  if (isCustom && !triedTags.has(tag)) {
    triedTags.add(tag);
    if (isSmall(el)) suspects.push(el);
    return;
  }
  if (el.firstElementChild || cleared.has(el) || (!isCustom && sourceText(el).trim())) return;
  cleared.add(el);
  if (takesRoomWithNothing(el)) suspects.push(el);
}

export function forgetSuspects() {
  anyWasHost ||= suspects.some(shadowOf);
  suspects = [];
}

/** The whole document is searched once: if it is small, was loaded without the hook, or has shown one such root. */
export function countSuspects() {
  const whole = document.documentElement;
  if (
    whole &&
    !cleared.has(whole) &&
    document.readyState !== "loading" &&
    (anyWasHost || !hooked || isSmall(document))
  ) {
    cleared.add(whole);
    suspects = [whole];
  }
  return suspects.length;
}

/** @param {number} index */
export function suspectAt(index) {
  return suspects[index];
}
