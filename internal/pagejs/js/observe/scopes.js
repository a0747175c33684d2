// The containers that give a control its context: rows, cards, groups and dialogs.
import { closest, tagOf } from "./dom.js";
import { authoredName } from "./name.js";
import { setOf } from "./role.js";
import { PieceBit } from "./text.js";

/** Mirrored by scopeKind in surroundings.go. */
export const ScopeKind = { none: -1, page: 0, box: 1, row: 2, group: 3, dialog: 4, card: 5 };

/**
 * @typedef {object} Scope
 * @property {number} kind
 * @property {boolean} inTable
 * @property {string} label
 * @property {Scope | null} parent
 * @property {number} textFrom
 * @property {number} textTo
 * @property {number} first
 * @property {number} end
 * @property {number} id
 */

const GROUP_ROLES = setOf(
  "group radiogroup region form search toolbar listbox menu menubar tablist tabpanel tree grid table list " +
    "navigation complementary banner contentinfo figure",
);
const CHROME_ROLES = setOf("navigation complementary banner contentinfo");

/** @param {Element} el @param {string} role @param {string} position */
export function isDialog(el, role, position) {
  if (role === "dialog" || role === "alertdialog") return true;
  if (position !== "fixed" && position !== "absolute") return false;
  const looksLikeOne = /(^|[\s_-])(modal|dialog|lightbox)(\s|$)/i.test(
    `${el.getAttribute("class")} ${el.getAttribute("id")}`,
  );
  return looksLikeOne && !el.querySelector("dialog, [role=dialog], [role=alertdialog]");
}

/** @param {Element} el @param {string} role */
export function isSiteChrome(el, role) {
  if (CHROME_ROLES.has(role)) return true;
  return (tagOf(el) === "header" || tagOf(el) === "footer") && !closest(el, "main, article, section, dialog, form, li");
}

/** @param {Element} el @param {string} role @param {string} display */
export function scopeKindOf(el, role, display) {
  if (role === "main") return ScopeKind.page;
  if (role === "row" || role === "listitem" || role === "article") return ScopeKind.row;
  if (GROUP_ROLES.has(role)) return ScopeKind.group;
  if (display === "inline" || display === "table-cell" || display === "table-row-group" || role === "gridcell") {
    return tagOf(el).includes("-") ? ScopeKind.box : ScopeKind.none;
  }
  const style = el.getAttribute("class");
  const isLike = (/** @type {Element | null} */ other) =>
    tagOf(other) === tagOf(el) && other?.getAttribute("class") === style;
  return style && (isLike(el.previousElementSibling) || isLike(el.nextElementSibling)) ? ScopeKind.card : ScopeKind.box;
}

/** @param {Element} el @param {number} kind @param {import("./text.js").PageText} text @param {number} from */
export function scopeLabel(el, kind, text, from) {
  const authored = el.hasAttributes() ? authoredName(el) : "";
  if (authored || (kind !== ScopeKind.group && kind !== ScopeKind.dialog)) return authored;
  const titled = kind === ScopeKind.dialog || /^(legend|caption|summary)$/.test(tagOf(el.firstElementChild));
  if (!titled) return "";
  const title = kind === ScopeKind.dialog ? text.firstWithout(from, text.pieces.length, PieceBit.inControl) : from;
  return (text.pieces[title] ?? "").slice(0, 200);
}

/** @param {Element} el @param {string} role @returns {"error" | "alert" | "status" | ""} */
export function messageKind(el, role) {
  const style = el.getAttribute("class") ?? "";
  const isError = /(^|[\s_-])(errors?|error(list|note|message)|invalid-feedback|alert-danger)($|[\s_-])/i.test(style);
  if (isError && !el.querySelector("input, select, textarea, pre, code")) return "error";
  if (role === "alert" || el.getAttribute("aria-live") === "assertive") return "alert";
  return role === "status" || el.getAttribute("aria-live") === "polite" ? "status" : "";
}
