// Tells the keys that are steps from those that edit text or steer the browser.
import { closest, matches } from "../observe/dom.js";

const NAMED_KEY = /^(Enter|Escape|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow\w+|F\d+)$/;
const EDITING_KEY = /^([acvxyz]|Backspace|Delete|Insert|Home|End|Arrow\w+)$/i;
const FORMATTING_KEY = /^[biu]$/i;
const BROWSER_CHORD = /^((Control|Meta)\+(Shift\+)?[-+=0-9dfhjlnpqrtw]|F(5|6|11|12)|Alt\+(Arrow\w+|Home|d))$/i;

/** @param {KeyboardEvent | MouseEvent} event */
export function modifiersOf({ ctrlKey, altKey, metaKey, shiftKey }) {
  return Object.entries({ Control: ctrlKey, Alt: altKey, Meta: metaKey, Shift: shiftKey })
    .filter(([, held]) => held)
    .map(([name]) => name);
}

/** @param {KeyboardEvent} event */
export function chordOf(event) {
  const modifiers = modifiersOf(event);
  // Shift is part of "?" already.
  const isShifted = event.key.length === 1 && modifiers.join() === "Shift";
  return [...(isShifted ? [] : modifiers), event.key === " " ? "Space" : event.key].join("+");
}

/** @param {Element | null} el */
export function takesText(el) {
  return matches(el, ":read-write") || !!(/** @type {any} */ (el)?.editContext);
}

/**
 * What a key is to a recording.
 * @param {KeyboardEvent} event @param {Element | null} el the focus
 * @returns {"step" | "stepIfHandled" | "stepUnlessTyped" | "press" | "formatting" | "none"}
 */
export function meaningOf(event, el) {
  const { key } = event;
  const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  const inList = !!closest(el, "[role=combobox], [role=listbox], [role=menu], [aria-autocomplete]");
  if (event.isComposing || (key.length > 1 && !NAMED_KEY.test(key)) || matches(el, "select")) return "none";
  if (key === "Escape" || (inList && /^(Enter|Arrow(Up|Down))$/.test(key))) return "step";
  if (!takesText(el)) {
    const presses = /^(Enter| )$/.test(key) && !isChord;
    if (presses) return matches(el, "[tabindex]:not(a[href], button, input, summary)") ? "press" : "none";
    if (matches(el, "input") && !isChord) return "none";
    return BROWSER_CHORD.test(chordOf(event)) || /^(Arrow|Page|Home|End)/.test(key) ? "stepIfHandled" : "step";
  }
  if (key === "Enter") return isChord || matches(el, "input") ? "step" : "stepUnlessTyped";
  if (!isChord) return /^F\d/.test(key) ? "stepIfHandled" : "none";
  // Alt and a letter types a character on macOS.
  if (EDITING_KEY.test(key) || (event.altKey && !event.ctrlKey && !event.metaKey)) return "none";
  if (FORMATTING_KEY.test(key) && !matches(el, "input, textarea")) return "formatting";
  return BROWSER_CHORD.test(chordOf(event)) ? "stepIfHandled" : "step";
}
