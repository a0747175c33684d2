// Where a drag should end, and whether a drag or a drop of files did anything.
import { hears } from "../observe/bridge.js";
import { contains, matches, sourceText } from "../observe/dom.js";
import { Hears } from "../observe/signals.js";
import { elementAt, lineage } from "../observe/tree.js";
import { nextFrames, settle } from "./settle.js";

// How far from a target's centre a drop lands, in parts of its size. A list goes by the half of a row that
// the pointer is in, and a tree takes the middle of a row for "into it". With no place given, both are served.
const TO_EDGE = 0.35;
const PAST_MIDDLE = 0.1;
/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { top: [0, -1], bottom: [0, 1], left: [-1, 0], right: [1, 0] };
const LONGEST_HOLD = 1100;

/** The rows of one list that two elements are, or stand in. @param {Element} a @param {Element} b */
function rowsOf(a, b) {
  for (const row of lineage(a).slice(0, 4)) {
    const other = lineage(b)
      .slice(0, 4)
      .find((at) => at !== row && at.parentNode === row.parentNode);
    const inFlow = !/absolute|fixed/.test(getComputedStyle(row).position);
    if (other)
      return inFlow && other.tagName === row.tagName && other.classList[0] === row.classList[0] ? [row, other] : [];
  }
  return [];
}

/**
 * @param {Element | undefined} source @param {Element} target @param {string} place
 * @returns {{x: number, y: number}} how far from the target's centre to drop
 */
export function dropOffset(source, target, place) {
  const [row, targetRow] = source ? rowsOf(source, target) : [];
  const whole = target.getBoundingClientRect();
  const reach = place ? TO_EDGE : PAST_MIDDLE;
  let box = whole;
  if (row) {
    const from = row.getBoundingClientRect();
    box = targetRow.getBoundingClientRect();
    const isColumn = Math.abs(box.top - from.top) > Math.abs(box.left - from.left);
    const isLater = !!(row.compareDocumentPosition(targetRow) & Node.DOCUMENT_POSITION_FOLLOWING);
    const ends = isColumn ? ["top", "bottom"] : ["left", "right"];
    const [near, far] = isLater ? ends : ends.reverse();
    // A list that sorts as the pointer moves gives a row's place to whatever enters it. So "before it" is "past its neighbour".
    const neighbour = isLater ? targetRow.previousElementSibling : targetRow.nextElementSibling;
    if (place === near && neighbour) box = neighbour.getBoundingClientRect();
    if (place === near || !place) place = far;
  }
  const [across, down] = DIRECTIONS[place] ?? [0, 0];
  return {
    x: across && box.left + box.width * (0.5 + across * reach) - (whole.left + whole.width / 2),
    y: down && box.top + box.height * (0.5 + down * reach) - (whole.top + whole.height / 2),
  };
}

/** What a drag may change: the page's text and values, and where some elements and their parts stand. @param {Element[]} els */
function layoutOf(els) {
  const placeOf = (/** @type {Element} */ el) => {
    const { left, top, width, height } = el.getBoundingClientRect();
    return [left + scrollX, top + scrollY, width, height].map(Math.round);
  };
  const parts = els.flatMap((el) => [el, ...[...el.querySelectorAll("*")].slice(0, 20)]);
  const values = [...document.querySelectorAll("input")].map((input) => input.value);
  return JSON.stringify([
    sourceText(document.body),
    values,
    els.map((el) => el.querySelectorAll("*").length),
    parts.map(placeOf),
  ]);
}

/** @type {{els: Element[], layout: string, listening: AbortController, dropTaken: boolean} | null} */
let watched = null;

/** Notes how the page stands. Until the watch ends, letting go is no click, and a dropped file is not opened. @param {Element[]} els */
export function watchDrag(els) {
  watched?.listening.abort();
  const watch = { els, layout: layoutOf(els), listening: new AbortController(), dropTaken: false };
  watched = watch;
  const signal = AbortSignal.any([watch.listening.signal, AbortSignal.timeout(20_000)]);
  const swallow = (/** @type {Event} */ event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("click", (event) => event.isTrusted && swallow(event), { capture: true, signal });
  addEventListener("drop", () => (watch.dropTaken = true), { capture: true, signal });
  for (const type of ["dragover", "drop"]) {
    const keepPage = (/** @type {Event} */ event) => {
      if (event.defaultPrevented || !(/** @type {DragEvent} */ (event).dataTransfer?.types.includes("Files"))) return;
      if (type === "drop") watch.dropTaken = false;
      event.preventDefault();
    };
    addEventListener(type, keepPage, { signal });
  }
}

/** Mirrored by DragResult in widget.go. */
export function endDragWatch() {
  if (!watched) return { changed: true };
  const { els, layout, listening, dropTaken } = watched;
  watched = null;
  listening.abort();
  // What happens on a canvas cannot be seen.
  const isDrawn = els.some((el) => matches(el, "canvas, :has(canvas)"));
  return { changed: isDrawn || layoutOf(els) !== layout, dropTaken };
}

/** Waits for the timer with which a list tells a hold from a swipe, and for rows that slide. */
export async function holdDrag() {
  await nextFrames(2);
  await settle(LONGEST_HOLD);
}

/** The file input that lies over an element, unseen. @param {Element} face */
export function fileInputOver(face) {
  face.scrollIntoView({ block: "nearest", behavior: "instant" });
  const { left, top, width, height } = face.getBoundingClientRect();
  const hit = elementAt(left + width / 2, top + height / 2);
  return hit instanceof HTMLInputElement && hit.type === "file" ? hit : null;
}

/** Mirrored by UploadWays in widget.go. @param {Element} face */
export function uploadWays(face) {
  const input = fileInputOver(face);
  const near = lineage(face).filter((el) => !contains(el, document.body));
  const listens = (/** @type {number} */ kind) =>
    near.slice(0, 3).some((el) => hears(el) !== Hears.all && hears(el) & kind);
  const invites =
    getComputedStyle(face).cursor === "pointer" || near.some((el) => matches(el, "button, a, label, [role=button]"));
  return {
    hasInput: !!input,
    multiple: !!input?.multiple,
    takesPress: invites || listens(Hears.press) || !!face.querySelector("[type=file]"),
    takesDrop: listens(Hears.drop),
  };
}
