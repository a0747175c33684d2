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
const MAX_LABEL = 80;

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
export function codeName(el) {
  const colour = /** @type {HTMLElement} */ (el).style?.backgroundColor;
  const classes = [...el.classList].filter((name) => !STYLE_WORDS.has(name)).reverse();
  const candidates = [
    el.getAttribute("name"),
    el.getAttribute("data-testid"),
    el.getAttribute("id"),
    colour,
    ...classes,
  ];
  return wordsOf(candidates.find((name) => name && /^[a-z][a-z_.[\]-]{1,50}\d?$/i.test(name)) ?? "");
}

/** @param {Element} el */
function columnHeader(el) {
  const cell = /** @type {HTMLTableCellElement | null} */ (closest(el, "td"));
  const header = cell?.closest("table")?.rows[0]?.cells[cell.cellIndex];
  return header?.localName === "th" && header.parentElement !== cell?.parentElement ? squeeze(drawnText(header)) : "";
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
export function guessName(control, previous, text) {
  const { el, role, at, textEnd } = control;
  if (control.bits & (StateBit.scrollsDown | StateBit.scrollsUp)) {
    // What a pane shows first changes as it scrolls, unless it is a heading.
    const first = text.between(at, Math.min(at + 1, textEnd));
    return (text.bits[at] & PieceBit.heading && first) || codeName(el) || first;
  }
  if (!FIELD_ROLES.has(role) && !CHECKABLE_ROLES.has(role)) {
    return text.between(at, textEnd) || pictureName(el) || codeName(el);
  }
  let labelAt = at - 1;
  if (/^[*:]+$/.test(text.pieces[labelAt] ?? "")) labelAt--;
  const before = labelAt >= Math.max(previous?.textEnd ?? 0, ownTextStart(control)) ? labelPiece(text, labelAt) : "";
  const after = sourceText(parentElementOf(el)).includes(text.pieces[textEnd]) ? labelPiece(text, textEnd) : "";
  const tip = TIP_ATTRIBUTES.map((name) => squeeze(el.getAttribute(name))).find(Boolean);
  if (CHECKABLE_ROLES.has(role)) return tip || after || columnHeader(el) || before || codeName(el);
  // A drawn list with words of its own is as often a menu as a field.
  const isLabelled =
    before && (text.bits[labelAt] & PieceBit.inLabel || before.endsWith(":") || !(text.bits[at] & PieceBit.startsLine));
  if (role === "combobox" && textEnd > at && !isLabelled) return text.between(at, at + 1);
  const title = control.heading && at - control.heading < 2 ? labelPiece(text, control.heading - 1) : "";
  return (
    columnHeader(el) || before || tip || (!previous || previous.textEnd < at ? after : "") || title || codeName(el)
  );
}

/** Text before a control's row, or before a checkbox's own block, belongs to something else. @param {import("./controls.js").Control} control */
function ownTextStart({ scope, role }) {
  while (scope && (scope.textFrom === scope.textTo || (scope.kind !== ScopeKind.row && !CHECKABLE_ROLES.has(role))))
    scope = scope.parent;
  return scope?.textFrom ?? 0;
}
