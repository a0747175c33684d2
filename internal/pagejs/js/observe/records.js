// Collects tables, lists and runs of cards as the walk leaves their elements. record.go reads them.
import { cardsAmong, shapeOf } from "./cards.js";
import { StateBit } from "./controls.js";
import { childElements, closest, contains, parentElementOf, sourceText, tagOf } from "./dom.js";
import { isHeaderRow, joinRows, joinTables, layOut } from "./grid.js";
import { authoredName } from "./name.js";
import { pack } from "./pack.js";
import { setOf } from "./role.js";

/**
 * An element's share of the walk's text and controls.
 * @typedef {{el: Element, textFrom: number, textTo: number, first: number, end: number}} Span
 */
/** @typedef {import("./cards.js").Block} Block */
/** @typedef {import("./grid.js").Cell} Cell */
/** @typedef {import("./grid.js").Row} Row */
/**
 * @typedef {object} CollectionFacts
 * @property {"table" | "list" | "cards"} kind
 * @property {string} label
 * @property {number} heading 1 + the piece of the heading above it
 * @property {number} bits of StateBit
 * @property {Row[]} rows
 * @property {boolean} [rearranged] its rows are not those of its markup
 * @typedef {Span & CollectionFacts} Collection
 */

export const CELL_ROLES = setOf("cell gridcell columnheader rowheader");
const TABLE_ROLES = setOf("table grid treegrid");
const ITEM_ROLES = setOf("listitem article");

/** Mirrored by rowKind in collect.go. */
const RowKind = { record: 0, header: 1, other: 2 };

/** Takes what was added since the walk entered an element. @template {Span} T @param {T[]} stack @param {number} from */
function takeFrom(stack, from) {
  return stack.length > from ? stack.splice(from) : [];
}

/** @param {Span[]} blocks @returns {Row[]} */
function rowsOfBlocks(blocks) {
  return blocks.map((block) => ({ parts: [block], cells: [], index: 0 }));
}

export class Records {
  /** @type {Collection[]} */
  collections = [];
  /** Tables that have become part of another. @type {Set<Element>} */
  absorbed = new Set();
  /** Those whose row, table or parent is still to come. @type {Cell[]} */
  cells = [];
  /** @type {Row[]} */
  rows = [];
  /** @type {Block[]} */
  blocks = [];
  #content;
  #shape;

  /** @param {import("./cards.js").Content} content @param {string} shape */
  constructor(content, shape) {
    this.#content = content;
    this.#shape = shape;
  }

  /** @param {Element} el @param {string} role @param {import("./walk.js").Mark} start @param {number} bits */
  leave(el, role, start, bits) {
    const [textFrom, textTo] = [start.text, this.#content.text.pieces.length];
    const [first, end] = [start.controls, this.#content.controls.length];
    const children = takeFrom(this.blocks, start.blocks);
    const weight = textTo - textFrom + Math.min(1, end - first);
    if (weight < 2 && !role) return;

    const span = { el, textFrom, textTo, first, end };
    const cards = children.length ? this.#gather(span, children, start.heading, bits) : undefined;
    if (CELL_ROLES.has(role)) this.cells.push({ el, textFrom, textTo, first, end, role, column: 0 });
    else if (role === "row") {
      const index = Number(el.getAttribute("aria-rowindex"));
      this.rows.push({ parts: [span], cells: takeFrom(this.cells, start.cells), index });
    } else if (TABLE_ROLES.has(role)) {
      this.#table({
        ...span,
        kind: "table",
        label: "",
        heading: start.heading,
        bits,
        rows: this.rows.splice(start.rows),
      });
    } else if (textTo > textFrom && (weight > 1 || ITEM_ROLES.has(role)) && this.rows.length === start.rows) {
      this.blocks.push({ el, textFrom, textTo, first, end, role, cards, children });
    }
  }

