// Inserting text, for an engine that can only press keys.
import { focusedElement } from "../../observe/js/tree.js";
import { guardAdmitsText } from "./guard.js";
import { focusedFrame } from "./intent.js";

/** @param {string} text @returns {Element | null} the frame to ask instead, if the focus is in one */
export function insertText(text) {
  if (!guardAdmitsText()) return null;
  const frame = focusedFrame();
  if (frame) return frame;
  // execCommand sends no beforeinput, which some editors take their text from.
  const init = { inputType: "insertText", data: text, bubbles: true, cancelable: true, composed: true };
  if (focusedElement()?.dispatchEvent(new InputEvent("beforeinput", init)) && guardAdmitsText())
    document.execCommand("insertText", false, text);
  return null;
}
