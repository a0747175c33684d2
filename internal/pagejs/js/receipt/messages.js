// Collects what the page says after an op, also what it takes away again. It reports; act/receipt judges.
import { shownText } from "../input/nearby.js";
import { shadowOf } from "../observe/bridge.js";
import { catchUp, noteShadowRoot, whenChanged } from "../observe/changes.js";
import { closest, contains, matches, parentElementOf, sourceText } from "../observe/dom.js";
import { accessibleName } from "../observe/name.js";
import { controlAt } from "../observe/refs.js";
import { focusedElement, lineage, referredTo, squeeze } from "../observe/tree.js";
import * as looks from "./looks.js";

/**
 * Mirrored by Said in receipt.go, which explains each field.
 * @typedef {object} Said
 * @property {string} text
 * @property {string} live
 * @property {string} style
 * @property {string} field
 * @property {boolean} invalid
 * @property {boolean} red
 * @property {boolean} floats
 * @property {boolean} inRow
 * @property {boolean} inQuestion
 * @property {boolean} embedded
 * @property {boolean} heading
 * @property {boolean} gone
 */

const MAX_ROOTS = 100;
const MAX_MESSAGES = 80;
const MAX_TEXT = 4000;
const SMALL_PAGE = 60;
// How long after an op the page is still listened to, and how often it is looked at meanwhile.
const LISTENING_TIME = 15_000;
const GLANCE_GAP = 60;
const SHOWS_OR_HIDES = /^(class|style|hidden|open|aria-hidden|aria-invalid|role|data-state)$/;
const NO_MESSAGE = `${looks.BUTTONS}, a[href], option, [role=option], [role=tab], [role=menuitem], script, style`;

/** The elements that changed since the last glance, and whether each is new. @type {Map<Element, boolean>} */
const touched = new Map();
/** What has changed since the last op began. @type {Set<Element>} */
const changed = new Set();
/** @type {{el: Element, said: Said}[]} */
let heard = [];
/** The fields that the browser's validation has objected to. @type {Set<Element>} */
const objected = new Set();
/** @type {Element | null} */
let startedAt = null;
/** What held it then; the page may have drawn it anew since. @type {Element[]} */
let startedWithin = [];
let listenUntil = 0;
let glanceTimer = 0;

/** @param {Node | null} node @param {boolean} isNew */
function touch(node, isNew) {
  const el = node instanceof Element ? node : node && parentElementOf(node);
  if (!el || (touched.size >= MAX_ROOTS && !matches(el, looks.CANDIDATES))) return;
  touched.set(el, isNew || !!touched.get(el));
  if (changed.size < 10 * MAX_ROOTS) changed.add(el);
}

whenChanged((records) => {
  if (performance.now() > listenUntil) return;
  for (const { type, target, attributeName, addedNodes } of records) {
    if (type === "characterData" || SHOWS_OR_HIDES.test(attributeName ?? "")) touch(target, false);
    for (const node of addedNodes) touch(node, true);
  }
  if (touched.size) glanceTimer ||= setTimeout(glance, GLANCE_GAP);
});

/** @param {Event} event */
function noteObjection(event) {
  const field = event.composedPath()[0];
  if (field instanceof Element) objected.add(field);
}

/** @param {Element | null} target what the op is aimed at */
export function startListening(target) {
  noteShadowRoot(document);
  catchUp();
  touched.clear();
  changed.clear();
  objected.clear();
  heard = [];
  startedAt = target;
  startedWithin = target ? lineage(target) : [];
  listenUntil = performance.now() + LISTENING_TIME;
  // The event neither bubbles nor leaves a shadow tree.
  for (const root of [document, target?.getRootNode()]) root?.addEventListener("invalid", noteObjection, true);
}

/** What has been added or restyled since the last op began. */
export function changedElements() {
  catchUp();
  return [...changed].filter((el) => el.isConnected);
}

