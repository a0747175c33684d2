// The visible content of a frame as a small tree, for Markdown and for tables.
import { dropBuriedText } from "../observe/cover.js";
import { closest, matches, tagOf } from "../observe/dom.js";
import { layOut } from "../observe/grid.js";
import { declaredCount, isPartial } from "../observe/records.js";
import { controlAt, controlOf } from "../observe/refs.js";
import { childrenOf, FRAME_OWNERS } from "../observe/tree.js";
import { Walk } from "../observe/walk.js";

/**
 * Mirrored by Part in tools.go. It is text, a field, a frame, or a tag with children.
 * @typedef {object} ReadablePart
 * @property {string} [text]
 * @property {number} [ref]
 * @property {number} [frame] 1 + its index for readableFrame
 * @property {string} [tag]
 * @property {Record<string, string>} [attributes]
 * @property {ReadablePart[]} [children]
 */

const MEANINGFUL_TAG = /^(h[1-6]|p|a|b|strong|i|em|code|pre|blockquote|ul|ol|li|table|caption|tr|td|th)$/;
const TAG_BY_ROLE = new Map([
  ["table", "table"],
  ["grid", "table"],
  ["treegrid", "table"],
  ["row", "tr"],
  ["cell", "td"],
  ["gridcell", "td"],
  ["rowheader", "td"],
  ["columnheader", "th"],
  ["list", "ul"],
  ["listitem", "li"],
]);

/** @type {Element[]} */
let readableFrames = [];
/** The tables whose rows are not those of their markup; no rows for one that is part of another. */
let rearranged = /** @type {Map<Element, import("../observe/grid.js").Row[]>} */ (new Map());

/** For each table or list that draws only some rows, how many it says it has, or 0. @type {Map<Element, number>} */
let partial = new Map();

/** @param {number} number */
export function readableFrame(number) {
  return readableFrames[number - 1];
}

/** @param {Element} el @returns {string} "" for one that only wraps */
function meaningOf(el) {
  const role = el.getAttribute("role") ?? "";
  if (role === "heading") return `h${Math.min(6, Number(el.getAttribute("aria-level")) || 2)}`;
  const laysOut = matches(el, "table, tr, td, th") && closest(el, "table")?.matches("[role=presentation], [role=none]");
  return TAG_BY_ROLE.get(role) ?? (MEANINGFUL_TAG.test(tagOf(el)) && !laysOut ? tagOf(el) : "");
}

/** @param {Element} el */
function meaningfulAttributes(el) {
  /** @type {Record<string, string>} */
  const attributes = {};
  for (const name of ["colspan", "rowspan", "start"]) {
    const value = el.getAttribute(name) ?? el.getAttribute(`aria-${name}`);
    if (value) attributes[name] = value;
  }
  if (el instanceof HTMLAnchorElement && /^(https?|mailto|tel):/.test(el.href)) attributes.href = el.href;
  return attributes;
}

/** @param {import("../observe/grid.js").Row[]} rows @param {Set<Node>} shown @returns {ReadablePart[]} */
function joinedTable(rows, shown) {
  const children = layOut(rows).map((cells) => ({
    tag: "tr",
    children: Array.from(cells, (cell) => ({
      tag: cell?.role === "columnheader" ? "th" : "td",
      children: cell ? childrenOf(cell.el).flatMap((child) => readableParts(child, shown)) : [],
    })),
  }));
  return rows.length ? [{ tag: "table", children }] : [];
}

/** @param {Node} node @param {Set<Node>} shown @returns {ReadablePart[]} */
function readableParts(node, shown) {
  const parts = ownParts(node, shown);
  const total = partial.get(/** @type {Element} */ (node));
  if (total === undefined || !parts.length) return parts;
  parts[0].attributes = { ...parts[0].attributes, partial: String(total) };
  const note = `(Only some ${total ? `of its ${total} ` : ""}rows are drawn; scroll or page for the rest.)`;
  return [...parts, { tag: "p", children: [{ text: note }] }];
}

/** @param {Node} node @param {Set<Node>} shown @returns {ReadablePart[]} */
function ownParts(node, shown) {
  if (node instanceof Text) return shown.has(node) || !node.data.trim() ? [{ text: node.data }] : [];
  if (!(node instanceof Element)) return [];
  const { display } = getComputedStyle(node);
  if (display === "none") return [];
  const rows = rearranged.get(node);
  if (rows) return joinedTable(rows, shown);
  if (matches(node, "br, hr")) return [{ tag: tagOf(node) }];
  if (matches(node, FRAME_OWNERS)) return shown.has(node) ? [{ frame: readableFrames.push(node) }] : [];
  if (matches(node, "input, select, textarea")) return controlAt(node) ? [{ ref: controlAt(node)?.ref }] : [];
  const children = childrenOf(node).flatMap((child) => readableParts(child, shown));
  const isEmpty = children.every((part) => part.text?.trim() === "" || /^(br|td|th)$/.test(part.tag ?? ""));
  const isBlock = display !== "contents" && !display.startsWith("inline");
  const attributes = meaningfulAttributes(node);
  let tag = meaningOf(node);
  if (tag === "a" && !attributes.href) tag = "";
  // An empty cell keeps the others in their columns.
  if (isEmpty && !/^t[dh]$/.test(tag) && !children.some((part) => part.children?.length))
    return children.length || isBlock ? [{ text: " " }] : [];
  const holdsRows = children.some((part) => /^(tr|td|th|li)$/.test(part.tag ?? ""));
  if (tag) {
    const part = { tag, attributes, children: isEmpty && /^t[dh]$/.test(tag) ? [] : children };
    return isBlock && /^(a|b|strong|i|em|code)$/.test(tag) ? [{ tag: "div", children: [part] }] : [part];
  }
  if (holdsRows || display === "inline" || display === "contents") return children;
  return isBlock ? [{ tag: "div", children }] : [{ text: " " }, ...children, { text: " " }];
}

/** @param {number} ref 0 for the whole frame @returns {ReadablePart[]} */
export function readableTree(ref) {
  /** @type {Map<Node, number>} */
  const pieceOf = new Map();
  const walk = new Walk({ role: "", name: "", onText: (node, piece) => pieceOf.set(node, piece) }, null, false);
  dropBuriedText(walk);
  const texts = [...pieceOf].filter(([, piece]) => walk.text.pieces[piece]).map(([node]) => node);
  const root = ref ? controlOf(ref)?.el : document.documentElement;
  readableFrames = [];
  rearranged = new Map([...walk.records.absorbed].filter((el) => el !== root).map((el) => [el, []]));
  for (const table of walk.records.collections) if (table.rearranged) rearranged.set(table.el, table.rows);
  partial = new Map(walk.records.collections.filter(isPartial).map((c) => [c.el, Math.max(0, declaredCount(c))]));
  const parts = root ? readableParts(root, new Set([...texts, ...walk.frames.map(({ el }) => el)])) : [];
  // Outside a table, the cells of a row would run together.
  return parts[0]?.tag === "tr" ? [{ tag: "table", children: parts }] : parts;
}
