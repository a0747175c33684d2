// Lays a table's cells out in rows and columns, and joins the parts that a grid draws apart.
import { parentElementOf } from "./dom.js";

/** @typedef {import("./records.js").Span} Span */
/** @typedef {Span & {role: string, column: number}} Cell */
/**
 * @typedef {object} Row
 * @property {Span[]} parts more than one when pinned columns are drawn in a container of their own
 * @property {Cell[]} cells
 * @property {number} index its aria-rowindex, or 0
 */
/** @typedef {import("./records.js").Collection} Collection */

const MAX_COLUMNS = 200;
/** How many pixels apart two edges may be and still be one line. */
const SLACK = 2;

/** @param {Element} cell @param {"colspan" | "rowspan"} name */
function spanOf(cell, name) {
  return Math.max(1, Number(cell.getAttribute(name) ?? cell.getAttribute(`aria-${name}`)) || 1);
}

/** @param {Row} row */
function boxOfRow(row) {
  return row.parts[0].el.getBoundingClientRect();
}

/** @param {Row} a @param {Row} b */
function areLevel(a, b) {
  const [one, other] = [boxOfRow(a), boxOfRow(b)];
  const sameBand = Math.abs(one.top - other.top) <= SLACK && Math.abs(one.bottom - other.bottom) <= SLACK;
  return sameBand && one.height > SLACK && Math.abs(one.left - other.left) > SLACK;
}

/** @param {Row} row @param {Row} part */
function absorb(row, part) {
  const comesFirst = boxOfRow(part).left < boxOfRow(row).left;
  row.cells = comesFirst ? [...part.cells, ...row.cells] : [...row.cells, ...part.cells];
  row.parts.push(...part.parts);
}

/** Recycled rows stand in the document in any order. @param {Row[]} rows */
function joinByIndex(rows) {
  /** @type {Map<number, Row>} */
  const byIndex = new Map();
  const joined = [];
  for (const row of rows) {
    const known = byIndex.get(row.index);
    // A row that is fading out keeps its index while another takes its place.
    if (known && areLevel(known, row)) absorb(known, row);
    else {
      byIndex.set(row.index, row);
      joined.push(row);
    }
  }
  return joined.sort((a, b) => a.index - b.index);
}

/** @param {Row[]} rows */
function joinByHeight(rows) {
  /** @type {Map<number, Row>} */
  const byTop = new Map();
  return rows.filter((row) => {
    const top = Math.round(boxOfRow(row).top);
    const known = byTop.get(top) ?? byTop.get(top - 1) ?? byTop.get(top + 1);
    const isPart = known && parentElementOf(known.parts[0].el) !== parentElementOf(row.parts[0].el);
    if (isPart && areLevel(known, row)) {
      absorb(known, row);
      return false;
    }
    byTop.set(top, row);
    return true;
  });
}

/** @param {Row[]} rows of one ARIA grid @returns {Row[]} */
export function joinRows(rows) {
  return rows.every((row) => row.index) ? joinByIndex(rows) : joinByHeight(rows);
}

/** @param {Row} row */
export function isHeaderRow({ cells }) {
  const isHeader = (/** @type {Cell} */ cell) => cell.role === "columnheader";
  return cells.some(isHeader) && cells.every((cell) => isHeader(cell) || cell.textFrom === cell.textTo);
}

/** @param {Row} row */
function isBlank({ cells }) {
  return cells.every((cell) => cell.textFrom === cell.textTo);
}

/**
 * Makes one table of two that a person sees as one: a header that stays put over a body that scrolls,
 * or frozen columns beside the rest.
 * @param {Collection} table @param {Collection} next @returns {boolean} whether next is now part of table
 */
export function joinTables(table, next) {
  const [one, other] = [table.el.getBoundingClientRect(), next.el.getBoundingClientRect()];
  const body = next.rows.filter((row) => !isBlank(row) || !isHeaderRow(row));
  const isOnlyHeader = table.rows.every(isHeaderRow) && table.textTo === next.textFrom;
  if (isOnlyHeader && body.length && !isHeaderRow(body[0]) && Math.abs(one.left - other.left) <= 2 * SLACK) {
    table.rows = [...table.rows, ...body];
    return true;
  }
  const touch = other.left <= one.right + SLACK && one.left <= other.right + SLACK;
  const areTwo = table.label && next.label && table.label !== next.label;
  if (!touch || areTwo || table.rows.length !== next.rows.length || table.rows.length < 2) return false;
  if (!table.rows.every((row, i) => areLevel(row, next.rows[i]))) return false;
  for (const [i, row] of table.rows.entries()) absorb(row, next.rows[i]);
  return true;
}

/**
 * Gives each cell its column, and repeats one that spans rows or columns in each place that it covers.
 * @param {Row[]} rows @returns {(Cell | undefined)[][]}
 */
export function layOut(rows) {
  /** @type {(Cell | undefined)[][]} */
  const places = rows.map(() => []);
  for (const [r, row] of rows.entries()) {
    let column = 0;
    for (const cell of row.cells) {
      const plain = !cell.el.hasAttributes();
      const declared = plain ? 0 : Number(cell.el.getAttribute("aria-colindex"));
      if (declared > 0 && declared <= MAX_COLUMNS) column = declared - 1;
      while (places[r][column]) column++;
      cell.column = column;
      const right = Math.min(MAX_COLUMNS, column + (plain ? 1 : spanOf(cell.el, "colspan")));
      const bottom = Math.min(rows.length, r + (plain ? 1 : spanOf(cell.el, "rowspan")));
      for (; column < right; column++) for (let below = r; below < bottom; below++) places[below][column] = cell;
    }
  }
  return places;
}
