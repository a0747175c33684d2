// What a field holds and accepts.
import { closest, matches, tagOf } from "./dom.js";
import { authoredName } from "./name.js";
import { CHECKABLE_ROLES, FIELD_ROLES, isEditor, isTextEntry } from "./role.js";
import { drawnText, referredTo, squeeze } from "./tree.js";

export const MAX_VALUE = 20_000;

/** @param {Element} el @param {string} role */
export function isField(el, role) {
  return FIELD_ROLES.has(role) || CHECKABLE_ROLES.has(role) || el instanceof HTMLSelectElement;
}

/** @param {Element} el @param {string} role @returns {string} */
export function fieldValue(el, role) {
  if (CHECKABLE_ROLES.has(role) || !isField(el, role)) return "";
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => squeeze(option.label)).join(", ");
  const valueText =
    (role === "slider" || (role === "spinbutton" && !isTextEntry(el))) && el.getAttribute("aria-valuetext");
  if (valueText) return valueText;
  if (el instanceof HTMLInputElement && el.files) return [...el.files].map((file) => file.name).join(", ");
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value.slice(0, MAX_VALUE);
  if (role === "listbox")
    return [...el.querySelectorAll("[aria-selected=true]")].map((option) => squeeze(option.textContent)).join(", ");
  const declared = el.getAttribute("aria-valuenow") ?? el.getAttribute("aria-valuetext");
  return declared ?? drawnText(el).replaceAll("\u200b", "").trim().slice(0, MAX_VALUE);
}

/** @param {Element} el */
export function isChecked(el) {
  if (el instanceof HTMLInputElement && /^(checkbox|radio)$/.test(el.type)) return el.checked;
  return declaredCheck(el) === "true";
}

/** @param {Element} el */
function declaredCheck(el) {
  return el.getAttribute("aria-checked") ?? el.getAttribute("aria-pressed");
}

/** Mirrored by CheckState in field.go. A box for a group is mixed when a part of it is chosen. @param {Element} el */
export function checkState(el) {
  const isNative = el instanceof HTMLInputElement && el.type === "checkbox";
  const mixed = isNative ? el.indeterminate : declaredCheck(el) === "mixed";
  return { checked: !mixed && isChecked(el), mixed };
}

/** @param {Element} el */
export function isDisabled(el) {
  // :disabled also covers a control inside a disabled fieldset.
  return matches(el, ":disabled") || !!closest(el, "[aria-disabled=true]");
}

/** @param {Element} el */
export function isSubmitButton(el) {
  const isButton = el instanceof HTMLButtonElement || el instanceof HTMLInputElement;
  return isButton && !!el.form && (el.type === "submit" || el.type === "image");
}

/** @param {Element} el */
function fieldType(el) {
  if (el instanceof HTMLInputElement) return el.type;
  if (tagOf(el) === "select" || tagOf(el) === "textarea") return tagOf(el);
  return isEditor(el) ? "editor" : "";
}

/** @param {Element} el */
function groupLabel(el) {
  const group = closest(el, "fieldset, [role=group], [role=radiogroup]");
  return group ? authoredName(group) || squeeze(group.querySelector(":scope > legend")?.textContent) : "";
}

/** @param {Element} el */
function validationError(el) {
  if (matches(el, ":user-invalid")) return /** @type {HTMLInputElement} */ (el).validationMessage;
  if (el.getAttribute("aria-invalid") !== "true") return "";
  const notes = [...referredTo(el, "aria-errormessage"), ...referredTo(el, "aria-describedby")];
  const shown = notes.filter((note) => note.checkVisibility({ visibilityProperty: true, opacityProperty: true }));
  return squeeze(shown.map(drawnText).join(" ")).slice(0, 200) || "invalid";
}

/** @param {Element} el */
export function optionsOf(el) {
  return el instanceof HTMLSelectElement ? describeOptions(el) : undefined;
}

/** What a field's datalist offers. @param {Element} el */
export function suggestionsOf(el) {
  return el instanceof HTMLInputElement && el.list?.options.length ? describeOptions(el.list) : undefined;
}

/** @param {HTMLSelectElement | HTMLDataListElement} list */
function describeOptions(list) {
  return [...list.options].map((option) => ({
    label: squeeze(option.label) || (list instanceof HTMLDataListElement ? option.value : ""),
    value: option.value,
    selected: option.selected,
    disabled: matches(option, ":disabled") || option.hidden === true,
  }));
}

/** Mirrored by Field in snapshot.go. @param {Element} el */
export function describeField(el) {
  const attribute = (/** @type {string} */ name) => el.getAttribute(name) ?? undefined;
  const type = fieldType(el);
  const masked =
    type === "password" || /disc|circle|square/.test(getComputedStyle(el).getPropertyValue("-webkit-text-security"));
  return {
    type,
    autocomplete: attribute("autocomplete")?.toLowerCase(),
    placeholder: attribute("placeholder"),
    hints: squeeze(`${attribute("name") ?? ""} ${attribute("id") ?? ""}`),
    group: groupLabel(el) || undefined,
    options: optionsOf(el),
    min: attribute("min") ?? attribute("aria-valuemin"),
    max: attribute("max") ?? attribute("aria-valuemax"),
    accept: attribute("accept"),
    multiple: el.hasAttribute("multiple") || undefined,
    required: el.hasAttribute("required") || attribute("aria-required") === "true" || undefined,
    invalid: validationError(el) || undefined,
    secret: wasEverMasked(el, masked) || undefined,
  };
}

/** @type {WeakSet<Element>} */
const onceMasked = new WeakSet();

/** A "show password" button turns the field into a plain one. @param {Element} el @param {boolean} masked */
function wasEverMasked(el, masked) {
  if (masked) onceMasked.add(el);
  return onceMasked.has(el);
}
