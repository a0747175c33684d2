// Tells a run of cards from other siblings that merely look alike.
import { parentElementOf, tagOf } from "./dom.js";
import { CHECKABLE_ROLES, FIELD_ROLES } from "./role.js";
import { PieceBit } from "./text.js";

/** @typedef {import("./records.js").Span & {role: string, cards?: Block[], children: Block[]}} Block */
/** @typedef {Pick<import("./walk.js").Walk, "text" | "controls">} Content */

const MAX_CARD_PIECES = 60;

/** Later classes tell a state, such as "selected". @param {Element | null} el */
function looks(el) {
  return `${tagOf(el)}.${el?.classList[0] ?? ""}`;
}

/** What the cards of one list have in common, on any visit. @param {Element} el */
export function shapeOf(el) {
  return `${looks(parentElementOf(el))} ${looks(el)}`;
}

/** @param {Block} block @param {Content} content */
function saysSomething({ textFrom, textTo }, { text }) {
  for (let i = textFrom; i < textTo; i++) {
    const bits = text.bits[i];
    if (!(bits & (PieceBit.inControl | PieceBit.inLabel)) || bits & (PieceBit.inLink | PieceBit.heading)) return true;
  }
  return false;
}

/** Whether two of the blocks offer the same action. @param {Block[]} blocks @param {Content} content */
function repeatControl(blocks, { text, controls }) {
  /** @type {Map<string, Block>} */
  const owners = new Map();
  for (const block of blocks) {
    for (const { el, role, at, textEnd, kept } of controls.slice(block.first, block.end)) {
      const isLabelled = (FIELD_ROLES.has(role) || CHECKABLE_ROLES.has(role)) && isLabel(text, at);
      if (!kept || FIELD_ROLES.has(role) || isLabelled) continue;
      const action = `${role} ${text.between(at, textEnd) || el.getAttribute("title") || ""}`;
      if ((owners.get(action) ?? block) !== block) return true;
      owners.set(action, block);
    }
  }
  return false;
}

/** @param {import("./text.js").PageText} text @param {number} at */
function isLabel(text, at) {
  return !!((text.bits[at] | text.bits[at - 1]) & PieceBit.inLabel);
}

/** Without a repeated action, cards show by a class and a like build. @param {Block[]} blocks @param {Content} content */
function areBuiltAlike(blocks, { controls }) {
  const [{ el }] = blocks;
  const hasField = (/** @type {Block} */ block) =>
    controls.slice(block.first, block.end).some(({ role }) => FIELD_ROLES.has(role));
  const isAlike = (/** @type {Block} */ block) =>
    block.textTo - block.textFrom > 1 && looks(block.el.firstElementChild) === looks(el.firstElementChild);
  return !!el.classList[0] && !!el.firstElementChild && blocks.every((block) => isAlike(block) && !hasField(block));
}

/**
 * The runs of cards among an element's children.
 * @param {Block[]} children @param {Content} content @param {string} shape that counts even for a lone card
 * @returns {{cards: Block[], repeats: boolean}[]}
 */
export function cardsAmong(children, content, shape) {
  const runs = [];
  for (const blocks of Map.groupBy(children, (block) => looks(block.el)).values()) {
    const isKnown = !!shape && shapeOf(blocks[0].el) === shape;
    if (blocks.length < 2 && !isKnown) continue;
    const isSmall = (/** @type {Block} */ block) => block.textTo - block.textFrom <= MAX_CARD_PIECES || block.cards;
    const cards = blocks.filter((block) => saysSomething(block, content));
    if (!blocks.every(isSmall) || !cards.length) continue;
    const repeats = cards.length > 1 && repeatControl(cards, content);
    if (repeats || isKnown || (cards.length > 1 && areBuiltAlike(cards, content))) runs.push({ cards, repeats });
  }
  return runs;
}