/** @param {Element} field */
function nameOf(field) {
  return controlAt(field)?.name || accessibleName(field, "textbox") || field.getAttribute("name") || "field";
}

/** @param {Element} el */
function textOf(el) {
  return squeeze(shownText(el, { left: 300 }, `${looks.BUTTONS}, script, style, select, svg`)).slice(0, MAX_TEXT);
}

/** Whether it is part of a dialog that asks something, and that the op was not aimed at. @param {Element} el */
function isInNewQuestion(el) {
  const question = looks.questionAround(el);
  return !!question && !startedWithin.includes(question);
}

/** @param {Element} el @param {Partial<Said>} [known] */
function note(el, known = {}) {
  const text = known.text ?? textOf(el);
  if (!/\p{L}/u.test(text) || heard.length >= MAX_MESSAGES) return;
  const around = lineage(el)
    .slice(0, 5)
    .filter((at) => at === el || (looks.isShort(at) && !at.querySelector(looks.FIELDS) && !looks.offersChoice(at)));
  const inner = [...el.querySelectorAll("*")].filter((part) => !closest(part, NO_MESSAGE) && looks.isShown(part));
  const floats = looks.floats(el);
  const field = floats ? undefined : looks.fieldBeside(el);
  /** @type {Said} */
  const said = {
    text,
    live: looks.livenessOf(el) || (around.some(looks.isNamedAsMessage) ? "status" : ""),
    style: [...around, ...inner].map(looks.styleOf).find(Boolean) ?? "",
    field: field ? nameOf(field) : "",
    invalid: false,
    red: [el, ...inner.filter((part) => squeeze(sourceText(part)).length > text.length / 2)].some(looks.isRed),
    floats,
    inRow: looks.isInRow(el),
    inQuestion: isInNewQuestion(el),
    embedded: false,
    heading: false,
    gone: false,
    ...known,
  };
  // A message may get its class or its colour a moment after its text.
  heard = heard.filter((earlier) => earlier.el !== el || earlier.said.text !== text);
  heard.push({ el, said });
}

/** @param {Element} el */
function couldBeMessage(el) {
  return looks.isShort(el) && !closest(el, NO_MESSAGE) && !el.querySelector(looks.FIELDS) && looks.isShown(el);
}

/** @param {Element} el */
function saysItIsMessage(el) {
  return (
    !!looks.styleOf(el) || !!looks.livenessOf(el) || looks.isNamedAsMessage(el) || matches(el, "[role=alertdialog]")
  );
}

/** The innermost elements that are marked as messages. @param {Element} root */
function markedMessagesIn(root) {
  const inside = [root, shadowOf(root)].flatMap((tree) => [...(tree?.querySelectorAll(looks.CANDIDATES) ?? [])]);
  const above = lineage(root).slice(0, 4);
  const marked = [...inside, ...above.filter((at) => matches(at, looks.CANDIDATES))]
    .filter((el) => looks.isShown(el) && saysItIsMessage(el))
    .slice(0, MAX_MESSAGES)
    // A red panel of grave actions is no message. A toast may offer to retry or dismiss.
    .filter((el) => !looks.offersChoice(el) || !!looks.livenessOf(el) || looks.isNamedAsMessage(el) || looks.floats(el))
    .filter((el) => couldBeMessage(el) && /\p{L}/u.test(textOf(el)));
  return marked.filter((el) => !marked.some((other) => other !== el && contains(el, other)));
}

/** The elements that hold text of their own. @param {Element} root @param {number} limit */
function textHoldersIn(root, limit) {
  /** @type {Set<Element>} */
  const holders = new Set();
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node && holders.size < limit; node = texts.nextNode()) {
    const holder = /\p{L}{2}/u.test(sourceText(node)) && parentElementOf(node);
    if (holder) holders.add(holder);
  }
  return [...holders];
}

