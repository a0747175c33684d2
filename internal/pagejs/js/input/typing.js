// Getting text into a field, and reading it back.
import { hears, hooked } from "../observe/bridge.js";
import { acceptsText } from "../observe/controls.js";
import { fieldValue } from "../observe/field.js";
import { isTextEntry } from "../observe/role.js";
import { Hears } from "../observe/signals.js";
import { encloses, focusedElement, lineage, squeeze } from "../observe/tree.js";
import { noteTyping } from "../receipt/leave.js";
import { editsCode, isPlainTextArea } from "./editor.js";
import { guardTyping, isCodeBox } from "./guard.js";
import { shownText } from "./nearby.js";
import { hasHadOps } from "./settle.js";

/** @typedef {import("../observe/controls.js").Control} Control */

/** The fields that took the last text, in order. @type {Element[]} */
let typedInto = [];

/** A combobox may be a wrapper around the field that takes its text. @param {Element} el */
function entryOf(el) {
  if (isTextEntry(el) || el.getAttribute("role") !== "combobox") return el;
  return [...el.querySelectorAll("input, textarea")].find(isTextEntry) ?? el;
}

/** @param {Element} target */
export function typingFacts(target) {
  const el = entryOf(target);
  const isInput = el instanceof HTMLInputElement;
  let method = "insert";
  if (!acceptsText(el)) method = isTextEntry(el) ? "readonly" : "none";
  else if (isInput && /^(date|time|datetime-local|month|week|color|range)$/.test(el.type)) method = "set";
  else if (isInput && isCodeBox(el) && el.form?.length !== 1 && el.type !== "number") method = "boxes";
  else if (isInput && (!hooked || [window, document, ...lineage(el)].some((at) => hears(at) & Hears.keys)))
    method = "keys";
  else if (isPlainTextArea(el) && hears(el) & Hears.keys) method = "keys";
  return {
    method,
    multiline: !isInput,
    editor: !isInput && !isPlainTextArea(el),
    code: editsCode(el),
  };
}

/** @param {HTMLInputElement | HTMLTextAreaElement} el */
function moveCaretToEnd(el) {
  const { value } = el;
  if (el.selectionEnd !== null) return el.setSelectionRange(value.length, value.length);
  // Email and number fields have no selection to set, but a new value puts the caret at its end.
  el.value = "";
  el.value = value;
}

/** @param {Control} control @param {boolean} clear @returns {{focused: boolean, filled: boolean, amongFrames: boolean}} */
export function focusForTyping(control, clear) {
  const el = /** @type {HTMLElement} */ (entryOf(control.el));
  noteTyping(el, hasHadOps());
  // In Firefox the body of a document in design mode takes the focus only with its window.
  if (document.designMode === "on") window.focus();
  el.focus({ preventScroll: true });
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) {
    el.select();
    if (!clear) moveCaretToEnd(el);
  } else if (el.isContentEditable) {
    getSelection()?.selectAllChildren(el);
    if (!clear) getSelection()?.collapseToEnd();
  }
  typedInto = [el];
  guardTyping(el, typedInto);
  // A frame that was refused the focus still has an active element, and the keys would go to another frame's.
  const focused = encloses(el, focusedElement()) && (window === top || document.hasFocus());
  return { focused, filled: !!fieldValue(el, "textbox"), amongFrames: !!top?.length };
}

/** Pickers and sliders take no typed text. @param {Control} control @param {string} text @returns {boolean} whether it is a valid value */
export function setValue({ el }, text) {
  const input = /** @type {HTMLInputElement} */ (el);
  const trial = /** @type {HTMLInputElement} */ (input.cloneNode());
  trial.value = text;
  const same =
    input.type === "range"
      ? Number(trial.value) === Number(text)
      : trial.value === text.toLowerCase() || input.type !== "color";
  if (!same || (text && !trial.value)) return false;
  input.focus({ preventScroll: true });
  input.value = text;
  typedInto = [input];
  announceChange(input);
  return true;
}

/** @param {Element} el */
export function announceChange(el) {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

/** What the last text left: in the fields, and drawn around them as by an editor or a list of tags. @param {Element | undefined} face */
export function typedValue(face) {
  const live = typedInto.filter((el) => el.isConnected);
  return {
    gone: !live.length,
    value: live.map((el) => fieldValue(el, "textbox")).join(""),
    face: face?.isConnected && face !== typedInto[0] ? textOf(face) : "",
  };
}

/** @param {Element} el */
function textOf(el) {
  return squeeze(shownText(el, { left: 5000 }, "script, style, [role=listbox]"));
}

/** The text of the widget that a control is part of. @param {Control} control */
export function widgetText({ face }) {
  const height = face.getBoundingClientRect().height;
  const widget = lineage(face)
    .slice(0, 5)
    .findLast((el) => el.getBoundingClientRect().height <= height + 80);
  return textOf(widget ?? face);
}
