// The name that a person would use for a control that ARIA leaves nameless.
import { StateBit } from "./controls.js";
import { closest, parentElementOf, sourceText, tagOf } from "./dom.js";
import { CHECKABLE_ROLES, FIELD_ROLES, setOf } from "./role.js";
import { ScopeKind } from "./scopes.js";
import { PieceBit } from "./text.js";
import { drawnText, squeeze } from "./tree.js";

const TIP_ATTRIBUTES = [
  "aria-label",
  "title",
  "alt",
  "data-tooltip",
  "data-tooltip-content",
  "data-original-title",
  "data-bs-title",
  "data-title",
  "data-tip",
  "data-label",
  "data-placeholder",
];
const ICON_SET_CLASS =
  /(?:^|\s)(?:\w+-)?(?:fa|icon|ico|bi|mdi|glyphicon|octicon|codicon|anticon|lucide|ti|ri|pi)[-_]+([a-z][\w-]*)/gi;
const OWN_ICON_CLASS = /([a-z]+)[-_]icon(?=\s|$)/i;
const STYLE_WORDS = setOf(
  "solid regular light fw lg sm xs xl spin only left right small large white button btn icon wrapper container active",
);
/** A class that ends in one of these tells a state, and changes with it. */
const STATE_CLASS =
  /^(ng|is|has)-|(^|[-_])(active|checked|closed|dirty|disabled|empty|error|even|expanded|focus(ed)?|hover|(in)?valid|odd|open|parsed|pristine|selected|(un)?touched)$/i;
/** What a slider or a counter shows: "50", "12 %", "3 / 200". */
const READOUT = /^[^\p{L}]*\d[^\p{L}]*(\p{L}{1,3})?$/u;
const MAX_LABEL = 80;
/** How many pieces may stand between a label and its field. */
const MAX_BETWEEN = 3;

/** Mirrored by Naming in snapshot.go. Stored macros hold names that earlier rules gave. */
export const NAMING = 2;

/** "saveDraft_btn" becomes "save Draft btn". @param {string} identifier */
function wordsOf(identifier) {
  return squeeze(identifier.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_.[\]]+/g, " "));
}