/** @param {Element} field */
function noteInvalid(field) {
  const notes = [...referredTo(field, "aria-errormessage"), ...referredTo(field, "aria-describedby")];
  const shown = notes.filter(looks.isShown);
  const best = shown.find((el) => looks.styleOf(el) === "error" || looks.isRed(el)) ?? shown.at(-1);
  note(field, { text: (best && textOf(best)) || "invalid", field: nameOf(field), invalid: true, style: "error" });
}

/** @param {Element} root @param {boolean} isNew @param {number} plainLimit how many pieces of plain text to weigh */
function look(root, isNew, plainLimit) {
  const embedded = isNew && !looks.isShort(root);
  const marked = markedMessagesIn(root);
  for (const el of marked) note(el, { embedded });
  const invalid = "[aria-invalid=true], input.is-invalid, select.is-invalid, textarea.is-invalid";
  for (const field of [root, ...root.querySelectorAll(invalid)].slice(0, 20)) {
    if (matches(field, invalid) && looks.isShown(field)) noteInvalid(field);
  }
  for (const el of textHoldersIn(root, plainLimit)) {
    const isPlain = !marked.some((message) => contains(message, el)) && couldBeMessage(el);
    if (isPlain && (looks.isRed(el) || (!embedded && looks.floats(el)))) note(el, { embedded });
  }
}

/** Looks at what has changed since the last glance. */
export function glance() {
  catchUp();
  clearTimeout(glanceTimer);
  glanceTimer = 0;
  const roots = [...touched].filter(([el]) => el.isConnected);
  touched.clear();
  for (const [root, isNew] of roots) {
    const isCovered = roots.some(([other, otherIsNew]) => other !== root && otherIsNew && contains(other, root));
    if (!isCovered) look(root, isNew, looks.isShort(root) || (isNew && root.querySelector("form")) ? 100 : 0);
  }
}

/** A script may check a form without telling anyone. A field that was really refused is marked, or has the focus. */
function noteObjections() {
  for (const field of objected) {
    const text = /** @type {HTMLInputElement} */ (field).validationMessage;
    const wasRefused = matches(field, ":user-invalid") || field === focusedElement() || !looks.isShown(field);
    const { form } = /** @type {HTMLInputElement} */ (field);
    const wasSent = !!form && /** @type {HTMLInputElement | null} */ (startedAt)?.form === form;
    if (text && wasRefused && (wasSent || field === focusedElement())) {
      note(field, { text, field: nameOf(field), invalid: true, style: "error", inQuestion: false, inRow: false });
    }
  }
}

/** @returns {Said[]} what the page has said since the last op began */
export function messagesHeard() {
  glance();
  noteObjections();
  const stands = (/** @type {Element} */ el, /** @type {Said} */ { text, invalid }) =>
    el.isConnected && (invalid ? matches(el, "[aria-invalid=true], .is-invalid, :invalid") : textOf(el) === text);
  return heard.map(({ el, said }) => ({
    ...said,
    gone: !stands(el, said) || (!said.invalid && !looks.isShown(el)),
    // A dialog that was fading in had no backdrop yet.
    inQuestion: said.inQuestion || (!said.invalid && el.isConnected && isInNewQuestion(el)),
  }));
}

/** The elements of the messages that the page still shows. */
export function standingMessages() {
  glance();
  return heard.filter(({ el }) => el.isConnected && looks.isShown(el) && textOf(el));
}

/** @returns {Said[]} all that a page says, when the whole of it is the answer */
export function messagesOnPage() {
  heard = [];
  const { body } = document;
  if (!body) return [];
  look(body, false, 400);
  const everything = textHoldersIn(body, SMALL_PAGE + 1);
  const isSmall = everything.length <= SMALL_PAGE;
  const plain = isSmall ? everything : [...document.forms].flatMap((form) => textHoldersIn(form, 40));
  for (const el of plain) {
    const isKnown = heard.some((message) => contains(message.el, el));
    if (!isKnown && couldBeMessage(el)) note(el, { heading: isSmall && matches(el, "h1, h2"), embedded: true });
  }
  return heard.map(({ said }) => said);
}
