// What is true inside an element, from its own style and role and from what is around it.
import { hears, isFrameworkRoot } from "./bridge.js";
import { StateBit } from "./controls.js";
import { matches } from "./dom.js";
import { isControlRole, setOf } from "./role.js";
import { isDialog, isSiteChrome } from "./scopes.js";
import { Styled } from "./sheets.js";
import { areaInside, areaOf, FAINTEST, isTurnedAway, opacityOf, pageSight, showsIn } from "./sight.js";
import { Hears } from "./signals.js";
import { isRestyled } from "./stale.js";
import { PieceBit } from "./text.js";

const HAS_OWN_CURSOR = setOf("a button");

/**
 * What an element passes down.
 * @typedef {object} Inherited
 * @property {import("./sight.js").Area} area
 * @property {import("./sight.js").Area} positionedArea
 * @property {number} opacity
 * @property {boolean} revealable transparent only until it is hovered
 * @property {CSSStyleDeclaration} style
 * @property {import("./colour.js").Backdrop | null} behind
 * @property {boolean} painted
 * @property {string} [colour]
 * @property {boolean} [blends]
 * @property {string} cursor
 * @property {boolean} visible
 * @property {boolean} inShadow styled by a shadow tree's sheets too
 * @property {boolean} restyled it or an ancestor has changed since the last walk
 * @property {number} pieceBits
 * @property {number} stateBits
 */
/**
 * An element that the walk is inside.
 * @typedef {object} Visit
 * @property {Element} el
 * @property {string} tag
 * @property {ShadowRoot | null} root
 * @property {CSSStyleDeclaration} style
 * @property {string} role
 * @property {string} display
 * @property {boolean} visible
 * @property {boolean} isRoot the html or the body element
 * @property {import("./sight.js").Area} area
 * @property {Inherited} inner
 * @property {number} listeners
 * @property {boolean} plain no rule hides, clips or positions it
 */

/**
 * What a whole walk shares. It holds the root and the body since each read of `document` is slow.
 * @typedef {object} Notes
 * @property {Element | null} root
 * @property {Element | null} body
 * @property {Set<Element>} revealed
 * @property {{el: Element, box: DOMRect}[]} overlays
 */

/** @param {Element} root @returns {Inherited} */
export function topOfPage(root) {
  const style = getComputedStyle(root);
  const flags = { revealable: false, visible: true, painted: true, inShadow: false, restyled: false };
  return { ...pageSight(), ...flags, style, behind: null, cursor: "auto", pieceBits: 0, stateBits: 0 };
}

/**
 * What the walk knows of an element before it enters it.
 * @typedef {Pick<Visit, "el" | "tag" | "root" | "style" | "display" | "role"> & {attributes: string[], styled: number}} Found
 */

/** @param {Found} found @param {Inherited} outer @param {Notes} notes @returns {Visit} */
export function enterElement({ el, tag, root, style, display, role, attributes, styled }, outer, notes) {
  const plain = !(styled & Styled.rarely);
  const position = plain ? "static" : style.position;
  const listeners = hears(el, attributes);
  const isLabel = tag === "label";
  // The top layer escapes the clips and the opacity of its ancestors.
  if (position !== "static" && matches(el, ":modal, :popover-open")) outer = { ...outer, ...pageSight() };
  const area = plain ? outer.area : areaOf(el, style, position, outer);
  const hasBox = display !== "inline" && display !== "contents";
  let opacity = 1;
  if (!plain) opacity = hasBox && isTurnedAway(el, style) ? 0 : opacityOf(style);
  /** @type {Inherited} */
  const inner = {
    area,
    positionedArea: outer.positionedArea,
    opacity: outer.opacity * opacity,
    revealable: outer.revealable,
    visible: plain ? outer.visible : style.visibility === "visible",
    inShadow: outer.inShadow || !!root,
    restyled: outer.restyled || isRestyled(el),
    style,
    behind: el === notes.root ? null : outer,
    painted: !!(styled & Styled.painted),
    colour: undefined,
    blends: undefined,
    cursor: plain && !isLabel && !HAS_OWN_CURSOR.has(tag) ? outer.cursor : style.cursor,
    pieceBits: outer.pieceBits,
    stateBits: outer.stateBits,
  };
  if (opacity <= FAINTEST) inner.revealable = notes.revealed.has(el);
  const isRoot = el === notes.body || el === notes.root;
  // The body's overflow is the window's, unless the root has one of its own.
  const hasOwnOverflow = !isRoot || (el === notes.body && outer.style.overflow !== "visible");
  if (hasBox && hasOwnOverflow && !plain) inner.area = areaInside(el, style, area, listeners);
  if (position !== "static") {
    inner.positionedArea = inner.area;
    const box = el.getBoundingClientRect();
    if (showsIn(box, area.view)) notes.overlays.push({ el, box });
  }
  if (role === "heading") inner.pieceBits |= PieceBit.heading;
  else if (isLabel) inner.pieceBits |= PieceBit.inLabel;
  else if (isControlRole(role) && role !== "listbox") {
    inner.pieceBits |= PieceBit.inControl | (role === "link" ? PieceBit.inLink : 0);
  }
  if (isDialog(el, role, position)) {
    inner.pieceBits |= PieceBit.inDialog;
    inner.stateBits = StateBit.inDialog;
  } else if (isSiteChrome(el, role)) inner.stateBits |= StateBit.inChrome;
  if (attributes.includes("inert")) inner.stateBits |= StateBit.covered;
  return { el, tag, root, style, role, display, visible: inner.visible, isRoot, area, inner, listeners, plain };
}

/** @param {Visit} visit */
export function paneBits({ el, style, listeners }) {
  const scrolls = /auto|scroll/.test(style.overflowY) || (listeners & Hears.wheel && !isFrameworkRoot(listeners));
  const extra = scrolls ? el.scrollHeight - el.clientHeight : 0;
  if (extra < 20) return 0;
  const top = el.scrollTop + (style.flexDirection === "column-reverse" ? extra : 0);
  return (top < extra - 2 ? StateBit.scrollsDown : 0) | (top > 2 ? StateBit.scrollsUp : 0);
}
