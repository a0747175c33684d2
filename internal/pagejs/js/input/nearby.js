// The text that a person reads around a control before pressing it.
import { channelsOf } from "../observe/colour.js";
import { closest, contains, matches, sourceText, tagOf } from "../observe/dom.js";
import { roleOf } from "../observe/role.js";
import { isDialog } from "../observe/scopes.js";
import { childrenOf, lineage, parentOf, squeeze } from "../observe/tree.js";

const MAX_AROUND = 1500;
const ENOUGH_AROUND = 120;
const NOT_PROSE = "script, style, template, button, select, textarea, nav, aside, [role=button], [role=navigation]";
const HEADINGS = "h1, h2, h3, h4, h5, h6, legend, [role=heading]";

/** @param {Node} node @param {{left: number}} budget nodes still to visit @param {string} [skipped] @returns {string} */
export function shownText(node, budget, skipped = "script, style") {
  if (budget.left-- <= 0) return "";
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || matches(node, skipped)) return "";
  const { display, visibility, opacity } = getComputedStyle(node);
  if (display === "none" || visibility !== "visible" || opacity === "0") return "";
  const text = childrenOf(node)
    .map((child) => shownText(child, budget, skipped))
    .join("");
  return display === "inline" || display === "contents" ? text : ` ${text} `;
}

/** A tinted layer over the whole window. @param {Element | null | undefined} el */
function isBackdrop(el) {
  if (!el || el === document.body) return false;
  const { position, backgroundColor } = getComputedStyle(el);
  if (position !== "fixed" && position !== "absolute") return false;
  const { width, height } = el.getBoundingClientRect();
  const alpha = channelsOf(backgroundColor)[3];
  return alpha > 0.1 && alpha < 1 && width > 0.9 * innerWidth && height > 0.9 * innerHeight;
}

/** What an element shows; for a term or a row's header, the value beside it. @param {Element} el */
export function valueText(el) {
  const label = closest(el, "dt, th");
  const beside = label?.nextElementSibling;
  const isLabel = matches(beside, "dd, td:last-child") && sourceText(label).trim() === sourceText(el).trim();
  return squeeze(shownText(isLabel && beside ? beside : el, { left: 5000 }));
}

/** The dialog around an element: one that says so, or else a box that stands on a backdrop. @param {Element} el */
export function dialogOf(el) {
  const line = lineage(el);
  const declared = line.find((at) => isDialog(at, roleOf(at), getComputedStyle(at).position));
  return declared ?? line.find((at, i) => i > 0 && (isBackdrop(line[i + 1]) || isBackdrop(at.previousElementSibling)));
}

/** What follows a control under a heading of its own is about something else. @param {Node} node */
function startsTopic(node) {
  return node instanceof Element && (matches(node, `section, article, ${HEADINGS}`) || !!node.querySelector(HEADINGS));
}

/**
 * Reads outwards from el, nearest first, one container at a time.
 * @param {Element} el @param {(container: Element, text: string) => boolean} isEnough
 */
function readOutwards(el, isEnough) {
  const budget = { left: 400 };
  let [before, after] = ["", ""];
  for (let inner = el, outer = parentOf(el); outer && budget.left > 0; inner = outer, outer = parentOf(outer)) {
    const siblings = childrenOf(outer);
    const at = siblings.indexOf(inner);
    const read = (/** @type {Node} */ node) => (tagOf(node) === "form" ? "" : shownText(node, budget, NOT_PROSE));
    for (let i = at - 1; i >= 0 && budget.left > 0; i--) before = `${read(siblings[i])} ${before}`;
    for (let i = at + 1; i < siblings.length && budget.left > 0 && !startsTopic(siblings[i]); i++)
      after = `${after} ${read(siblings[i])}`;
    if (matches(outer, "body, main, body > footer, body > header, nav") || isEnough(outer, squeeze(before + after)))
      break;
  }
  return squeeze(`${squeeze(before).slice(-MAX_AROUND)} ${squeeze(after).slice(0, MAX_AROUND / 3)}`);
}

/** @param {Element} el */
export function textNear(el) {
  const row = closest(el, "tr, li, [role=row]");
  return readOutwards(el, (container, text) => !!text && (!row || contains(container, row))).slice(0, 400);
}

/** @param {Element} el @param {Element | undefined} dialog */
export function textAround(el, dialog) {
  if (dialog) return readOutwards(el, (container) => container === dialog);
  const section = closest(el, "form, section, article, fieldset, tr, li");
  return readOutwards(el, (container, text) => {
    if (matches(container, "section, article, tr, li") && text) return true;
    return text.length >= ENOUGH_AROUND && (!section || contains(container, section));
  });
}

/** @param {Element} el */
export function headingAbove(el) {
  for (const at of lineage(el)) {
    let sibling = at.previousElementSibling;
    for (let looked = 0; sibling && looked < 30; sibling = sibling.previousElementSibling, looked++) {
      const wraps = sibling.childElementCount < 5 && !matches(sibling, "section, article, form, dialog");
      const heading = matches(sibling, HEADINGS) ? sibling : wraps && sibling.querySelector(HEADINGS);
      if (heading instanceof Element && heading.checkVisibility()) return squeeze(sourceText(heading)).slice(0, 200);
    }
  }
  return "";
}
