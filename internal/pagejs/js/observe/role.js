// Roles, after https://www.w3.org/TR/html-aam-1.0/#html-element-role-mappings
import { matches, parentElementOf, tagOf } from "./dom.js";

/** @param {string} words */
export function setOf(words) {
  return new Set(words.split(" "));
}

export const CHECKABLE_ROLES = setOf("checkbox radio switch menuitemcheckbox menuitemradio");
export const FIELD_ROLES = setOf("textbox searchbox combobox spinbutton slider listbox file");
export const PRESSABLE_ROLES = setOf("button link tab menuitem option treeitem");
const OTHER_ROLES = setOf(
  "alert alertdialog application article banner cell columnheader complementary contentinfo dialog figure form " +
    "grid gridcell group heading img list listitem log main menu menubar navigation progressbar radiogroup region " +
    "row rowheader search separator status table tablist tabpanel toolbar tooltip tree treegrid",
);

/** @param {string} pairs such as "tag:role tag:role" */
function tableOf(pairs) {
  return new Map(pairs.split(" ").map((pair) => /** @type {[string, string]} */ (pair.split(":"))));
}

const ROLE_OF_TAG = tableOf(
  "button:button summary:button textarea:textbox dialog:dialog h1:heading h2:heading h3:heading h4:heading " +
    "h5:heading h6:heading img:img li:listitem ul:list ol:list tr:row td:cell th:columnheader table:table " +
    "article:article section:region form:form fieldset:group details:group nav:navigation aside:complementary " +
    "main:main output:status progress:progressbar figure:figure search:search",
);
const ROLE_OF_INPUT = tableOf(
  "button:button submit:button reset:button image:button checkbox:checkbox radio:radio range:slider " +
    "number:spinbutton search:searchbox file:file hidden:",
);

/** @param {string} role */
export function isControlRole(role) {
  return PRESSABLE_ROLES.has(role) || FIELD_ROLES.has(role) || CHECKABLE_ROLES.has(role);
}

/** @param {Element} el @returns {string} "" for none */
export function roleOf(el) {
  const native = nativeRole(el);
  const declared = el.getAttribute("role");
  if (!declared || native === "file") return native;
  for (const role of declared.toLowerCase().split(/\s+/)) {
    // What takes the focus cannot give up its role: https://www.w3.org/TR/wai-aria-1.2/#conflict_resolution_presentation_none
    if (role === "none" || role === "presentation") return isControlRole(native) ? native : "";
    if (isControlRole(role)) return role;
    if (OTHER_ROLES.has(role)) return matches(el, "input, textarea, select") ? native : role;
  }
  return native;
}

/** @param {Element} el */
function nativeRole(el) {
  const tag = tagOf(el);
  if (tag === "a" || tag === "area") return el.hasAttribute("href") || el.hasAttribute("xlink:href") ? "link" : "";
  if (el instanceof HTMLInputElement) {
    const role = ROLE_OF_INPUT.get(el.type) ?? "textbox";
    return el.list && (role === "textbox" || role === "searchbox") ? "combobox" : role;
  }
  if (el instanceof HTMLSelectElement) return el.multiple || el.size > 1 ? "listbox" : "combobox";
  return isEditor(el) ? "textbox" : (ROLE_OF_TAG.get(tag) ?? "");
}

/** The outermost element of a rich-text area. @param {Element} el */
export function isEditor(el) {
  if (tagOf(el) === "body" && document.designMode === "on") return true;
  if (!el.hasAttribute("contenteditable")) return false;
  return /** @type {HTMLElement} */ (el).isContentEditable && !parentElementOf(el)?.isContentEditable;
}

/** @param {Element} el */
export function isTextEntry(el) {
  if (el instanceof HTMLInputElement) return !/^(button|submit|reset|image|checkbox|radio|file|hidden)$/.test(el.type);
  return el instanceof HTMLTextAreaElement || isEditor(el) || !!(/** @type {any} */ (el).editContext);
}
