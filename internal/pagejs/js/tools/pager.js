// How a page marks the way to a list's next page. Class names are code, and so English in any language.
import { closest, matches, parentElementOf } from "../observe/dom.js";
import { allControls } from "../observe/refs.js";

const PAGERS = "[class*=pagin i], [class*=pager i], [class*=paging i], [class*=pages i]";
const SWITCHED_OFF = ":disabled, [aria-disabled=true], [class*=disabled i]";

/** @param {Element} el */
function leadsOn(el) {
  const withItem = [el, parentElementOf(el)];
  if (withItem.some((at) => matches(at, SWITCHED_OFF))) return false;
  const isStyledAsNext = withItem.some((at) => matches(at, "[class*=next i]"));
  return matches(el, "[rel~=next]") || (isStyledAsNext && !!closest(el, PAGERS));
}

/** @returns {number[]} the refs of the controls that a pager offers for going on */
export function nextPageControls() {
  return allControls()
    .filter(({ el }) => leadsOn(el))
    .map(({ ref }) => ref);
}
