// Hides secrets while a picture is taken. Go says which texts hold one, so no secret is ever sent
// to a page. An animation changes no DOM, and no content security policy forbids it.
import { matches, sourceText } from "../observe/dom.js";
import { controlOf } from "../observe/refs.js";
import { childrenOf, encloses, FRAME_OWNERS, focusedElement } from "../observe/tree.js";

/** @typedef {Record<string, string>} MaskStyle */
/** @type {MaskStyle} */
const GREY_BLOCK = {
  filter: "contrast(0)",
  backgroundColor: "rgb(0, 0, 0)",
  backgroundClip: "border-box",
  clipPath: "inset(0px)",
};
const UNPAINTED = { visibility: "hidden" };
const SEE_THROUGH = { opacity: "0" };
// A mask that nobody lifts must not stay on a person's screen.
const MASK_LIFETIME = 60_000;

/** @type {Element[]} */
let textHolders = [];
/** @type {Element[]} */
let embeddedFrames = [];
/** @type {Map<Element, Animation>} */
const masks = new Map();
/** @type {Map<Element, Animation>} */
const keptVisible = new Map();
/** @type {Element | null} */
let focusBeforeMask = null;
/** @type {string | null} */
let titleBeforeMask = null;

/** What an element draws that is not in a text node. @param {Element} el @param {boolean} printed */
function textsDrawnBy(el, printed) {
  const texts = [el.getAttribute("placeholder"), el.getAttribute("alt"), printed ? el.getAttribute("href") : ""];
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) texts.push(el.value);
  if (el instanceof HTMLSelectElement) texts.push(...[...el.options].map((option) => option.label));
  for (const pseudo of ["::before", "::after"]) {
    const { content } = getComputedStyle(el, pseudo);
    if (content.includes('"')) texts.push(content);
  }
  return texts.filter((text) => !!text);
}

/**
 * Lists the text that the frame could draw: its text nodes in order, then the rest.
 * @param {boolean} printed print styles may show what the screen does not
 */
export function drawableTexts(printed) {
  /** @type {[Element, string | null][][]} */
  const [running, apart] = [[], []];
  embeddedFrames = [];
  const visit = (/** @type {Element} */ el) => {
    if (matches(el, "head, script, style, noscript") || (!printed && getComputedStyle(el).display === "none")) return;
    for (const text of textsDrawnBy(el, printed)) apart.push([el, text]);
    if (matches(el, FRAME_OWNERS)) embeddedFrames.push(el);
    if (matches(el, "select, textarea, iframe")) return;
    for (const child of childrenOf(el)) {
      if (child instanceof Element) visit(child);
      else if (child instanceof Text && child.data.trim()) running.push([el, child.data]);
    }
  };
  if (document.documentElement) visit(document.documentElement);
  const all = [...running, ...apart];
  textHolders = all.map(([el]) => el);
  return { texts: all.map(([, text]) => text), frames: embeddedFrames.length, title: document.title };
}

/** @param {number} index */
export function embeddedFrame(index) {
  return embeddedFrames[index];
}

/** An !important rule outranks an animation. @param {Element} el @param {MaskStyle} style */
function tryStyle(el, style) {
  const animation = el.animate([style, style], MASK_LIFETIME);
  const computed = /** @type {MaskStyle} */ (/** @type {unknown} */ (getComputedStyle(el)));
  if (Object.entries(style).every(([name, value]) => computed[name] === value)) return animation;
  animation.cancel();
  return null;
}

/** @param {Element} el @param {boolean} printed @returns {MaskStyle[]} best first */
function maskStylesFor(el, printed) {
  // A PDF holds the text of whatever is painted, legible or not.
  if (printed || !(el instanceof HTMLElement) || getComputedStyle(el).display === "contents") return [UNPAINTED];
  const isLeaf = matches(el, "select") || !childrenOf(el).some((child) => child instanceof Element);
  if (isLeaf && el !== document.body) return [GREY_BLOCK, SEE_THROUGH];
  // What is hidden loses the focus.
  return el === focusedElement() && el !== document.body ? [SEE_THROUGH] : [UNPAINTED, SEE_THROUGH];
}

/** @param {Element} el @param {boolean} printed @returns {boolean} whether it is hidden now */
function maskElement(el, printed) {
  keptVisible.get(el)?.cancel();
  const innocent = childrenOf(el).filter(
    (child) => child instanceof Element && !masks.has(child) && getComputedStyle(child).visibility === "visible",
  );
  for (const style of maskStylesFor(el, printed)) {
    const animation = tryStyle(el, style);
    if (!animation) continue;
    masks.set(el, animation);
    if (encloses(el, focusedElement())) focusBeforeMask = focusedElement();
    if (style !== UNPAINTED || matches(el, "select")) return true;
    for (const child of /** @type {Element[]} */ (innocent)) {
      keptVisible.set(child, child.animate({ visibility: ["visible", "visible"] }, MASK_LIFETIME));
    }
    return true;
  }
  return false;
}

/**
 * Mirrored by Mask in tools.go.
 * @param {{texts?: number[], refs?: number[], frames?: number[], title?: string, printed: boolean}} order
 * @returns {{added: number, failed: number}}
 */
export function drawMask({ texts = [], refs = [], frames = [], title, printed }) {
  const fields = refs.flatMap((ref) => controlOf(ref)?.el ?? []);
  const wanted = new Set([
    ...texts.map((index) => textHolders[index]),
    ...frames.map(embeddedFrame),
    ...fields.filter((el) => ("value" in el ? el.value : sourceText(el))),
  ]);
  if (title) {
    titleBeforeMask ??= document.title;
    document.title = title;
  }
  const fresh = [...wanted].filter((el) => el.isConnected && !masks.has(el));
  return { added: fresh.length, failed: fresh.filter((el) => !maskElement(el, printed)).length };
}

export function liftMask() {
  for (const animation of [...masks.values(), ...keptVisible.values()]) animation.cancel();
  masks.clear();
  keptVisible.clear();
  if (titleBeforeMask !== null) document.title = titleBeforeMask;
  if (focusBeforeMask instanceof HTMLElement && focusedElement() === document.body)
    focusBeforeMask.focus({ preventScroll: true });
  focusBeforeMask = titleBeforeMask = null;
  textHolders = embeddedFrames = [];
}
