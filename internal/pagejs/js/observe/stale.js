// What may look different from when the page was last walked. When in doubt, everything does.
import { whenTold } from "./bridge.js";
import { whenChanged } from "./changes.js";
import { parentElementOf } from "./dom.js";
import { matching } from "./sheets.js";

/** @typedef {import("./sheets.js").Sheets} Sheets */

const MAX_CHANGES = 3000;
const MAX_FICKLE = 150;

/** Those that have changed, with all that is in them. @type {Set<Node>} */
const restyled = new Set();
/** Those that have changed or hold a change. @type {Set<Node>} */
const touched = new Set();
/** Null while there is nothing to compare with. @type {{sheets: Sheets, setting: string} | null} */
let baseline = null;
/** What each fickle selector matched. @type {Map<string, Element[]>} */
let matched = new Map();
/** @type {Element[]} */
let wereAnimated = [];

/** @param {Node} node */
function touch(node) {
  for (let at = /** @type {Node | null} */ (node); at && !touched.has(at); at = parentElementOf(at)) touched.add(at);
}

/** @param {Node} node */
function restyle(node) {
  if (!baseline) return;
  restyled.add(node);
  touch(node);
}

whenChanged((records) => {
  if (touched.size + records.length > MAX_CHANGES) forgetAll();
  for (const { type, target, addedNodes } of baseline ? records : []) {
    if (type === "attributes") restyle(target);
    else touch(target);
    for (const node of addedNodes) restyle(node);
  }
});
whenTold("attached", forgetAll);
whenTold("listens", ({ relatedTarget }) => relatedTarget instanceof Element && restyle(relatedTarget));

function forgetAll() {
  baseline = null;
  restyled.clear();
  touched.clear();
}

/** What styles and addresses depend on outside the document. */
function setting() {
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  return [
    innerWidth,
    innerHeight,
    devicePixelRatio,
    dark,
    document.baseURI,
    document.designMode,
    document.fonts.status,
  ].join();
}

/** @param {Sheets} sheets @returns {string[]} those that some visited element could match */
function liveSelectors({ fickle, classesSeen }) {
  return fickle.filter(({ classes }) => classes.every((name) => classesSeen.has(name))).map(({ selector }) => selector);
}

/**
 * Finds what has been restyled with no change to the document.
 * @param {Sheets | null} sheets @param {Element[]} animated @returns {boolean} false if nothing can be trusted
 */
export function findStale(sheets, animated) {
  if (!sheets || baseline?.sheets !== sheets || baseline.setting !== setting()) {
    matched = new Map();
    return false;
  }
  for (const el of [...wereAnimated, ...animated]) restyle(el);
  for (const [selector, before] of matched) {
    const now = matching(selector);
    matched.set(selector, now);
    if (now.length === before.length && now.every((el, i) => el === before[i])) continue;
    const [had, has] = [new Set(before), new Set(now)];
    for (const el of [...before, ...now]) if (had.has(el) !== has.has(el)) restyle(el);
  }
  return true;
}

/** Makes the page as it is now what the next walk is compared with. @param {Sheets | null} sheets @param {Element[]} animated */
export function markFresh(sheets, animated) {
  forgetAll();
  const selectors = sheets ? liveSelectors(sheets) : [];
  if (!sheets || selectors.length > MAX_FICKLE) return;
  matched = new Map(selectors.map((selector) => [selector, matched.get(selector) ?? matching(selector)]));
  wereAnimated = animated;
  baseline = { sheets, setting: setting() };
}

/** @param {Node} node */
export function isRestyled(node) {
  return restyled.has(node);
}

/** @param {Node | null} node */
export function isTouched(node) {
  return !!node && touched.has(node);
}
