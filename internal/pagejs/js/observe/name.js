// Accessible names, after https://www.w3.org/TR/accname-1.2/#computation-steps
import { sourceText, tagOf } from "./dom.js";
import { CHECKABLE_ROLES, PRESSABLE_ROLES, roleOf, setOf } from "./role.js";
import { childrenOf, referredTo, squeeze } from "./tree.js";

export const MAX_NAME = 500;
const ALSO_NAMED_BY_CONTENT = setOf("cell gridcell columnheader rowheader heading row tooltip");
const UNREAD_TAGS = setOf("script style template noscript");

/** @typedef {{root: Element, hiddenCounts: boolean, viaReference: boolean}} Naming */

/** @type {Map<Node, Map<Element, HTMLLabelElement[]>>} */
const labelsByRoot = new Map();

export function forgetLabels() {
  labelsByRoot.clear();
}

/** el.labels scans the document for each field, which is quadratic. @param {Element} el */
export function labelsOf(el) {
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  let labels = labelsByRoot.get(root);
  if (!labels) {
    labels = new Map();
    for (const label of root.querySelectorAll("label")) {
      const control = label.control;
      if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
    }
    labelsByRoot.set(root, labels);
  }
  return labels.get(el) ?? [];
}

/** @param {Element} el @param {string} role */
export function accessibleName(el, role) {
  const naming = { root: el, hiddenCounts: false, viaReference: false };
  const byContent = PRESSABLE_ROLES.has(role) || CHECKABLE_ROLES.has(role) || ALSO_NAMED_BY_CONTENT.has(role);
  const name =
    authoredName(el, naming) ||
    squeeze(labelText(el, naming)) ||
    squeeze(nativeName(el)) ||
    (byContent && squeeze(contentText(el, naming))) ||
    squeeze(el.getAttribute("title") || el.getAttribute("placeholder") || el.getAttribute("aria-placeholder"));
  return name.slice(0, MAX_NAME);
}

/** The name from aria-labelledby or aria-label. @param {Element} el @param {Naming} [naming] */
export function authoredName(el, naming = { root: el, hiddenCounts: false, viaReference: false }) {
  if (!naming.viaReference && el.hasAttribute("aria-labelledby")) {
    const parts = referredTo(el, "aria-labelledby").map((source) => {
      const hiddenCounts = !source.checkVisibility({ visibilityProperty: true }) || source.ariaHidden === "true";
      return textAlternative(source, { root: naming.root, hiddenCounts, viaReference: true });
    });
    const name = squeeze(parts.join(" "));
    if (name) return name;
  }
  return squeeze(el.getAttribute("aria-label"));
}

/** @param {Element} el @param {Naming} naming */
function labelText(el, naming) {
  if (!("labels" in el)) return "";
  return labelsOf(el)
    .map((label) => squeeze(label.getAttribute("aria-label")) || contentText(label, naming))
    .join(" ");
}

/** @param {Element} el */
function nativeName(el) {
  if (el instanceof HTMLInputElement) {
    if (el.type === "image") return el.alt || el.value;
    if (el.type === "submit") return el.getAttribute("value") ?? "Submit";
    if (el.type === "reset") return el.getAttribute("value") ?? "Reset";
    return el.type === "button" ? el.value : "";
  }
  if (tagOf(el) === "img" || tagOf(el) === "area") return el.getAttribute("alt");
  if (el instanceof SVGElement) return el.querySelector(":scope > title")?.textContent;
  return "";
}

/** @param {Element} el @param {Naming} naming @returns {string} */
function textAlternative(el, naming) {
  const value = embeddedValue(el);
  // A field's own value is no part of its name, or the name would change as it is filled.
  if (value !== null) return el === naming.root ? squeeze(el.getAttribute("aria-label")) : value;
  const own = authoredName(el, naming) || nativeName(el);
  if (own) return ` ${own} `;
  const content = contentText(el, naming);
  return content.trim() || el.getAttribute("alt") === "" ? content : `${content}${el.getAttribute("title") ?? ""}`;
}

/** @param {Element} el @returns {string | null} */
function embeddedValue(el) {
  if (el instanceof HTMLSelectElement) return el.selectedOptions[0]?.label ?? "";
  const role = roleOf(el);
  if (!/^(textbox|searchbox|combobox|spinbutton|slider)$/.test(role)) return null;
  if (el instanceof HTMLInputElement) return el.type === "password" || el.autocomplete ? "" : el.value;
  return el instanceof HTMLTextAreaElement ? el.value : (el.getAttribute("aria-valuenow") ?? sourceText(el));
}

/** @param {Element} el @param {Naming} naming */
function contentText(el, naming) {
  let text = "";
  for (const child of childrenOf(el)) {
    if (text.length > 4 * MAX_NAME) break;
    if (child instanceof Text) text += cased(child.data, el);
    else if (child instanceof Element && child !== naming.root) text += childText(child, naming);
  }
  // Reading generated content is slow, and a rule that adds some nearly always needs a class.
  if (!el.hasAttribute("class") && tagOf(el) !== "label" && text.trim()) return text;
  return generatedText(el, "::before") + text + generatedText(el, "::after");
}

/** @param {Element} el @param {Naming} naming */
function childText(el, naming) {
  if (UNREAD_TAGS.has(tagOf(el)) || /^(group|menu|tree|listbox)$/.test(el.getAttribute("role") ?? "")) return "";
  const { display, visibility } = getComputedStyle(el);
  const hidden = display === "none" || visibility !== "visible" || el.getAttribute("aria-hidden") === "true";
  if (hidden && !naming.hiddenCounts) return "";
  const text = textAlternative(el, naming);
  return (display === "inline" || display === "contents") && tagOf(el) !== "br" ? text : ` ${text} `;
}

/** @param {Element} el @param {string} pseudo */
export function generatedText(el, pseudo) {
  const style = getComputedStyle(el, pseudo);
  const { content } = style;
  if (!content.startsWith('"') || style.display === "none" || style.visibility !== "visible") return "";
  // What follows a slash is the text meant for screen readers.
  const strings =
    content
      .split(" / ")
      .at(-1)
      ?.matchAll(/"((?:[^"\\]|\\.)*)"/g) ?? [];
  const text = [...strings].map((match) => match[1].replace(/\\a ?/g, " ").replace(/\\(.)/g, "$1")).join("");
  return style.display === "inline" ? text : ` ${text} `;
}

/** @param {string} text @param {Element} parent */
function cased(text, parent) {
  const transform = text.trim() ? getComputedStyle(parent).textTransform : "none";
  if (transform === "capitalize") return text.replace(/(?<=^|\s)\p{L}/gu, (letter) => letter.toUpperCase());
  return transform === "uppercase" ? text.toUpperCase() : transform === "lowercase" ? text.toLowerCase() : text;
}
