// Inserting text from inside the page: for an engine that can only press keys, and for secrets.
import { focusedElement } from "../observe/tree.js";
import { guardAdmitsText, isCodeBox } from "./guard.js";
import { focusedFrame } from "./intent.js";
import { nextFrames } from "./settle.js";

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

/** Types into this frame or not at all. The key events are for pages that wait for them. @param {string} text */
export async function typeHere(text) {
  const intoBoxes = isCodeBox(focusedElement());
  for (const piece of intoBoxes ? [...text] : [text]) {
    if (!guardAdmitsText()) return;
    const field = focusedElement();
    const init = { key: [...piece].at(-1), bubbles: true, cancelable: true, composed: true };
    if (field?.dispatchEvent(new KeyboardEvent("keydown", init))) insertText(piece);
    field?.dispatchEvent(new KeyboardEvent("keyup", init));
    if (intoBoxes) await nextFrames(2);
  }
}

/**
 * Offers text to the page's paste handlers.
 * @param {string} text
 * @returns {"taken" | "left" | "frame"} "frame" if the focus is in one, which must be asked instead
 */
export function pasteText(text) {
  if (focusedFrame()) return "frame";
  if (!guardAdmitsText()) return "taken";
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  // Firefox takes the text from dataType and data, and Chromium from clipboardData.
  const init = { clipboardData, dataType: "text/plain", data: text, bubbles: true, cancelable: true, composed: true };
  const [field, anchor] = [focusedElement(), getSelection()?.anchorNode];
  if (!(field ?? document.body).dispatchEvent(new ClipboardEvent("paste", init))) return "taken";
  if (focusedElement() === field && getSelection()?.anchorNode === anchor) return "left";
  // An editor has moved the caret into a hidden box to catch the paste, and empties that in its next task.
  document.execCommand("insertText", false, text);
  return "taken";
}
