// Stands between trusted input and the page. The page can change after it was read, so the target
// is checked again as the input arrives, and input for anything else never reaches the page.
import { centreOnScreen, pressReaches } from "../observe/cover.js";
import { matches, sourceText } from "../observe/dom.js";
import { isTextEntry } from "../observe/role.js";
import { elementAt, encloses, focusedElement } from "../observe/tree.js";
import { controlsAround } from "./intent.js";

const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const TYPING_EVENTS = ["keydown", "keypress", "beforeinput"];
// A guard that nobody lifts must not lock out a person at a visible browser.
const GUARD_LIFETIME = 15_000;

/**
 * @typedef {object} Guard
 * @property {string[]} events
 * @property {(event: Event) => boolean} admits asked at each press or key
 * @property {(event: Event) => boolean} [slipped] asked at each release
 * @property {number} expires
 * @property {boolean} blocking
 * @property {number} admitted
 * @property {number} blocked
 */

/** @type {Guard | null} */
let guard = null;

/** @param {Event} event */
function screenInput(event) {
  if (!guard || !event.isTrusted || !guard.events.includes(event.type) || performance.now() > guard.expires) return;
  if (event.type === "pointerdown" || guard.events === TYPING_EVENTS) {
    guard.blocking = !guard.admits(event);
    guard[guard.blocking ? "blocked" : "admitted"]++;
  }
  if (event.type === "pointerup" && !guard.blocking && guard.admitted === 1 && guard.slipped?.(event)) {
    Object.assign(guard, { blocking: true, admitted: 0, blocked: 1 });
  }
  if (!guard.blocking) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Screens text that arrives without a trusted event. */
export function guardAdmitsText() {
  if (guard?.events !== TYPING_EVENTS) return true;
  const admitted = guard.admits(new Event("beforeinput"));
  guard[admitted ? "admitted" : "blocked"]++;
  return admitted;
}

/** Listening before the page does puts the guard first in line. */
export function postGuard() {
  for (const type of [...PRESS_EVENTS, ...TYPING_EVENTS]) addEventListener(type, screenInput, true);
}

/** @param {string[]} events @param {Guard["admits"]} admits */
function arm(events, admits) {
  postGuard();
  guard = { events, admits, expires: performance.now() + GUARD_LIFETIME, blocking: false, admitted: 0, blocked: 0 };
}

/** @returns {{admitted: number, blocked: number}} */
export function liftGuard() {
  const { admitted = 0, blocked = 0 } = guard ?? {};
  guard = null;
  return { admitted, blocked };
}

/** @param {{el: Element, face: Element}} control @param {Element} judged what the gate saw under the pointer */
export function guardPress({ el, face }, judged) {
  const text = sourceText(face);
  const innermost = controlsAround(judged)[0];
  arm(PRESS_EVENTS, (event) => {
    const { clientX, clientY } = /** @type {MouseEvent} */ (event);
    const hit = elementAt(clientX, clientY);
    if (!hit) return false;
    // The first press of a double click may have redrawn the target.
    if (guard?.admitted) return pressReaches(hit, el, face) || (!el.isConnected && text.includes(sourceText(hit)));
    return pressReaches(hit, el, face) && controlsAround(hit)[0] === innermost && sourceText(face) === text;
  });
  // Leaving a field can show a message that pushes a button from under the pointer. No click comes of that press.
  if (!guard || !matches(el, "button, a[href], input") || matches(el, "[aria-haspopup], [aria-expanded]")) return;
  guard.slipped = (event) => {
    const { clientX, clientY } = /** @type {MouseEvent} */ (event);
    if (!el.isConnected || pressReaches(elementAt(clientX, clientY), el, face)) return false;
    const { x, y } = centreOnScreen(face.getBoundingClientRect());
    return pressReaches(elementAt(x, y), el, face);
  };
}

/** For a frame above the target's, which should get no press at all. */
export function guardAgainstPress() {
  arm(PRESS_EVENTS, () => false);
}

/** A box for a few characters of a longer code. @param {Element | null} el @returns {el is HTMLInputElement} */
export function isCodeBox(el) {
  return el instanceof HTMLInputElement && ((el.maxLength > 0 && el.maxLength <= 6) || el.offsetWidth < 70);
}

/** @param {Element} field @param {Element[]} visited gets each field that takes some of the text */
export function guardTyping(field, visited) {
  arm(TYPING_EVENTS, () => {
    const focused = focusedElement();
    const last = visited.at(-1) ?? field;
    if (encloses(last, focused)) return true;
    const follows = !!focused && isTextEntry(focused) && (!last.isConnected || (isCodeBox(last) && isCodeBox(focused)));
    if (follows) visited.push(focused);
    return follows;
  });
}
