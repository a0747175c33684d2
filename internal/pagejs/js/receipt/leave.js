// Leaving a field as a person does, so that the page's change and blur handlers run.
import { closest, contains, matches, sourceText } from "../observe/dom.js";
import { checkState, fieldValue, isSubmitButton } from "../observe/field.js";
import { CHECKABLE_ROLES } from "../observe/role.js";
import { encloses, focusedElement, lineage } from "../observe/tree.js";
import { FIELDS, isShown } from "./looks.js";
import { changedElements } from "./messages.js";

/** @typedef {import("../observe/controls.js").Control} Control */

// A list of suggestions lies no further than this from its field.
const LIST_GAP = 80;

/** The field that was last typed into, until it is left. @type {{field: HTMLElement, opened: boolean} | null} */
let typing = null;
/** @type {HTMLElement | null} */
let paused = null;

/**
 * @param {HTMLElement} field one that is about to get text
 * @param {boolean} afterOtherOps
 */
export function noteTyping(field, afterOtherOps) {
  // A field that an earlier op opened in place, as in a grid's cell, closes when it is left.
  const standsAlone = !closest(field, "form, dialog, [role=dialog]");
  const opened = typing?.field === field ? typing.opened : afterOtherOps && standsAlone && field === focusedElement();
  typing = { field, opened };
}

/** @param {Element} field */
function showsSuggestions(field) {
  if (closest(field, "[aria-expanded=true]")) return true;
  const box = field.getBoundingClientRect();
  const liesBy = (/** @type {Element} */ el) => {
    const { top, bottom, left, right, height } = el.getBoundingClientRect();
    const isNear = top < box.bottom + LIST_GAP && bottom > box.top - LIST_GAP && left < box.right && right > box.left;
    return isNear && height > 12 && !contains(el, field) && !!sourceText(el).trim() && isShown(el);
  };
  const isList = (/** @type {Element} */ el) =>
    matches(el, "ul, [role=listbox], [role=menu]") || /^(absolute|fixed)$/.test(getComputedStyle(el).position);
  return changedElements().some((el) =>
    lineage(el)
      .slice(0, 3)
      .some((at) => isList(at) && liesBy(at)),
  );
}

/** Whether what is typed here filters the page, so that the next look must wait for its answer. @param {Element} field */
export function isSearch(field) {
  if (matches(field, "[type=search], [role=searchbox], [role=combobox], [aria-autocomplete]")) return true;
  const fields = [...(closest(field, "form") ?? document).querySelectorAll(FIELDS)];
  return matches(field, "input") && fields.filter((other) => !matches(other, "[type=checkbox], select")).length < 3;
}

/** Whether a press on this sends the field's form, and with it whatever a debounce would have saved. @param {Element} [el] */
export function submitsTypedForm(el) {
  const form = closest(typing?.field, "form");
  return !!el && !!form && isSubmitButton(el) && /** @type {HTMLButtonElement} */ (el).form === form;
}

/**
 * @param {Element | undefined} next what is about to be pressed
 * @param {"press" | "pause" | "end"} occasion after a pause more input may come
 * @returns {"left" | "stays" | "part"} "part" if next belongs to the field, as a suggestion does
 */
export function leaveField(next, occasion) {
  const field = typing?.field;
  if (!typing || !field || !encloses(field, focusedElement())) return "left";
  const isOffered = (/** @type {Element} */ el) => contains(el, next ?? null) && !contains(el, field);
  if (next && showsSuggestions(field) && !isSubmitButton(next) && changedElements().some(isOffered)) return "part";
  const keepsState = typing.opened || field.isContentEditable;
  if (occasion !== "end" && (keepsState || (!next && showsSuggestions(field)))) return "stays";
  if (occasion === "end" && showsSuggestions(field)) return "stays";
  field.blur();
  // Some controls show only while the field has the focus.
  if (next && !isShown(next)) field.focus({ preventScroll: true });
  paused = occasion === "pause" ? field : null;
  return "left";
}

/** Keys with no target are meant for the field that was left in a pause, unless a press has come between. */
export function returnToField() {
  if (focusedElement() === document.body) paused?.focus({ preventScroll: true });
  paused = null;
}

addEventListener(
  "pointerdown",
  () => {
    paused = null;
  },
  true,
);

/** What a field holds, as text that is equal while the field is unchanged. @param {Control} control */
export function heldBy({ el, face, role }) {
  if (!isShown(face)) return null;
  if (CHECKABLE_ROLES.has(role)) return checkState(el).checked ? "on" : "off";
  return fieldValue(el, role);
}
