// Reading back the whole text of an editor, which may draw only some of its lines.
import { drawnText, encloses, focusedElement } from "../observe/tree.js";
import { shownText } from "./nearby.js";

/** @typedef {import("../observe/controls.js").Control} Control */

/** A text area that shows its own text. An editor's is a few pixels large, and only takes the keys. @param {Element} el */
export function isPlainTextArea(el) {
  return el instanceof HTMLTextAreaElement && el.offsetHeight > 20 && el.offsetWidth > 20;
}

/** Whether every character counts in an editor that is no plain text area. @param {Element} el */
export function editsCode(el) {
  if (el instanceof HTMLInputElement || isPlainTextArea(el)) return false;
  if (el instanceof HTMLTextAreaElement || /** @type {any} */ (el).editContext) return true;
  const { fontFamily, whiteSpace } = getComputedStyle(el);
  return /mono/i.test(fontFamily) && whiteSpace !== "normal";
}

/** What the page's own handler would put on the clipboard. The real clipboard is left alone. @param {Element} el */
function copiedFrom(el) {
  // Firefox makes the event's data from dataType and data, and Chromium takes clipboardData.
  const init = { clipboardData: new DataTransfer(), dataType: "text/x-none", data: "" };
  const event = new ClipboardEvent("copy", { ...init, bubbles: true, cancelable: true, composed: true });
  el.dispatchEvent(event);
  return event.clipboardData?.getData("text/plain") ?? "";
}

/**
 * Mirrored by EditorText in widget.go.
 * @param {Control} control @param {boolean} allIsSelected
 */
export function editorText({ el, face }, allIsSelected) {
  const held =
    /** @type {any} */ (el).editContext?.text ?? (el instanceof HTMLTextAreaElement ? el.value : drawnText(el));
  const focused = focusedElement();
  const hasFocus = !!focused && encloses(el, focused);
  return {
    text: (allIsSelected && hasFocus && copiedFrom(focused)) || held,
    drawn: face === el ? "" : shownText(face, { left: 5000 }),
    hasFocus,
  };
}
