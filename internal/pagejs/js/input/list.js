// Lists that the page draws itself: what is chosen in one, and scrolling through its options.
import { isPlainlyShown } from "../observe/controls.js";
import { closest, contains, matches, sourceText } from "../observe/dom.js";
import { controlAt } from "../observe/refs.js";
import { focusedElement, lineage, referredTo, squeeze } from "../observe/tree.js";
import { shownText } from "./nearby.js";
import { canScroll } from "./scroll.js";
import { beginOp, nextFrames, settle } from "./settle.js";

/** @typedef {import("../observe/controls.js").Control} Control */

const OPTIONS = "[role=option], [role=menuitemcheckbox], [role=treeitem]";
const CROSS = /[×✕✖⨯]/g;
const SEEK_TIME = 2000;

/** The list in use. Choosing may rename its control, which ends its ref. @type {Control | null} */
let owner = null;

/** The boxes that make up the closed widget, innermost first. @param {Element} face */
function widgetBoxes(face) {
  const isOnlyWidget = (/** @type {Element} */ box) =>
    !matches(box, "body, main, form") && box.querySelectorAll("[role=combobox]:not([role=combobox] *)").length <= 1;
  return lineage(face).slice(0, 6).filter(isOnlyWidget);
}

/** The hidden select that a library draws its widget for. @param {Element[]} boxes */
function backingSelect(boxes) {
  for (const box of boxes) {
    const select = [box, box.previousElementSibling, ...box.children].find(
      (el) => el instanceof HTMLSelectElement && !isPlainlyShown(el),
    );
    if (select) return /** @type {HTMLSelectElement} */ (select);
  }
  return null;
}

/** @param {Element} el */
function labelOf(el) {
  return squeeze(shownText(el, { left: 50 }).replace(CROSS, ""));
}

/** The part of a chip that removes it. @param {Element} chip */
function crossOf(chip) {
  const parts = [...chip.querySelectorAll("*")];
  const isCross = (/** @type {Element} */ part) =>
    !labelOf(part) && (matches(part, "button, a, [role=button], svg") || !!sourceText(part).match(CROSS));
  return parts.length < 15 ? parts.find(isCross) : undefined;
}

/** What stands before the widget's text field, each with a cross. @param {Element} el @param {Element[]} boxes */
function chipsOf(el, boxes) {
  for (const at of lineage(el).slice(0, 4)) {
    if (!boxes.includes(/** @type {Element} */ (at.parentElement))) continue;
    const before = [];
    for (let sibling = at.previousElementSibling; sibling; sibling = sibling.previousElementSibling)
      before.unshift(...(matches(sibling, "ul") ? sibling.children : [sibling]));
    const chips = before.filter((chip) => !matches(chip, "label") && labelOf(chip) && crossOf(chip));
    if (chips.length) return chips;
  }
  return [];
}

/** @param {Element} el */
function listboxOf(el) {
  if (matches(el, "[role=listbox], [role=tree]")) return el;
  const named = [el, focusedElement() ?? el].flatMap((at) => [
    ...referredTo(at, "aria-controls"),
    ...referredTo(at, "aria-owns"),
  ]);
  const focusedList = closest(focusedElement(), "[role=listbox]");
  return [...named, el, focusedList]
    .map((at) => (matches(at, "[role=listbox]") ? at : at?.querySelector("[role=listbox]")))
    .find(Boolean);
}

/** @param {Element} option */
function isOn(option) {
  const box = option.querySelector("input[type=checkbox]");
  if (box) return matches(box, ":checked");
  return (option.getAttribute("aria-checked") ?? option.getAttribute("aria-selected")) === "true";
}

/** @param {Control} control */
export function useList(control) {
  owner = control;
  return listState();
}

/** Mirrored by ListState in widget.go. */
export function listState() {
  if (!owner?.el.isConnected) return null;
  const { el, face } = owner;
  const boxes = widgetBoxes(face);
  const [select, chips, listbox] = [backingSelect(boxes), chipsOf(el, boxes), listboxOf(el)];
  // In a list of one choice, and in some with a select behind them, aria-selected only follows the pointer.
  const marksChoices = matches(listbox, "[aria-multiselectable=true], :has([type=checkbox], [aria-checked])");
  const marked = marksChoices ? [...(listbox?.querySelectorAll(OPTIONS) ?? [])].filter(isOn) : [];
  const chosen = select
    ? [...select.selectedOptions].filter((option) => option.value).map((option) => squeeze(option.label))
    : [...chips.map(labelOf), ...marked.map((option) => labelOf(option) || squeeze(sourceText(option)))];
  const refOf = (/** @type {Element | undefined} */ part) => (part && controlAt(part)?.ref) ?? 0;
  return {
    ref: [el, ...boxes].map(refOf).find(Boolean) ?? 0,
    expanded: matches(el, "[aria-expanded=true]"),
    multiple: select ? select.multiple : marksChoices || chips.length > 0,
    certain: !!select,
    chosen: [...new Set(chosen)],
    crosses: Object.fromEntries(chips.map((chip) => [labelOf(chip), refOf(crossOf(chip))])),
    text: labelOf(boxes.findLast((box) => !contains(box, listbox ?? null)) ?? face),
  };
}

/** The pane that the last seek went through. @type {Element | undefined} */
let searched;

/**
 * Scrolls through a list that draws or loads its options on demand.
 * @param {Element | undefined} option any of them; without one, the last search goes on
 * @param {string} label
 * @returns {Promise<"found" | "end" | "more">} "more" when time is up
 */
export async function seekOption(option, label) {
  beginOp(null, true);
  if (option) {
    searched = lineage(option).find((el) => !matches(el, "html, body") && canScroll(el, false));
    searched?.scrollTo({ top: 0, behavior: "instant" });
  }
  const pane = searched;
  const folded = (/** @type {string} */ text) => squeeze(text).toLowerCase();
  const isWanted = (/** @type {Element} */ el) => folded(sourceText(el)) === folded(label);
  for (const deadline = performance.now() + SEEK_TIME; pane?.isConnected; ) {
    await nextFrames(2);
    await settle(SEEK_TIME);
    const found = folded(sourceText(pane)).includes(folded(label)) && [...pane.querySelectorAll("*")].find(isWanted);
    if (found) {
      found.scrollIntoView({ block: "nearest", behavior: "instant" });
      await nextFrames(2);
      return "found";
    }
    const before = pane.scrollTop;
    pane.scrollBy({ top: pane.clientHeight * 0.9, behavior: "instant" });
    if (pane.scrollTop === before) break;
    if (performance.now() > deadline) return "more";
  }
  return "end";
}
