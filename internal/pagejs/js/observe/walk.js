// One walk over a frame's flat tree, which collects its text, controls and their containers.
import { isFrameworkRoot, shadowOf } from "./bridge.js";
import { noteShadowRoot } from "./changes.js";
import { clickableBits, comboboxUnder, delegatedItems, isWrapper } from "./clickable.js";
import { blendsIn } from "./colour.js";
import { isPlainlyShown, StateBit, standInFor, stateOf } from "./controls.js";
import { childNodesOf, closest, contains, matches, parentElementOf, tagOf } from "./dom.js";
import { suspectHost } from "./hollow.js";
import { hoverEffects } from "./hover.js";
import { areasOf, boxOfArea, imageOf } from "./imagemap.js";
import { authoredName } from "./name.js";
import { CELL_ROLES, Records } from "./records.js";
import { FEWEST_ROWS, readOrReuse } from "./reuse.js";
import { CHECKABLE_ROLES, FIELD_ROLES, isControlRole, isTextEntry, roleOf, setOf } from "./role.js";
import { messageKind, ScopeKind, scopeKindOf, scopeLabel } from "./scopes.js";
import { Styled } from "./sheets.js";
import { boxOf, FAINTEST, pageSight, showsIn } from "./sight.js";
import { Hears } from "./signals.js";
import { PageText, PieceBit } from "./text.js";
import { childrenOf, squeeze } from "./tree.js";
import { enterElement, paneBits, topOfPage } from "./visit.js";

/** @typedef {import("./controls.js").Control} Control */
/** @typedef {import("./scopes.js").Scope} Scope */
/**
 * Elements to read although they are no controls. onText hears of each visible text node, and its piece.
 * shape is that of a list's cards, which then count even where only one is left.
 * brief passes over the rows that are many screens away.
 * @typedef {{role: string, name: string, shape?: string, brief?: boolean, onText?: (node: Text, piece: number) => void}} Query
 */
/** @typedef {import("./visit.js").Inherited} Inherited */
/** @typedef {import("./visit.js").Visit} Visit */
/**
 * How much had been collected when the walk entered an element.
 * @typedef {Record<"text" | "controls" | "kept" | "loose" | "orphans" | "messages" | "heading" | "cells" | "rows" | "blocks", number>} Mark
 */

const SKIPPED_TAGS = setOf("head script style noscript template title desc defs metadata symbol datalist area");
const LEAF_TAGS = setOf("input select textarea iframe frame img canvas video audio object embed");
const EMPHASIS_TAGS = setOf("b i em strong mark u s small sub sup code abbr font");
/** In pixels. More rows lie within it than a default observation shows. */
const BRIEF_REACH = 12_000;
const MAX_MESSAGE_PIECES = 12;
/** @type {string[]} */
const NONE = [];

/** Pictures and PDFs have no controls to read. @param {HTMLObjectElement} object */
function embedsPage({ contentWindow, type, data }) {
  return !!contentWindow && !/(svg|pdf)\b/i.test(type || data);
}

/** Some plain grids call themselves a treegrid; their rows have no level. @param {Element} row */
function isTreeRow(row) {
  return matches(row, "[aria-expanded], [aria-level]") && !!closest(row, "[role=treegrid]");
}

/** @param {Element} el @param {string} tag @param {string[]} attributes @param {CSSStyleDeclaration | null} style */
function dependsOnMore(el, tag, attributes, style) {
  if (attributes.some((name) => name === "aria-labelledby" || name === "popover" || name === "usemap")) return true;
  return !!style && (!!shadowOf(el) || style.position === "fixed" || (tag.includes("-") && !matches(el, ":defined")));
}

/** @param {Element} el */
function isScreensAway(el) {
  const { top, bottom } = el.getBoundingClientRect();
  return top > BRIEF_REACH || bottom < -BRIEF_REACH;
}

