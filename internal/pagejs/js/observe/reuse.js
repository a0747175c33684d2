// Takes the rows of a long list over from the last walk, where they are unchanged and out of sight.
// What is on screen is always read again, and with it whatever is hovered, covered or covering.
import { StateBit } from "./controls.js";
import { parentElementOf } from "./dom.js";
import { isTouched } from "./stale.js";
import { PieceBit } from "./text.js";

/** @typedef {import("./walk.js").Walk} Walk */
/** @typedef {import("./records.js").Span} Span */
/** @typedef {import("./cards.js").Block} Block */
/** @typedef {import("./visit.js").Inherited} Inherited */
/** @typedef {ReturnType<typeof lengthsOf>} Lengths */

/** A container with fewer children is read as a whole. */
export const FEWEST_ROWS = 24;
/** How far from the view a row must be, since its content may stick out of it. */
const MARGIN = 200;

/** @type {WeakMap<Element, Remembered>} */
let remembered = new WeakMap();
/** A row that the last walk passed over was not watched for changes. */
let walkNumber = 0;

/** @param {boolean} trusted whether the changes since the last walk are known */
export function beginReuse(trusted) {
  if (!trusted) remembered = new WeakMap();
  walkNumber++;
}

/** @param {Walk} walk */
function lengthsOf(walk) {
  const { text, controls, scopes, loose, orphans, records, kept, heading, headings } = walk;
  return {
    text: text.pieces.length,
    controls: controls.length,
    scopes: scopes.length,
    loose: loose.length,
    orphans: orphans.length,
    cells: records.cells.length,
    rows: records.rows.length,
    blocks: records.blocks.length,
    collections: records.collections.length,
    headings: headings.size,
    kept,
    heading,
    // A row that adds to any of these is not remembered.
    others: walk.dialogs.length + walk.messages.length + walk.frames.length + walk.overlays.length + walk.irregular,
  };
}

/** @param {Element} el @param {Inherited} outer @returns {DOMRect | null} its box, if that is far from the view and within reach */
function distantBox(el, { area: { view, reach } }) {
  const box = el.getBoundingClientRect();
  const isFar = box.top > view.bottom + MARGIN || box.bottom < view.top - MARGIN;
  return isFar && box.height && box.top >= reach.top && box.bottom <= reach.bottom ? box : null;
}

/** What a row's reading depends on beside its own content and its ancestors' attributes. @param {DOMRect} box @param {Inherited} outer */
function placeOf({ left, width, height }, { area: { reach }, opacity, pieceBits, stateBits }) {
  // Heights waver in their last digits with the distance from the top.
  return [left - reach.left, width, Math.round(height), reach.right - reach.left, opacity, pieceBits, stateBits];
}

/** @param {Span | Block} span @param {Set<Span>} spans */
function gather(span, spans) {
  spans.add(span);
  for (const child of "children" in span ? span.children : []) gather(child, spans);
}

/** All that one row added to a walk. Its objects are handed on, with their places moved. */
class Remembered {
  /** All in it that has a place in the text and among the controls. @type {Omit<Span, "el">[] | undefined} */
  spans;

  /** @param {Walk} walk @param {Element} el @param {Lengths} from */
  constructor(walk, el, from) {
    const { records } = walk;
    this.from = from;
    this.pieces = walk.text.pieces.slice(from.text);
    this.bits = walk.text.bits.slice(from.text);
    this.controls = walk.controls.slice(from.controls);
    this.asWalked = this.controls.map(({ role, name, bits, kept }) => ({ role, name, bits, kept }));
    this.scopes = walk.scopes.slice(from.scopes);
    this.loose = walk.loose.slice(from.loose);
    this.orphans = walk.orphans.slice(from.orphans);
    this.cells = records.cells.slice(from.cells);
    this.rows = records.rows.slice(from.rows).map(({ parts, cells, index }) => ({ part: parts[0], cells, index }));
    this.blocks = records.blocks.slice(from.blocks);
    this.collections = records.collections.slice(from.collections);
    this.kept = walk.kept - from.kept;
    /** @type {{heading: number, level: number, above: number}[]} */
    this.headings = [];
    for (
      let heading = from.text + 1;
      walk.headings.size > from.headings && heading <= walk.text.pieces.length;
      heading++
    ) {
      const known = walk.headings.get(heading);
      if (known) this.headings.push({ heading, ...known });
    }
    this.lastHeading = walk.heading;
    this.neighbours = [parentElementOf(el), el.previousElementSibling, el.nextElementSibling];
    this.walkNumber = walkNumber;
    /** @type {number[]} */
    this.place = [];
    this.top = 0;
    this.delegated = false;
  }

