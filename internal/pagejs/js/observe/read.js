// Reads a frame into the columns that wire.go decodes.
import { refreshListeners } from "./bridge.js";
import { markWalked } from "./changes.js";
import { StateBit, stateOf } from "./controls.js";
import { dropBuriedText, markCovered } from "./cover.js";
import { contains, matches, tagOf } from "./dom.js";
import { describeField, fieldValue, isField } from "./field.js";
import { codeName, guessName, pictureName } from "./guess.js";
import { countSuspects, forgetSuspects } from "./hollow.js";
import { accessibleName, forgetLabels, labelsOf } from "./name.js";
import { pack } from "./pack.js";
import { encodeCollections } from "./records.js";
import { assignRefs } from "./refs.js";
import { beginReuse } from "./reuse.js";
import { readSheets } from "./sheets.js";
import { findStale, markFresh } from "./stale.js";
import { focusedElement, referredTo, squeeze } from "./tree.js";
import { Walk } from "./walk.js";

/** @typedef {import("./controls.js").Control} Control */

const DOCUMENT_ID = Math.random().toString(36).slice(2);
/** Mirrored by inTableBit in wire.go. */
const IN_TABLE = 8;
const FIELDS = "input, select, textarea";
const HUGE_PAGE = 30_000;
const MAX_ELEMENTS = 1_000_000;

/** @type {WeakMap<Element, number>} */
const frameIds = new WeakMap();
/** @type {Map<number, Element>} */
let framesById = new Map();
let lastFrameId = 0;
let nextRef = 1;
let lastShape = "";

/** @param {number} id */
export function frameElement(id) {
  return framesById.get(id);
}

/** @param {Control[]} controls @param {import("./text.js").PageText} text */
function nameControls(controls, text) {
  /** @type {Control | undefined} */
  let lastField;
  for (const control of controls) {
    const { el, role } = control;
    if (role === "clickable" && tagOf(el) === "a") control.role = "link";
    if (control.settled && !isLabelled(el)) continue;
    if (control.settled) Object.assign(control, { name: "", settled: undefined });
    const field = isField(el, role);
    const shown = field ? "" : text.between(control.at, control.textEnd);
    if (!control.name && !(role === "clickable" && shown && !matches(el, "[aria-label], [aria-labelledby]"))) {
      control.name = accessibleName(el, role);
    }
    // A list that is named after its chosen option would be another control after each choice.
    const ownValue =
      role === "combobox" &&
      referredTo(el, "aria-labelledby").some((label) => contains(el, label)) &&
      control.name === fieldValue(el, role)
        ? control.name
        : "";
    if (!control.name || ownValue) {
      control.name = guessName(control, lastField, text) || ownValue;
      control.bits |= StateBit.nameGuessed;
      if (control.name !== shown) control.former = guessName(control, lastField, text, 1);
    }
    const byPicture = !field && !shown && control.bits & StateBit.nameGuessed;
    const tip = squeeze(el.getAttribute("placeholder") ?? el.getAttribute("title"));
    const picture = field || /[\p{L}\p{N}]/u.test(control.name) ? "" : pictureName(el);
    control.alias =
      [ownValue, picture, shown.length < 100 ? shown : "", tip, byPicture ? codeName(el) : ""].find(
        (alias) => alias && alias !== control.name,
      ) ?? "";
    if (field) lastField = control;
    else if (
      !(control.bits & StateBit.nameGuessed) &&
      !isLabelled(el) &&
      !(el.firstElementChild && el.querySelector(FIELDS))
    )
      control.settled = { state: stateOf(el, control.role), href: destinationOf(el) };
  }
}

/** @param {Element} el */
function isLabelled(el) {
  return "labels" in el && labelsOf(el).length > 0;
}