  /** @param {Collection} table */
  #table(table) {
    const { el, textFrom } = table;
    const drawn = table.rows.filter((row) => row.cells.length);
    if (!drawn.length) return;
    const caption = el instanceof HTMLTableElement && el.caption?.checkVisibility() ? sourceText(el.caption) : "";
    const captionEnd = Math.min(...drawn.slice(0, 1).map((row) => row.parts[0].textFrom));
    table.label = authoredName(el) || (caption && (this.#content.text.between(textFrom, captionEnd) || caption.trim()));
    table.rearranged = tagOf(el) !== "table";
    table.rows = table.rearranged ? joinRows(drawn) : drawn;
    const before = this.collections.at(-1);
    if (before?.kind === "table" && before.textTo <= textFrom && joinTables(before, table)) {
      Object.assign(before, { textTo: table.textTo, end: table.end, rearranged: true });
      before.label ||= table.label;
      this.absorbed.add(el);
    } else this.collections.push(table);
  }

  /**
   * Notes the lists among an element's children.
   * @param {Span} span @param {Block[]} children @param {number} heading @param {number} bits
   * @returns {Block[] | undefined} the cards, if the element is nothing but a row of them
   */
  #gather(span, children, heading, bits) {
    const add = (/** @type {"list" | "cards"} */ kind, /** @type {Block[]} */ blocks) =>
      this.collections.push({ ...span, kind, label: authoredName(span.el), heading, bits, rows: rowsOfBlocks(blocks) });
    const items = children.filter((block) => ITEM_ROLES.has(block.role));
    if (items.length) add("list", items);
    if (children.length - items.length < (this.#shape ? 1 : 2)) return undefined;

    const others = children.filter((block) => !ITEM_ROLES.has(block.role));
    let whole;
    for (const { cards, repeats } of cardsAmong(others, this.#content, this.#shape)) {
      add("cards", this.#withoutLayoutRows(cards));
      if (repeats && cards[0].textFrom === span.textFrom && cards.at(-1)?.textTo === span.textTo) whole = cards;
    }
    return whole;
  }

  /** A gallery puts its cards in rows, which are no records. @param {Block[]} blocks */
  #withoutLayoutRows(blocks) {
    const inner = blocks[0].cards;
    const shape = inner && shapeOf(inner[0].el);
    const isRow = (/** @type {Block} */ { children }) =>
      children.length > 0 && children.every((child) => shapeOf(child.el) === shape);
    if (!inner || !blocks.every(isRow)) return blocks;
    const rows = new Set(blocks.map((block) => block.el));
    this.collections = this.collections.filter(({ el }) => !rows.has(el));
    return blocks.flatMap((block) => block.children);
  }
}

/** How many rows or items the page says there are; -1 if it says that it does not know. @param {Collection} collection */
export function declaredCount({ el, rows }) {
  return Number(el.getAttribute("aria-rowcount") ?? rows[0].parts[0].el.getAttribute("aria-setsize")) || 0;
}

/** A list that draws rows on demand keeps blank room for the others. @param {Collection} collection */
function keepsRoom({ el, rows }) {
  const last = rows[rows.length - 1].parts[0].el;
  const [top, bottom] = [rows[0].parts[0].el.getBoundingClientRect(), last.getBoundingClientRect()];
  const drawn = Math.abs(bottom.bottom - top.top);
  const isAlone = (/** @type {Element} */ inner) =>
    childElements(parentElementOf(inner) ?? inner).every((other) => other === inner || !sourceText(other).trim());
  for (let box = parentElementOf(last), depth = 0; box && box !== document.body && depth < 5; depth++) {
    const blank = box.scrollHeight - drawn;
    const scrolls = box.scrollHeight > box.clientHeight + bottom.height;
    if (blank > 4 * bottom.height && (scrolls || blank > innerHeight)) return true;
    box = (box !== el && contains(el, box)) || isAlone(box) ? parentElementOf(box) : null;
  }
  return false;
}

/** Whether the page draws only some of the records. @param {Collection} collection */
export function isPartial(collection) {
  const [declared, drawn] = [declaredCount(collection), collection.rows.length];
  return declared < 0 || declared > drawn || (drawn > 3 && keepsRoom(collection));
}

/** @param {Row} row @param {boolean} headersEnded */
function kindOf(row, headersEnded) {
  const { el } = row.parts[0];
  if (closest(parentElementOf(el), "tfoot, thead, table")?.localName === "tfoot") return RowKind.other;
  if (tagOf(parentElementOf(el)) === "thead") return isHeaderRow(row) || !headersEnded ? RowKind.header : RowKind.other;
  if (!isHeaderRow(row) || row.cells.some((cell) => cell.el.getAttribute("scope") === "row")) return RowKind.record;
  // Below a thead, a row with data cells and a control is a record, even if only its own header is filled.
  const belowHead = /** @type {HTMLTableElement | null} */ (closest(el, "table"))?.tHead;
  if (belowHead && el.querySelector(":scope > td") && el.querySelector("a[href], input, button")) return RowKind.record;
  return headersEnded ? RowKind.other : RowKind.header;
}

/**
 * A row is its kind, the number of its parts and of its cells, and then the parts and the cells, each
 * cell after twice its column, plus 1 for a header. Spans count from the one before, to keep numbers short.
 * @param {Collection} collection @param {number[]} keptBefore
 */
function encodeRows({ kind, rows }, keptBefore) {
  /** @type {number[]} */
  const numbers = [];
  let [text, control, hasRecord, hasHeader] = [0, 0, false, false];
  const addSpan = (/** @type {Span} */ { textFrom, textTo, first, end }) => {
    numbers.push(textFrom - text, textTo - textFrom, keptBefore[first] - control, keptBefore[end] - keptBefore[first]);
    [text, control] = [textFrom, keptBefore[first]];
  };
  const places = layOut(rows);
  for (const [r, row] of rows.entries()) {
    const inHead = tagOf(parentElementOf(row.parts[0].el)) === "thead";
    const rowKind = kind === "table" ? kindOf(row, inHead ? hasHeader : hasRecord) : RowKind.record;
    hasHeader ||= rowKind === RowKind.header;
    hasRecord ||= rowKind === RowKind.record && row.cells.length > 1;
    numbers.push(rowKind, row.parts.length, places[r].filter(Boolean).length);
    row.parts.forEach(addSpan);
    for (const [column, cell] of places[r].entries()) {
      if (!cell) continue;
      numbers.push(2 * column + Number(cell.role.endsWith("header")));
      addSpan(cell);
    }
  }
  return numbers;
}

/** @param {import("./walk.js").Walk} walk @param {number[]} keptBefore how many controls are kept before each */
export function encodeCollections({ records, controls }, keptBefore) {
  const panes = controls.filter(({ bits, kept }) => kept && bits & (StateBit.scrollsDown | StateBit.scrollsUp));
  return records.collections.map((collection) => {
    const { kind, label, heading, bits, rows } = collection;
    const last = rows[rows.length - 1].parts[0].el;
    const pane = panes.findLast(({ el }) => contains(el, last));
    return {
      kind,
      label,
      heading,
      bits,
      count: rows.length,
      partial: isPartial(collection),
      pane: pane ? 1 + keptBefore[controls.indexOf(pane)] : 0,
      shape: kind === "cards" ? shapeOf(last) : "",
      rows: pack(encodeRows(collection, keptBefore)),
    };
  });
}