export class Walk {
  text = new PageText();
  /** @type {Control[]} */
  controls = [];
  /** @type {Scope[]} */
  scopes = [];
  /** @type {{el: Element, name: string, modal: boolean}[]} */
  dialogs = [];
  /** @type {{kind: string, text: string}[]} */
  messages = [];
  /** @type {{el: Element, face: Element, box: DOMRect, bits: number}[]} */
  frames = [];
  /** Positioned elements on screen: only they can cover another. @type {{el: Element, box: DOMRect}[]} */
  overlays = [];
  /** @type {{el: Element, box: DOMRect, piece: number}[]} */
  textOnScreen = [];
  /** For 1 + a heading's piece: its level, and the heading above it. @type {Map<number, {level: number, above: number}>} */
  headings = new Map();
  /** What is drawn over a combobox whose own value is empty. @type {Map<Element, string>} */
  drawnValues = new Map();

  /** Counts what a row cannot take from one walk into the next, as it depends on more than the row. */
  irregular = 0;
  /** How many rows were taken from the last walk, and how many are kept for the next. */
  reused = 0;
  remembered = 0;
  /** How many rows a brief walk has passed over. */
  unread = 0;

  #hasCombobox = !!document.querySelector("input[role=combobox]");
  heading = 0;
  kept = 0;
  /** Those whose scope, or parent scope, is still to come. @type {Control[]} */
  loose = [];
  /** @type {Scope[]} */
  orphans = [];
  /** @type {Set<Element>} */
  #delegated = new Set();
  /** The last editor that draws its own text. @type {Element | null} */
  #editor = null;
  #range = document.createRange();
  #hover = hoverEffects();
  #notes = {
    root: document.documentElement,
    body: document.body,
    revealed: this.#hover.revealed,
    overlays: this.overlays,
  };
  #query;

  #sheets;
  #reuses;

  /** @param {Query} query @param {import("./sheets.js").Sheets | null} sheets @param {boolean} reuses */
  constructor(query, sheets, reuses) {
    this.#query = query;
    this.#sheets = sheets;
    this.#reuses = reuses;
    this.records = new Records(this, query.shape ?? "");
    const root = document.documentElement;
    if (!root) return;
    this.#visit(root, topOfPage(root));
  }

  /** @param {Element} el @param {Inherited} outer */
  #visit(el, outer) {
    const tag = tagOf(el);
    if (SKIPPED_TAGS.has(tag)) return;
    if (tag === "br") return this.text.cut(true);
    const style = getComputedStyle(el);
    const { display } = style;
    const role = roleOf(el);
    const attributes = el.hasAttributes() ? el.getAttributeNames() : NONE;
    const root = shadowOf(el);
    const indexed = this.#sheets?.stylesOf(el, tag, attributes) ?? Styled.anyhow;
    const styled = root || outer.inShadow ? Styled.anyhow : indexed;
    const plain = !(styled & Styled.rarely);
    if (this.#reuses && dependsOnMore(el, tag, attributes, plain ? null : style)) this.irregular++;
    if (display === "none") return this.#hiddenField(el, role, outer);
    const visit = enterElement({ el, tag, root, style, display, role, attributes, styled }, outer, this.#notes);
    const isBlock = (display !== "contents" && !display.startsWith("inline")) || CELL_ROLES.has(role);
    const marksPieces = isBlock || visit.inner.pieceBits !== outer.pieceBits || LEAF_TAGS.has(tag);
    if (marksPieces) this.text.cut(isBlock);
    else if (!EMPHASIS_TAGS.has(tag)) this.text.offerCut();

    const start = this.#mark();
    const control = this.#openControl(visit, outer);
    const keptBefore = this.kept;
    if (control) this.text.cut();
    if (tag === "iframe" || tag === "frame" || (el instanceof HTMLObjectElement && embedsPage(el))) this.#frame(visit);
    else if (el instanceof HTMLImageElement) this.#imageMap(el, visit);
    else if (!LEAF_TAGS.has(tag)) this.#content(visit);
    else if (control && role === "button")
      this.text.add(el.getAttribute("value") ?? "", control.box, visit.inner.pieceBits);
    if (control) this.#closeControl(control, this.kept - keptBefore);

    if (marksPieces || control) this.text.cut(isBlock);
    else if (!EMPHASIS_TAGS.has(tag)) this.text.offerCut();
    this.records.leave(el, role, start, visit.inner.stateBits);
    this.#leave(visit, start, outer);
  }

  /** @returns {Mark} */
  #mark() {
    return {
      text: this.text.pieces.length,
      controls: this.controls.length,
      kept: this.kept,
      loose: this.loose.length,
      orphans: this.orphans.length,
      messages: this.messages.length,
      heading: this.heading,
      cells: this.records.cells.length,
      rows: this.records.rows.length,
      blocks: this.records.blocks.length,
    };
  }

  /** @param {Visit} visit */
  #content(visit) {
    const { el, inner } = visit;
    if (!visit.plain && visit.style.contentVisibility === "hidden") return;
    const { root } = visit;
    if (root) noteShadowRoot(root);
    else suspectHost(el, visit.tag);
    const folded = !visit.plain && el instanceof HTMLDetailsElement && !el.open;

    const children = visit.plain ? childNodesOf(el) : childrenOf(el);
    const isLong = children.length >= FEWEST_ROWS && !inner.inShadow && !(inner.pieceBits & PieceBit.inControl);
    const holdsRows = this.#reuses && isLong && !contains(this.#editor, el);
    for (const child of children) {
      if (folded && tagOf(child) !== "summary") continue;
      if (child instanceof Text) this.#textNode(child, visit);
      else if (isLong && this.#query.brief && child instanceof Element && isScreensAway(child)) this.unread++;
      else if (child instanceof Element && holdsRows) this.#row(child, inner);
      else if (child instanceof Element) this.#visit(child, inner);
    }
  }

  /** @param {Element} el @param {Inherited} outer */
  #row(el, outer) {
    readOrReuse(this, el, outer, this.#delegated.has(el), () => {
      this.#visit(el, outer);
      return !/^(inline|contents|none)/.test(getComputedStyle(el).display) && !SKIPPED_TAGS.has(tagOf(el));
    });
  }

  /** @param {Text} node @param {Visit} visit */
  #textNode(node, { el, visible, inner }) {
    const { data } = node;
    if (!data.trim()) return this.text.space();
    if (!visible || inner.opacity <= FAINTEST) return;
    this.#range.selectNodeContents(node);
    const box = this.#range.getBoundingClientRect();
    if (!showsIn(box, inner.area.reach) || blendsIn(el, inner, box)) return;
    const onScreen = showsIn(box, inner.area.view);
    const at = this.text.pieces.length;
    this.text.add(data, box, inner.pieceBits | (onScreen ? 0 : PieceBit.offscreen));
    this.#query.onText?.(node, this.text.pieces.length - 1);
    if (onScreen && this.text.pieces.length > at) this.textOnScreen.push({ el, box, piece: at });
    if (this.#query.name && !this.#query.role && !(inner.pieceBits & PieceBit.inControl) && this.#isQueried(data)) {
      this.#add(el, el, box, "clickable", inner.area, inner, StateBit.incidental).name = squeeze(data);
    }
  }

  /** @param {string} name */
  #isQueried(name) {
    return squeeze(name).toLowerCase() === this.#query.name;
  }

  /** @param {HTMLImageElement} image @param {Visit} visit */
  #imageMap(image, { visible, area, inner }) {
    if (!visible || inner.opacity <= FAINTEST) return;
    const parts = areasOf(image);
    // A map that several images share is listed once.
    if (!parts.length || imageOf(parts[0]) !== image) return;
    for (const part of parts) {
      const [role, box] = [roleOf(part), boxOfArea(part, image)];
      if (role && showsIn(box, area.reach)) this.#add(part, part, box, role, area, inner, 0);
    }
  }

  /** @param {Visit} visit */
  #frame({ el, visible, area, inner }) {
    const box = el.getBoundingClientRect();
    if (!visible || inner.opacity <= FAINTEST || !showsIn(box, area.reach)) return;
    this.frames.push({ el, face: el, box, bits: inner.stateBits | (showsIn(box, area.view) ? 0 : StateBit.offscreen) });
  }

  /**
   * @param {Element} el @param {Element} face @param {DOMRect} box @param {string} role
   * @param {import("./sight.js").Area} area @param {Inherited} where @param {number} bits @returns {Control}
   */
  #add(el, face, box, role, area, where, bits) {
    const at = this.text.pieces.length;
    bits |= where.stateBits | (showsIn(box, area.view) ? 0 : StateBit.offscreen);
    const control = {
      el,
      face,
      box,
      role,
      name: "",
      alias: "",
      bits,
      at,
      textEnd: at,
      heading: this.heading,
      scope: null,
      kept: true,
      settled: undefined,
      ref: 0,
    };
    this.controls.push(control);
    this.loose.push(control);
    this.kept++;
    return control;
  }

  /** @param {Element} el @param {string} role @param {Inherited} outer */
  #hiddenField(el, role, outer) {
    if (!(FIELD_ROLES.has(role) || CHECKABLE_ROLES.has(role))) return;
    const face = standInFor(el, role);
    if (!face || (outer.opacity <= FAINTEST && !face.checkVisibility({ opacityProperty: true }))) return;
    if (role === "textbox" || !contains(parentElementOf(parentElementOf(el) ?? el), face)) this.irregular++;
    if (role === "textbox") this.#editor = face;
    const box = face.getBoundingClientRect();
    const area = showsIn(box, outer.area.reach) ? outer.area : pageSight().area;
    if (showsIn(box, area.reach)) this.#add(el, face, box, role, area, outer, 0);
  }

  /** @param {Visit} visit @param {Inherited} outer @returns {Control | void} */
  #openControl(visit, outer) {
    const { el, role, area, inner } = visit;
    const shown = visit.visible && (inner.opacity > FAINTEST || inner.revealable);
    const pane = inner.area !== area && !LEAF_TAGS.has(tagOf(el)) ? paneBits(visit) : 0;
    // A combobox may mark the text that shows its value as a textbox.
    if (role === "textbox" && outer.pieceBits & PieceBit.inControl && !isTextEntry(el)) return;
    if (isControlRole(role)) {
      const box = boxOf(el);
      const isDrawnOver =
        (CHECKABLE_ROLES.has(role) || FIELD_ROLES.has(role)) && !inner.revealable && !isPlainlyShown(el);
      if (!shown || isDrawnOver || !showsIn(box, area.reach)) return this.#hiddenField(el, role, outer);
      const grab = /grab|move/.test(inner.cursor) ? StateBit.draggable : 0;
      return this.#add(el, el, box, role, area, inner, pane | grab);
    }
    if (!shown) return;
    const { role: wanted, name } = this.#query;
    const queried = wanted
      ? wanted === role
      : name && el.hasAttributes() && this.#isQueried(authoredName(el) || el.getAttribute("alt") || "");
    if (role === "row" && isTreeRow(el) && showsIn(boxOf(el), area.reach))
      return this.#add(el, el, boxOf(el), role, area, inner, 0);
    const clickable = this.#clickableBits(visit, outer);
    if (!queried && !pane && clickable === null) return;
    const box = boxOf(el);
    if (!showsIn(box, area.reach)) return;
    if (pane) return this.#add(el, el, box, role || "pane", area, inner, pane | (clickable ?? 0));
    if (queried) return this.#add(el, el, box, role || "clickable", area, inner, StateBit.incidental);
    return this.#add(el, el, box, role === "gridcell" ? role : "clickable", area, inner, clickable ?? 0);
  }

  /** @param {Visit} visit @param {Inherited} outer @returns {number | null} null if it is no clickable */
  #clickableBits(visit, outer) {
    const { el, inner } = visit;
    if (contains(this.#editor, el)) return null;
    const listeners = isFrameworkRoot(visit.listeners) ? 0 : visit.listeners;
    if (outer.pieceBits & PieceBit.inControl && !(listeners & Hears.press && outer.cursor !== inner.cursor))
      return null;
    if (listeners & Hears.press) for (const item of delegatedItems(el)) this.#delegated.add(item);
    if (visit.isRoot) return null;
    const cursor = inner.cursor === outer.cursor ? "" : inner.cursor;
    return clickableBits(
      el,
      listeners | (this.#delegated.has(el) ? Hears.press : 0),
      cursor,
      this.#hover.triggers.has(el),
    );
  }

  /** @param {Control} control @param {number} inside how many controls it holds */
  #closeControl(control, inside) {
    control.textEnd = this.text.pieces.length;
    if (control.role === "tab" && inside) return this.#mergeTab(control);
    if (control.role === "row" && isTreeRow(control.el)) {
      const title = this.text.pieces.slice(control.at, control.textEnd).find((piece) => /[\p{L}\p{N}]/u.test(piece));
      control.name = authoredName(control.el) || (title ?? "");
    }
    if ((control.role !== "clickable" && control.role !== "gridcell") || control.bits & StateBit.incidental) return;
    const under = !inside && this.#hasCombobox && control.textEnd > control.at && comboboxUnder(control.el);
    if (under) this.irregular++;
    if (under) this.drawnValues.set(under, this.text.between(control.at, control.textEnd));
    else if (!isWrapper(control, inside, this.text)) {
      if (!inside) this.text.markFrom(control.at, PieceBit.inControl | PieceBit.inLink);
      return;
    }
    control.kept = false;
    this.kept--;
    const first =
      inside &&
      control.bits & StateBit.hoverable &&
      this.controls.slice(this.controls.lastIndexOf(control)).find((other) => other.kept);
    if (first && this.#hover.triggers.has(control.el)) first.bits |= StateBit.hoverable;
  }

  /** A tab whose link does the work is that link, with the tab's role and state. @param {Control} tab */
  #mergeTab(tab) {
    const inner = this.controls.slice(this.controls.lastIndexOf(tab) + 1);
    const link = inner.find(({ at, textEnd }) => at === tab.at && textEnd > at);
    if (!link?.kept || !/^(link|button|clickable)$/.test(link.role)) return;
    link.role = "tab";
    link.bits |= stateOf(tab.el, "tab");
    tab.kept = false;
    this.kept--;
  }

  /** @param {Visit} visit @param {Mark} start @param {Inherited} outer */
  #leave({ el, role, display, isRoot, inner }, start, outer) {
    const pieces = this.text.pieces.length - start.text;
    if (role === "heading" && pieces) return this.#headingEnded(el, start.text);
    const holdsControls = this.kept > start.kept + (isControlRole(role) ? 1 : 0);
    const opensDialog =
      inner.stateBits & StateBit.inDialog && (role.endsWith("dialog") || !(outer.stateBits & StateBit.inDialog));
    let kind = ScopeKind.none;
    if (holdsControls) kind = isRoot ? ScopeKind.page : scopeKindOf(el, role, display);
    if (opensDialog && (pieces || holdsControls)) {
      kind = ScopeKind.dialog;
      const modal = matches(el, ":modal, [aria-modal=true]");
      this.dialogs.push({ el, name: scopeLabel(el, kind, this.text, start.text), modal });
    }
    if (kind !== ScopeKind.none) this.#closeScope(el, role, kind, start);
    // A heading titles what follows it in its container; a short header only wraps it.
    if (pieces > 3 || (kind !== ScopeKind.none && kind !== ScopeKind.box)) this.heading = start.heading;
    if (pieces && pieces <= MAX_MESSAGE_PIECES && (role === "status" || el.hasAttributes())) {
      const message = messageKind(el, role);
      if (message && !(this.messages.length > start.messages && message !== "error")) {
        this.messages.length = start.messages;
        this.messages.push({ kind: message, text: this.text.between(start.text, start.text + pieces) });
      }
    }
  }

  /** The heading that one of this level would stand under. @param {number} level */
  headingOver(level) {
    let above = this.heading;
    while (above && (this.headings.get(above)?.level ?? 0) >= level) above = this.headings.get(above)?.above ?? 0;
    return above;
  }

  /** @param {Element} el @param {number} piece */
  #headingEnded(el, piece) {
    const level = Number(el.getAttribute("aria-level") ?? tagOf(el)[1]) || 2;
    const above = this.headingOver(level);
    this.heading = piece + 1;
    this.headings.set(this.heading, { level, above });
  }

  /** @param {Element} el @param {string} role @param {number} kind @param {Mark} start */
  #closeScope(el, role, kind, start) {
    const label = scopeLabel(el, kind, this.text, start.text);
    const [textFrom, textTo] = [start.text, this.text.pieces.length];
    const only = this.orphans.length === start.orphans + 1 && this.loose.length === start.loose && this.orphans.at(-1);
    if (kind === ScopeKind.box && !label && only && only.textFrom === textFrom && only.textTo === textTo) return;
    /** @type {Scope} */
    const scope = {
      kind,
      inTable: role === "row",
      label,
      parent: null,
      textFrom,
      textTo,
      first: start.controls,
      end: this.controls.length,
      id: 0,
    };
    for (const control of this.loose.splice(start.loose)) control.scope = scope;
    for (const child of this.orphans.splice(start.orphans)) child.parent = scope;
    this.orphans.push(scope);
    this.scopes.push(scope);
  }
}
