// Controls that have no role: what listens, invites the pointer, or takes a drop.
import { hears } from "./bridge.js";
import { isPlainlyShown, StateBit } from "./controls.js";
import { childElements, matches, parentElementOf, tagOf } from "./dom.js";
import { isSubmitButton } from "./field.js";
import { showsIn } from "./sight.js";
import { Hears } from "./signals.js";
import { PieceBit } from "./text.js";

const MAX_CLICKABLE_PIECES = 16;

/**
 * @param {Element} el
 * @param {number} listeners
 * @param {string} cursor its own cursor, or "" if it only inherits one
 * @param {boolean} opensOnHover
 * @returns {number | null} its state bits, or null if nothing suggests that it reacts
 */
export function clickableBits(el, listeners, cursor, opensOnHover) {
  if (tagOf(el) === "form") return null;
  if (el instanceof HTMLLabelElement && el.control) {
    // A label is its field's, unless it is the only way to press a hidden button.
    const { control } = el;
    return (isSubmitButton(control) || tagOf(control) === "button") && !isPlainlyShown(control) ? 0 : null;
  }
  if (tagOf(el) === "label" && el.id && namesAnother(el)) return null;
  let bits = 0;
  if (opensOnHover || listeners === Hears.hover) bits |= StateBit.hoverable;
  if (listeners & Hears.drop) bits |= StateBit.dropZone;
  if (/grab|move/.test(cursor) || el.getAttribute("draggable") === "true") bits |= StateBit.draggable;
  if ((listeners & Hears.press || cursor === "pointer") && headsHiddenPart(el)) bits |= StateBit.expandable;
  const takesFocus = Number(el.getAttribute("tabindex") ?? -1) >= 0 && !el.hasAttribute("role");
  const isCell = el.getAttribute("role") === "gridcell" && matches(el, "[tabindex], [aria-selected], [aria-expanded]");
  return bits || listeners & Hears.press || cursor === "pointer" || takesFocus || isCell ? bits : null;
}

/** A heading over a hidden panel, or a list item's label over a hidden list. @param {Element} el */
function headsHiddenPart(el) {
  const next = el.nextElementSibling;
  const isBranch = tagOf(parentElementOf(el)) === "li" && matches(next, "ul, ol");
  return !!next && (isBranch || /^h[1-6]$/.test(tagOf(el))) && !next.checkVisibility();
}

/**
 * Whether a would-be clickable only holds the real controls, or is a whole part of the page.
 * @param {import("./controls.js").Control} control
 * @param {number} inside how many controls it holds
 * @param {import("./text.js").PageText} text
 */
export function isWrapper({ el, box, bits, at, textEnd }, inside, text) {
  if (bits & (StateBit.dropZone | StateBit.draggable) || tagOf(el) === "canvas") return false;
  if (textEnd - at > MAX_CLICKABLE_PIECES) return true;
  const fillsScreen = box.width * box.height > 0.6 * innerWidth * innerHeight;
  if (!inside) return fillsScreen;
  const hasOwnText = text.firstWithout(at, textEnd, PieceBit.inControl | PieceBit.inLabel) >= 0;
  return fillsScreen || !hasOwnText || !(getComputedStyle(el).cursor === "pointer" || listensLikeItsSiblings(el));
}

/** @param {Element} el */
function listensLikeItsSiblings(el) {
  return [el.previousElementSibling, el.nextElementSibling].some(
    (sibling) => sibling && tagOf(sibling) === tagOf(el) && hears(sibling) & hears(el) & Hears.press,
  );
}

/**
 * The items of a list whose container listens for all of them.
 * @param {Element} container @returns {Element[]}
 */
export function delegatedItems(container) {
  if (container === document.body || listensLikeItsSiblings(container)) return [];
  let list = container;
  while (list.childElementCount === 1 && list.firstElementChild) list = list.firstElementChild;
  if (list instanceof HTMLTableElement) list = list.tBodies[0] ?? list;
  const items = childElements(list).filter((item) => !matches(item, "br, h1, h2, h3, h4, template"));
  const [first] = items;
  const alike = items.every((item) => tagOf(item) === tagOf(first) && item.classList[0] === first.classList[0]);
  return items.length > 1 && (alike || matches(list, "ul, ol, tbody")) && !matches(first, "td, path") ? items : [];
}

/** @param {Element} label */
function namesAnother(label) {
  return !!(
    /** @type {Document} */ (label.getRootNode()).querySelector(`[aria-labelledby~="${CSS.escape(label.id)}"]`)
  );
}

/**
 * The combobox that an element is drawn over, to show its value or its placeholder.
 * @param {Element} el @returns {Element | null}
 */
export function comboboxUnder(el) {
  const box = el.getBoundingClientRect();
  for (
    let wrapper = parentElementOf(el), depth = 0;
    wrapper && depth < 3;
    wrapper = parentElementOf(wrapper), depth++
  ) {
    if (wrapper.childElementCount > 8 || wrapper.getBoundingClientRect().height > box.height + 40) break;
    const field = wrapper.querySelector("input[role=combobox]");
    if (field) return showsIn(box, field.getBoundingClientRect()) ? field : null;
  }
  return null;
}
