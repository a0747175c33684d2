// Sliders and steppers: where one stands, and what moves it.
import { matches, sourceText } from "../observe/dom.js";
import { controlAt } from "../observe/refs.js";
import { roleOf } from "../observe/role.js";
import { lineage, squeeze } from "../observe/tree.js";
import { shownText } from "./nearby.js";
import { nextFrames, settle } from "./settle.js";

const NUMBER = /-?\d+(?:[.,]\d+)*/g;
const MORE = /^[+＋▲]$|\b(increase|increment|plus)\b/i;
const LESS = /^[-−–－▼]$|\b(decrease|decrement|minus)\b/i;

/**
 * The one in use. A control that is named by its value loses its ref as it moves.
 * @type {{el: Element, box: Element, handle?: Element, more?: Element, less?: Element} | null}
 */
let slider = null;

/** @param {Element} el */
function isDeclared(el) {
  return /^(slider|spinbutton)$/.test(roleOf(el));
}

/** @param {Element} el */
function nearBoxes(el) {
  return lineage(el)
    .slice(0, 4)
    .filter((box) => !matches(box, "body, html") && box.querySelectorAll("*").length < 40);
}

/** The long, thin box that a handle moves along. @param {Element} handle */
function trackOf(handle) {
  const own = handle.getBoundingClientRect();
  if (getComputedStyle(handle).position === "static" || !own.width || own.width > 60) return undefined;
  return lineage(handle)
    .slice(1, 4)
    .find((box) => {
      const { width, height } = box.getBoundingClientRect();
      return width >= 4 * own.width && height <= 40;
    });
}

/** @param {Element} el the handle, or what holds it */
function handleIn(el) {
  const isHandle = (/** @type {Element} */ part) =>
    !matches(part, "button, input, a[href]:not([href='#'])") &&
    getComputedStyle(part).position === "absolute" &&
    part.getBoundingClientRect().height >= 8 &&
    !!trackOf(part);
  return isHandle(el) ? el : [...el.querySelectorAll("*")].slice(0, 20).findLast(isHandle);
}

/** @param {Element} box @param {RegExp} says */
function buttonIn(box, says) {
  const texts = (/** @type {Element} */ el) => [controlAt(el)?.name ?? "", squeeze(sourceText(el))];
  const buttons = [...box.querySelectorAll("*")].filter((el) => controlAt(el) && texts(el).some((t) => says.test(t)));
  return buttons.length === 1 ? buttons[0] : undefined;
}

/** The numbers that a box shows. @param {Element} box */
function numbersIn(box) {
  const fields = /** @type {HTMLInputElement[]} */ ([box, ...box.querySelectorAll("input")]);
  const values = fields.filter((el) => matches(el, "input:not([type=button], [type=submit])")).map((el) => el.value);
  const text = shownText(box, { left: 200 }, "script, style, button, [role=button]").replace(/[-−]\s/g, " ");
  return [...new Set([...values, text].flatMap((part) => part.match(NUMBER) ?? []))];
}

/** Mirrored by Slider in widget.go. @param {Element} el @returns {Promise<object | null>} null if it is none */
export async function useSlider(el) {
  const boxes = nearBoxes(el);
  const stepper = boxes.find((box) => buttonIn(box, MORE) && buttonIn(box, LESS));
  const handle = isDeclared(el) ? el : handleIn(el);
  const shows = nearBoxes(handle ?? el).find((box) => numbersIn(box).length === 1);
  const box = isDeclared(el) ? el : stepper && numbersIn(stepper).length === 1 ? stepper : handle && shows;
  if (!box) return null;
  slider = { el, box, handle, more: stepper && buttonIn(stepper, MORE), less: stepper && buttonIn(stepper, LESS) };
  if (handle instanceof HTMLElement || handle instanceof SVGElement) handle.focus({ preventScroll: true });
  return sliderState();
}

export async function sliderState() {
  await nextFrames(1);
  await settle(100);
  if (!slider?.box.isConnected) return null;
  const { el, box, handle, more, less } = slider;
  const own = el.getAttribute("aria-valuenow") ?? (el instanceof HTMLInputElement ? el.value : null);
  const track = handle && trackOf(handle)?.getBoundingClientRect();
  const knob = handle?.getBoundingClientRect();
  return {
    number: isDeclared(el) ? (own ?? squeeze(sourceText(el))) : (numbersIn(box)[0] ?? ""),
    text: el.getAttribute("aria-valuetext") ?? "",
    hasFocus: !!handle && matches(handle, ":focus"),
    more: (more && controlAt(more)?.ref) ?? 0,
    less: (less && controlAt(less)?.ref) ?? 0,
    // A point in a frame would have to be turned into the tab's.
    track: track && knob && window === top ? { left: track.left, right: track.right, knob: centreOf(knob) } : null,
  };
}

/** @param {DOMRect} box */
function centreOf(box) {
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}
