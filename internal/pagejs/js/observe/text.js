// The visible text of a page, cut into pieces at blocks, cells and controls.
import { squeeze } from "./tree.js";

/** Mirrored by decodePiece in wire.go. */
export const PieceBit = {
  startsLine: 1,
  glued: 2,
  inControl: 4,
  inLink: 8,
  inLabel: 16,
  heading: 32,
  inDialog: 64,
  offscreen: 128,
};

export class PageText {
  /** @type {string[]} */
  pieces = [];
  /** @type {number[]} */
  bits = [];
  #open = false;
  #newLine = true;
  #spaced = true;
  /** @type {import("./sight.js").Edges | null} */
  #lastBox = null;

  /** @param {boolean} [endsLine] */
  cut(endsLine = false) {
    this.#open = false;
    this.#newLine ||= endsLine;
  }

  /** Ends the piece only if what follows does not go on with the same word. */
  offerCut() {
    this.#lastMayEnd = true;
  }
  #lastMayEnd = false;

  space() {
    this.#spaced = true;
  }

  /** @param {string} raw @param {import("./sight.js").Edges} box @param {number} bits */
  add(raw, box, bits) {
    const text = squeeze(raw);
    if (!text) return;
    const last = this.#lastBox;
    // Elements are often parted by a margin alone. The box of wrapped text starts further left.
    const apart = !last || box.left - last.right > 2 || box.top >= last.bottom - 2;
    const glued = !this.#newLine && !this.#spaced && !apart && raw[0] === text[0];
    if (this.#open && (glued || !this.#lastMayEnd)) {
      this.pieces[this.pieces.length - 1] += glued ? text : ` ${text}`;
    } else {
      this.pieces.push(text);
      this.bits.push(bits | (this.#newLine ? PieceBit.startsLine : 0) | (glued ? PieceBit.glued : 0));
    }
    this.#open = true;
    this.#newLine = this.#lastMayEnd = false;
    this.#spaced = raw.at(-1) !== text.at(-1);
    this.#lastBox = box;
  }

  /** @param {number} from @param {number} to */
  between(from, to) {
    let text = "";
    for (let i = from; i < to && text.length < 500; i++) {
      text += text && !(this.bits[i] & PieceBit.glued) ? ` ${this.pieces[i]}` : this.pieces[i];
    }
    return text.slice(0, 500);
  }

  /** @param {number} from @param {number} bits */
  markFrom(from, bits) {
    for (let i = from; i < this.bits.length; i++) this.bits[i] |= bits;
  }

  /** @param {number} from @param {number} to @param {number} bits @returns {number} the first piece with none of the bits, or -1 */
  firstWithout(from, to, bits) {
    for (let i = from; i < to; i++) if (!(this.bits[i] & bits)) return i;
    return -1;
  }
}