  get isRepeatable() {
    const scrolls = StateBit.scrollsDown | StateBit.scrollsUp;
    return (
      this.bits.every((bits) => bits & PieceBit.offscreen) &&
      this.controls.every(({ bits }) => bits & StateBit.offscreen && !(bits & scrolls)) &&
      this.collections.every(({ kind }) => kind !== "table")
    );
  }

  /** A row's kind and its part in a list are told by its neighbours too. @param {Element} el */
  isUntouched(el) {
    const [parent, before, after] = this.neighbours;
    const hasMoved =
      parentElementOf(el) !== parent || el.previousElementSibling !== before || el.nextElementSibling !== after;
    return this.walkNumber === walkNumber - 1 && !isTouched(el) && !hasMoved && !isTouched(before) && !isTouched(after);
  }

  /** @param {Walk} walk @param {number} top */
  addTo(walk, top) {
    const { text, records } = walk;
    this.#moveTo(walk, top);
    text.cut(true);
    text.pieces.push(...this.pieces);
    text.bits.push(...this.bits);
    for (const [i, control] of this.controls.entries()) {
      const { role, name, bits, kept } = this.asWalked[i];
      control.role = role;
      control.bits = bits;
      control.kept = kept;
      if (!control.settled) control.name = name;
      walk.controls.push(control);
    }
    for (const control of this.loose) control.scope = null;
    for (const scope of this.orphans) scope.parent = null;
    walk.scopes.push(...this.scopes);
    walk.loose.push(...this.loose);
    walk.orphans.push(...this.orphans);
    records.cells.push(...this.cells);
    for (const { part, cells, index } of this.rows) records.rows.push({ parts: [part], cells, index });
    records.blocks.push(...this.blocks);
    records.collections.push(...this.collections);
    walk.kept += this.kept;
    for (const { heading, level, above } of this.headings) {
      walk.headings.set(heading, { level, above: above > this.from.text ? above : walk.headingOver(level) });
    }
    walk.heading = this.lastHeading;
    this.walkNumber = walkNumber;
  }

  /** @param {Walk} walk @param {number} top */
  #moveTo(walk, top) {
    const { from } = this;
    const [text, controls] = [walk.text.pieces.length - from.text, walk.controls.length - from.controls];
    for (const control of top === this.top ? [] : this.controls) if (!control.settled) control.box.y += top - this.top;
    this.top = top;
    if (!text && !controls && walk.heading === from.heading) return;
    const moved = (/** @type {number} */ heading) => (heading > from.text ? heading + text : walk.heading);
    for (const control of this.controls) {
      control.at += text;
      control.textEnd += text;
      control.heading = moved(control.heading);
    }
    this.spans ??= this.#gatherSpans();
    for (const span of this.spans) {
      span.textFrom += text;
      span.textTo += text;
      span.first += controls;
      span.end += controls;
    }
    for (const collection of this.collections) collection.heading = moved(collection.heading);
    for (const known of this.headings) {
      known.heading += text;
      known.above = known.above > from.text ? known.above + text : 0;
    }
    this.lastHeading = moved(this.lastHeading);
    from.text += text;
    from.controls += controls;
    from.heading = walk.heading;
  }

  /** @returns {Omit<Span, "el">[]} */
  #gatherSpans() {
    /** @type {Set<Span>} */
    const spans = new Set([
      ...this.cells,
      ...this.collections,
      ...this.rows.flatMap((row) => [row.part, ...row.cells]),
    ]);
    for (const block of this.blocks) gather(block, spans);
    for (const { rows } of this.collections) for (const { parts } of rows) gather(parts[0], spans);
    return [...spans, ...this.scopes];
  }
}

/**
 * Adds a row to the walk: as it was remembered if that still holds, and otherwise by reading it.
 * @param {Walk} walk @param {Element} el @param {Inherited} outer @param {boolean} delegated @param {() => boolean} read says whether it is a block
 */
export function readOrReuse(walk, el, outer, delegated, read) {
  const box = distantBox(el, outer);
  if (!box) return void read();
  const place = placeOf(box, outer);
  const known = remembered.get(el);
  const isSame = known?.delegated === delegated && known.place.every((value, i) => value === place[i]);
  if (isSame && !outer.restyled && known.isUntouched(el)) {
    known.addTo(walk, box.top);
    walk.reused++;
    // A row around this one must not hand the same objects on.
    walk.irregular++;
    return;
  }
  const from = lengthsOf(walk);
  if (!read() || lengthsOf(walk).others !== from.others || walk.text.pieces.length - from.text > 5000) return;
  const row = new Remembered(walk, el, from);
  if (!row.isRepeatable) return;
  remembered.set(el, Object.assign(row, { place, top: box.top, delegated }));
  walk.remembered++;
  walk.irregular++;
}
