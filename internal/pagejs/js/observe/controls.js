// Which elements are controls, and their state.
import { matches, parentElementOf, tagOf } from "./dom.js";
import { isChecked, isDisabled, isSubmitButton } from "./field.js";
import { labelsOf } from "./name.js";
import { CHECKABLE_ROLES, isTextEntry } from "./role.js";
import { FAINTEST } from "./sight.js";
import { parentOf } from "./tree.js";

/**
 * @typedef {object} Control
 * @property {Element} el
 * @property {Element} face what a person sees and presses: el, or the label or wrapper that stands for it
 * @property {DOMRect} box of the face
 * @property {string} role
 * @property {string} name
 * @property {string} alias
 * @property {string} [former] the name that it had under naming 1
 * @property {number} bits of StateBit
 * @property {number} at its first piece of text
 * @property {number} textEnd
 * @property {number} heading 1 + the piece of the heading above it
 * @property {import("./scopes.js").Scope | null} scope
 * @property {boolean} kept false for a clickable that turned out to be a wrapper
 * @property {number} ref
 * @property {{state: number, href: string} | undefined} settled set if these and its name depend on nothing outside it
 */

/** Mirrored by decodeState in wire.go. */
export const StateBit = {
  editable: 1 << 0,
  disabled: 1 << 1,
  checkable: 1 << 2,
  checked: 1 << 3,
  current: 1 << 4,
  expanded: 1 << 5,
  hasPopup: 1 << 6,
  hoverable: 1 << 7,
  draggable: 1 << 8,
  dropZone: 1 << 9,
  scrollsDown: 1 << 10,
  scrollsUp: 1 << 11,
  submits: 1 << 12,
  focused: 1 << 13,
  offscreen: 1 << 14,
  covered: 1 << 15,
  inDialog: 1 << 16,
  inChrome: 1 << 17,
  nameGuessed: 1 << 18,
  incidental: 1 << 19,
  expandable: 1 << 20,
};

/** @param {Element} el */
export function acceptsText(el) {
  return isTextEntry(el) && !el.hasAttribute("readonly") && el.getAttribute("aria-readonly") !== "true";
}

/** @param {Element} el @param {string} role @returns {number} the bits that the element alone decides */
export function stateOf(el, role) {
  let bits = 0;
  if (isDisabled(el)) bits |= StateBit.disabled;
  if (isSubmitButton(el)) bits |= StateBit.submits;
  if (acceptsText(el)) bits |= StateBit.editable;
  if (tagOf(el) === "summary" && parentElementOf(el)?.hasAttribute("open")) bits |= StateBit.expanded;
  if (tagOf(el) === "summary" || el.hasAttribute("aria-expanded")) bits |= StateBit.expandable;
  if (!el.hasAttributes()) return bits;
  const isOn = (/** @type {string} */ name) => (el.getAttribute(name) || "false") !== "false";
  if (CHECKABLE_ROLES.has(role) || el.hasAttribute("aria-pressed")) {
    bits |= StateBit.checkable | (isChecked(el) ? StateBit.checked : 0);
  }
  if (isOn("aria-selected") || isOn("aria-current")) bits |= StateBit.current;
  if (isOn("aria-expanded")) bits |= StateBit.expanded;
  if (isOn("aria-haspopup") || el.hasAttribute("popovertarget")) bits |= StateBit.hasPopup;
  if (isOn("draggable")) bits |= StateBit.draggable;
  return bits;
}

/** @param {Element} el */
export function isPlainlyShown(el) {
  const { width, height } = el.getBoundingClientRect();
  if (width < 4 || height < 4 || !el.checkVisibility({ visibilityProperty: true })) return false;
  const style = getComputedStyle(el);
  return Number(style.opacity) > FAINTEST && style.clipPath === "none" && style.clip === "auto";
}

/**
 * What stands for a field that the page hides in order to draw its own. A text field has no such
 * stand-in unless it drives an editor or a list: the other hidden ones are traps for robots.
 * @param {Element} el @param {string} role @returns {Element | null}
 */
export function standInFor(el, role) {
  const isChoice = CHECKABLE_ROLES.has(role) || role === "file";
  const label = isChoice && labelsOf(el).find(isPlainlyShown);
  if (label) return label;
  if (!el.checkVisibility({ visibilityProperty: true }) || el.getAttribute("aria-hidden") === "true") return null;
  const drivesEditor = role === "textbox" && !(el instanceof HTMLInputElement);
  if (!isChoice && !drivesEditor && role !== "combobox" && role !== "slider") return null;
  // A select that only stands behind a drawn list is no second control.
  if (matches(el, "select[tabindex='-1']") && el.nextElementSibling?.querySelector("[role=combobox]")) return null;
  const own = el.getBoundingClientRect();
  // A list that shows its choice may park its search field off the page.
  const isParked = role === "combobox" && own.right < 0;
  if (own.width >= 8 && own.height >= 8 && !drivesEditor && !isParked) return el;
  for (let wrapper = parentOf(el), depth = 0; wrapper && depth < 3; wrapper = parentOf(wrapper), depth++) {
    const box = wrapper.getBoundingClientRect();
    if (box.width < 8 || box.height < 8) continue;
    const holdsIt = isParked || (own.left >= box.left - 2 && own.left <= box.right && own.top >= box.top - 2);
    const fits = drivesEditor ? getComputedStyle(wrapper).position !== "static" : box.height < 100;
    return holdsIt && fits && wrapper !== document.body ? wrapper : null;
  }
  return null;
}
