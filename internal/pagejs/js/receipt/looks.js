// How a piece of the page looks as a message: what its markup and its colour say, and where it stands.
import { dialogOf } from "../input/nearby.js";
import { channelsOf } from "../observe/colour.js";
import { closest, matches, sourceText } from "../observe/dom.js";
import { lineage } from "../observe/tree.js";

export const FIELDS = "input:not([type=hidden], [type=submit], [type=button]), select, textarea, [contenteditable]";
export const BUTTONS = "button, input[type=submit], input[type=button], [role=button]";
const LIVE_ALERT = "[role=alert], [aria-live=assertive]";
const LIVE_STATUS = "[role=status], [aria-live=polite], output";
// Class names are code, and so English whatever the page's language.
const STYLE_WORDS = "err danger invalid negative fail critical warn toast snack notif flash message alert";
export const CANDIDATES = [
  LIVE_ALERT,
  LIVE_STATUS,
  "[role=alertdialog], [variant], [data-type], [id*=error i]",
  ...STYLE_WORDS.split(" ").map((word) => `[class*=${word} i]`),
].join(",");

/** A message has no more elements in it than this. */
const MOST_PARTS = 59;

/** @type {[string, RegExp][]} */
const STYLES = [
  ["success", / (success|positive) /],
  ["error", / (err|errors?(list|note|message|msg|box|text)?|danger|invalid|negative|fail(ed|ure)?|critical) /],
  ["warning", / warn(ing)?(box)? /],
];

/** @param {Element} el @returns {string} its class, id and kin as lower-case words, with a space on both sides */
function styleWords(el) {
  const attributes = ["class", "id", "variant", "data-type", "data-variant"].map((name) => el.getAttribute(name));
  // A utility class with a condition, such as "aria-invalid:border-red", stands there all the time.
  const plain = attributes.join(" ").replace(/\S*[:[]\S*|\bno-?errors?\b/gi, "");
  return ` ${plain.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[^a-z]+/gi, " ")} `.toLowerCase();
}

/** @param {Element} el @returns {string} "error", "warning", "success" or "" */
export function styleOf(el) {
  const words = styleWords(el);
  return STYLES.find(([, pattern]) => pattern.test(words))?.[0] ?? "";
}

/** @param {Element} el */
export function isNamedAsMessage(el) {
  return / (toast|snack(bar)?|notification|notice|flash|alert|message(list|box)?) /.test(styleWords(el));
}

/** @param {Element} el @returns {"alert" | "status" | ""} */
export function livenessOf(el) {
  const region = lineage(el).find((at) => matches(at, `${LIVE_ALERT}, ${LIVE_STATUS}`));
  if (!region) return "";
  return matches(region, LIVE_ALERT) ? "alert" : "status";
}

/** @param {string} colour */
function isRedColour(colour) {
  const [red, green, blue, alpha] = channelsOf(colour);
  const spread = red - Math.max(green, blue);
  return alpha > 0.05 && spread > (red > 235 ? 9 : 45) && Math.abs(green - blue) < spread * 0.8;
}

/** @param {Element} el */
export function isRed(el) {
  const { color, backgroundColor } = getComputedStyle(el);
  return isRedColour(color) || isRedColour(backgroundColor);
}

/** @param {Element} el */
export function isShown(el) {
  return el.checkVisibility({ visibilityProperty: true });
}

/** Whether it lies over the page, as a toast does. @param {Element} el */
export function floats(el) {
  return lineage(el)
    .slice(0, 7)
    .some((at) => getComputedStyle(at).position === "fixed" && !at.querySelector(FIELDS) && isShort(at));
}

/** @param {Element} el */
export function isShort(el) {
  return !el.getElementsByTagName("*").item(MOST_PARTS) && sourceText(el).replace(/\s+/g, " ").length < 1200;
}

/** The one field that shares a small container with it. @param {Element} el @returns {Element | undefined} */
export function fieldBeside(el) {
  for (const container of lineage(el).slice(1, 5)) {
    if (!isShort(container) || container.querySelector("form")) break;
    const fields = [...container.querySelectorAll(FIELDS)];
    if (fields.length) return fields.length <= 3 ? fields[0] : undefined;
  }
  return undefined;
}

/** Text in a row is data, such as a job that failed. @param {Element} el */
export function isInRow(el) {
  const row = closest(el, "tr, [role=row], li, article, pre, code");
  const isWholeRow = !!row && sourceText(row).trim() === sourceText(el).trim();
  return !!row && (matches(row, "pre, code") || !isWholeRow);
}

/** Whether it holds several buttons with words. @param {Element} el */
export function offersChoice(el) {
  const hasWords = (/** @type {Element} */ button) =>
    /\p{L}{2}/u.test(sourceText(button) || button.getAttribute("value") || "");
  return [...el.querySelectorAll(BUTTONS)].filter((button) => isShown(button) && hasWords(button)).length > 1;
}

/** A dialog that takes input or offers a choice asks something; its warnings refuse nothing. @param {Element} el */
export function questionAround(el) {
  const dialog = dialogOf(el);
  return dialog && (offersChoice(dialog) || [...dialog.querySelectorAll(FIELDS)].some(isShown)) ? dialog : undefined;
}