/** The address of a link; "" for one that only runs a script. @param {Element} el */
function destinationOf(el) {
  if (!(el instanceof HTMLAnchorElement) || /^(#!?\/?$|javascript:|$)/i.test(el.getAttribute("href") ?? "")) return "";
  return el.href.slice(0, 2000);
}

/** @param {Walk} walk */
function encodeControls({ controls, drawnValues }) {
  const focused = focusedElement();
  /** @type {Map<HTMLFormElement | null | undefined, number>} */
  const forms = new Map([
    [null, 0],
    [undefined, 0],
  ]);
  /** @type {string[]} */
  const roles = [];
  const numbers = [];
  const names = new Map();
  const extras = [];
  for (const [index, control] of controls.entries()) {
    const { el, role, alias } = control;
    const { form } = /** @type {HTMLInputElement} */ (el);
    if (!forms.has(form)) forms.set(form, forms.size);
    if (!names.has(control.name)) names.set(control.name, names.size);
    if (!roles.includes(role)) roles.push(role);
    const bits = control.bits | (control.settled?.state ?? stateOf(el, role)) | (el === focused ? StateBit.focused : 0);
    numbers.push(
      control.ref,
      roles.indexOf(role),
      bits,
      control.at,
      control.scope?.id ?? 0,
      control.heading,
      forms.get(form),
      names.get(control.name),
    );
    const href = control.settled?.href ?? destinationOf(el);
    const former = control.former === control.name ? undefined : control.former;
    if (!control.settled && isField(el, role))
      extras.push({
        index,
        alias,
        former,
        value: fieldValue(role === "textbox" ? control.face : el, role) || drawnValues.get(el),
        field: describeField(el),
      });
    else if (alias || href || former) extras.push({ index, alias: alias || undefined, former, href });
  }
  return { roles, names: [...names.keys()], controls: pack(numbers, 8), extras };
}

/** @param {Control[]} controls @returns {number[]} for each, its index once the wrappers are dropped */
function countKept(controls) {
  const keptBefore = [0];
  for (const control of controls) keptBefore.push(keptBefore[keptBefore.length - 1] + Number(control.kept));
  return keptBefore;
}

/** @param {Walk} walk @param {number[]} keptBefore */
function encodeScopes({ scopes }, keptBefore) {
  // Parents close last, so counting down makes the page scope 0.
  scopes.reverse().forEach((scope, id) => {
    scope.id = id;
  });
  const numbers = [];
  /** @type {Record<number, string>} */
  const scopeLabels = {};
  for (const { id, kind, inTable, label, parent, textFrom, textTo, first, end } of scopes) {
    numbers.push(
      kind | (inTable ? IN_TABLE : 0),
      parent?.id ?? 0,
      textFrom,
      textTo,
      keptBefore[first],
      keptBefore[end],
    );
    if (label) scopeLabels[id] = label;
  }
  return { scopes: pack(numbers, 6), scopeLabels };
}

/** @param {Walk} walk */
function encodeFrames({ frames }) {
  framesById = new Map();
  return frames.map(({ el, bits }) => {
    const id = frameIds.get(el) ?? ++lastFrameId;
    frameIds.set(el, id);
    framesById.set(id, el);
    return { id, bits, label: accessibleName(el, "") };
  });
}

/** @param {import("./walk.js").Query} query @param {number} elements */
function walkPage(query, elements) {
  const sheets = readSheets(elements);
  const animated = sheets ? animatedElements() : [];
  sheets?.beginWalk(animated);
  query.brief &&= elements > HUGE_PAGE;
  // A query adds or leaves out controls, so such a walk neither takes rows over nor hands them on.
  if (query.role || query.name || query.brief) return new Walk(query, sheets, false);
  beginReuse(findStale(sheets, animated) && (query.shape ?? "") === lastShape);
  lastShape = query.shape ?? "";
  const walk = new Walk(query, sheets, !!sheets);
  markFresh(walk.reused + walk.remembered ? sheets : null, animated);
  return walk;
}

function animatedElements() {
  return document.getAnimations().flatMap(({ effect }) => (effect instanceof KeyframeEffect && effect.target) || []);
}

/**
 * @param {import("./walk.js").Query} query
 * @param {string} top the top document that the caller knows, or "" when this is a frame below it
 * @param {number} next the next free ref under that document
 */
export function read(query, top, next) {
  const elements = document.getElementsByTagName("*").length;
  if (elements > MAX_ELEMENTS) return { tooLarge: true };
  refreshListeners();
  forgetLabels();
  forgetSuspects();
  markWalked();
  const walk = walkPage(query, elements);
  const keptBefore = countKept(walk.controls);
  const scopes = encodeScopes(walk, keptBefore);
  const collections = encodeCollections(walk, keptBefore);
  walk.controls = walk.controls.filter((control) => control.kept);
  markCovered(walk);
  dropBuriedText(walk);
  nameControls(walk.controls, walk.text);
  nextRef = assignRefs(walk.controls, walk.text, top && top !== DOCUMENT_ID ? nextRef : Math.max(next, nextRef));
  const scroller = document.scrollingElement ?? document.documentElement;
  return {
    document: DOCUMENT_ID,
    url: location.href,
    title: squeeze(document.title).slice(0, 500),
    loading:
      document.readyState === "loading" || !!document.querySelector("body[aria-busy=true], main[aria-busy=true]"),
    scrollY: Math.round(scrollY),
    scrollMax: scroller ? Math.max(0, scroller.scrollHeight - innerHeight) : 0,
    nextRef,
    suspects: countSuspects(),
    text: walk.text.pieces.join("\n"),
    unread: walk.unread,
    textBits: pack(walk.text.bits),
    headings: Object.fromEntries([...walk.headings].map(([heading, { above }]) => [heading, above])),
    dialogs: walk.dialogs.map(({ name, modal }) => ({ name, modal })),
    messages: walk.messages.slice(0, 20),
    frames: encodeFrames(walk),
    collections,
    ...scopes,
    ...encodeControls(walk),
  };
}
