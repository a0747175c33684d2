// The flat tree: the page as it is drawn, through shadow roots and slots.
import { shadowOf } from "./bridge.js";
import { childNodesOf, contains, parentNodeOf } from "./dom.js";

/** @param {Element} el @returns {Node[]} */
export function childrenOf(el) {
  if (el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length) return assigned;
  }
  return childNodesOf(shadowOf(el) ?? el);
}

/** @param {Node} node @returns {Element | null} */
export function parentOf(node) {
  const parent = parentNodeOf(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const root = shadowOf(parent);
  if (!root) return parent;
  // assignedSlot is null for a closed root.
  return (
    [...root.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(/** @type {Element} */ (node))) ??
    parent
  );
}

/** @param {Element} el @returns {Element[]} el, then its ancestors */
export function lineage(el) {
  const line = [];
  for (let at = /** @type {Element | null} */ (el); at; at = parentOf(at)) line.push(at);
  return line;
}

/** @param {Element} outer @param {Element | null} inner */
export function encloses(outer, inner) {
  return !!inner && (contains(outer, inner) || lineage(inner).includes(outer));
}

/** @param {number} x @param {number} y @returns {Element | null} */
export function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  while (hit) {
    const inner = shadowOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    if (inner.getRootNode() !== shadowOf(hit)) return inner;
    hit = inner;
  }
  // Slotted text counts as its host's, though it is drawn inside the shadow tree.
  const root = hit && shadowOf(hit);
  return root?.elementsFromPoint(x, y).find((el) => el.getRootNode() === root) ?? hit;
}

/** The elements that can hold a document of their own. */
export const FRAME_OWNERS = "iframe, frame, object, embed";

/** @returns {Element | null} */
export function focusedElement() {
  let focused = document.activeElement;
  while (focused && shadowOf(focused)?.activeElement) focused = shadowOf(focused)?.activeElement ?? null;
  return focused;
}

/** @param {Element} el @param {string} attribute @returns {Element[]} those whose ids the attribute lists */
export function referredTo(el, attribute) {
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  const ids = el.getAttribute(attribute)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById?.(id) ?? []);
}

const UNEVEN = /^ | $| {2}|[^ -~]/;

/** @param {string | null | undefined} text */
export function squeeze(text) {
  if (text && !UNEVEN.test(text)) return text;
  return text ? text.replace(/[\s\ue000-\uf8ff]+/g, " ").trim() : "";
}

/** @param {Element} el */
export function drawnText(el) {
  // biome-ignore lint/performance/useDomNodeTextContent: textContent would include hidden text.
  return el instanceof HTMLElement ? el.innerText : "";
}