/** @param {string | null | undefined} url */
function fileStem(url) {
  if (!url || url.includes("data:")) return "";
  return /([a-z][\w-]*)(?:\.(?:png|svg|gif|jpe?g|webp|ico)(?:[?"]|$)|$)/i.exec(url.replace(/^.*[/#]/, ""))?.[1] ?? "";
}

/** @param {Element} el */
function iconOf(el) {
  for (const match of (el.getAttribute("class") ?? "").matchAll(ICON_SET_CLASS)) {
    if (!STYLE_WORDS.has(match[1])) return match[1];
  }
  if (tagOf(el) === "use") return fileStem(el.getAttribute("href") ?? el.getAttribute("xlink:href"));
  if (tagOf(el) === "img") return fileStem(el.getAttribute("src"));
  const declared = el.getAttribute("data-icon") ?? (tagOf(el).endsWith("-icon") && el.getAttribute("name"));
  if (declared) return declared;
  const { backgroundImage, content } = getComputedStyle(el);
  return fileStem([backgroundImage, content].find((image) => image.startsWith("url(")));
}

/** What a tooltip or a picture says. @param {Element} el */
export function pictureName(el) {
  const parts = [el, ...[...el.querySelectorAll("*")].slice(0, 8)];
  for (const part of parts) {
    const tip = TIP_ATTRIBUTES.map((name) => squeeze(part.getAttribute(name))).find(Boolean);
    if (tip) return tip;
  }
  const ownIcon = OWN_ICON_CLASS.exec(parts.map((part) => part.getAttribute("class")).join(" "))?.[1];
  return wordsOf(parts.map(iconOf).find(Boolean) ?? ownIcon ?? "");
}

/** What the page's author called it, unless that looks generated. @param {Element} el */
export function codeName(el, naming = NAMING) {
  const colour = /** @type {HTMLElement} */ (el).style?.backgroundColor;
  const isLasting = (/** @type {string} */ name) => !STYLE_WORDS.has(name) && (naming < 2 || !STATE_CLASS.test(name));
  const classes = [...el.classList].filter(isLasting).reverse();
  const candidates = [
    el.getAttribute("name"),
    el.getAttribute("data-testid"),
    el.getAttribute("id"),
    colour,
    ...classes,
  ];
  return wordsOf(candidates.find((name) => name && /^[a-z][a-z_.[\]-]{1,50}\d?$/i.test(name)) ?? "");
}

/** @param {Element} el @param {number} naming */
function columnHeader(el, naming) {
  const cell = /** @type {HTMLTableCellElement | null} */ (closest(el, "td"));
  const top = cell?.closest("table")?.rows[0];
  const header = top?.cells[cell?.cellIndex ?? 0];
  if (!top || header?.localName !== "th" || top === cell?.parentElement) return "";
  // A form that is laid out in a table may begin with a label, or with a title across it.
  const headsColumns =
    top.cells.length === cell?.parentElement?.childElementCount &&
    !top.querySelector("td :is(input, select, textarea)");
  return headsColumns || naming < 2 ? squeeze(drawnText(header)) : "";
}

/**
 * The piece that a person reads as a field's label: the last before it, passing over a help link, a hint and a readout.
 * @param {import("./text.js").PageText} text @param {number} at the field's place @param {number} from the first that may be its own
 */
function labelPlace(text, at, from) {
  let nearest = -1;
  for (let i = at - 1; i >= Math.max(from, at - 1 - MAX_BETWEEN); i--) {
    const isWords = !!labelPiece(text, i) && !READOUT.test(text.pieces[i]);
    if (isWords && text.bits[i] & PieceBit.inLabel) return i;
    if (text.bits[i] & PieceBit.heading) break;
    const isOnItsLine = !text.bits.slice(i + 1, at).some((bits) => bits & PieceBit.startsLine);
    const onlyReadouts = text.pieces.slice(i + 1, at).every((piece) => READOUT.test(piece));
    if (isWords && nearest < 0 && (isOnItsLine || onlyReadouts)) nearest = i;
  }
  return nearest;
}

/** The first sentence of a long request, such as "Describe the problem. For a crash, …". @param {string} [piece] */
function openingOf(piece = "") {
  const [sentence] = piece.split(/(?<=[.:?])\s/);
  return sentence.length <= MAX_LABEL && sentence.length < piece.length ? sentence : "";
}

/**
 * @param {import("./text.js").PageText} text
 * @param {number} index
 * @returns {string} the piece there, if it could be a label
 */
function labelPiece(text, index) {
  const piece = text.pieces[index] ?? "";
  return piece.length <= MAX_LABEL && !(text.bits[index] & PieceBit.inControl) && /[\p{L}\p{N}]/u.test(piece)
    ? piece
    : "";
}

/**
 * @param {import("./controls.js").Control} control
 * @param {import("./controls.js").Control | undefined} previous the field before it
 * @param {import("./text.js").PageText} text
 */
export function guessName(control, previous, text, naming = NAMING) {
  const { el, role, at, textEnd } = control;
  const isList = naming > 1 && /^(ul|ol|table|tbody)$/.test(tagOf(el));
  if (isList || control.bits & (StateBit.scrollsDown | StateBit.scrollsUp)) {
    // What a pane or a list shows first changes, unless it is a heading.
    const first = text.between(at, Math.min(at + 1, textEnd));
    return (text.bits[at] & PieceBit.heading && first) || codeName(el, naming) || first;
  }
  if (!FIELD_ROLES.has(role) && !CHECKABLE_ROLES.has(role)) {
    return text.between(at, textEnd) || pictureName(el) || codeName(el, naming);
  }
  let labelAt = at - 1;
  if (/^[*:]+$/.test(text.pieces[labelAt] ?? "")) labelAt--;
  const from = Math.max(previous?.textEnd ?? 0, ownTextStart(control));
  if (naming > 1 && !CHECKABLE_ROLES.has(role)) {
    const found = labelPlace(text, labelAt + 1, from);
    if (found >= 0 || READOUT.test(text.pieces[labelAt] ?? "")) labelAt = found;
  }
  const before = labelAt >= from ? labelPiece(text, labelAt) : "";
  const [header, code] = [columnHeader(el, naming), codeName(el, naming)];
  const showsValue = naming > 1 && !CHECKABLE_ROLES.has(role) && READOUT.test(text.pieces[textEnd] ?? "");
  const isBeside = !showsValue && sourceText(parentElementOf(el)).includes(text.pieces[textEnd]);
  const after = isBeside ? labelPiece(text, textEnd) : "";
  const tip = TIP_ATTRIBUTES.map((name) => squeeze(el.getAttribute(name))).find(Boolean);
  if (CHECKABLE_ROLES.has(role)) return tip || after || header || before || code;
  // A drawn list with words of its own is as often a menu as a field.
  const isLabelled =
    before && (text.bits[labelAt] & PieceBit.inLabel || before.endsWith(":") || !(text.bits[at] & PieceBit.startsLine));
  if (role === "combobox" && textEnd > at && !isLabelled) return text.between(at, at + 1);
  const title = control.heading && at - control.heading < 2 ? labelPiece(text, control.heading - 1) : "";
  const request = naming > 1 && at > (previous?.textEnd ?? 0) ? openingOf(text.pieces[at - 1]) : "";
  return header || before || tip || (!previous || previous.textEnd < at ? after : "") || title || request || code;
}

/** Text before a control's row, or before a checkbox's own block, belongs to something else. @param {import("./controls.js").Control} control */
function ownTextStart({ scope, role }) {
  while (scope && (scope.textFrom === scope.textTo || (scope.kind !== ScopeKind.row && !CHECKABLE_ROLES.has(role))))
    scope = scope.parent;
  return scope?.textFrom ?? 0;
}
