// The isolated world's end of the bus: what the hook has reported.
import { openRootOf, parentNodeOf } from "./dom.js";
import { EVENT_KINDS, HELLO, Hears, POINT } from "./signals.js";

export const bridge = document.createElementNS("http://www.w3.org/1999/xhtml", "div");
/** False in a document that was loaded before jev came. */
export let hooked = false;

/** @type {WeakMap<EventTarget, number>} */
const listenerKinds = new WeakMap();
/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** @type {EventTarget | null} */
let pointedAt = null;

/** @param {Event} event */
function notePointedAt(event) {
  pointedAt = event.composedPath()[0];
}

/** @param {string} type @param {(event: MouseEvent) => void} handle */
export function whenTold(type, handle) {
  bridge.addEventListener(type, (event) => handle(/** @type {MouseEvent} */ (event)));
}

/** @param {string} type @param {(facts: any) => void} handle */
export function whenToldFacts(type, handle) {
  bridge.addEventListener(type, (event) => handle(JSON.parse(/** @type {CustomEvent} */ (event).detail)));
}

/** @param {string} type */
export function ask(type) {
  bridge.dispatchEvent(new Event(type));
}

/** @param {ShadowRoot} root */
export function adoptClosedRoot(root) {
  closedRoots.set(root.host, root);
  root.addEventListener(POINT, notePointedAt, true);
}

export function connectToHook() {
  whenTold("connected", () => {
    hooked = true;
  });
  whenTold("listens", (event) => {
    const target = event.relatedTarget ?? pointedAt;
    if (target) listenerKinds.set(target, (listenerKinds.get(target) ?? 0) | event.detail);
  });
  whenTold("courier", (event) => {
    pointedAt = event.relatedTarget;
  });
  whenTold("root", () => {
    const root = pointedAt instanceof Node && parentNodeOf(pointedAt);
    if (root instanceof ShadowRoot) adoptClosedRoot(root);
  });
  dispatchEvent(new MouseEvent(HELLO, { relatedTarget: bridge }));
}

export function refreshListeners() {
  // Added each time, since document.open() removes every listener.
  addEventListener(POINT, notePointedAt, true);
  ask("report");
  pointedAt = null;
}

/** @param {Element} el @returns {ShadowRoot | null} */
export function shadowOf(el) {
  return openRootOf(el) ?? closedRoots.get(el) ?? null;
}

/** @param {EventTarget} target @param {string[]} [attributes] @returns {number} bits of Hears */
export function hears(target, attributes = target instanceof Element ? target.getAttributeNames() : []) {
  let kinds = listenerKinds.get(target) ?? 0;
  for (const name of attributes) {
    if (name.startsWith("on")) kinds |= EVENT_KINDS.get(name.slice(2)) ?? 0;
  }
  return kinds;
}

/** A framework's root listens to everything, which says nothing about the element itself. @param {number} kinds */
export function isFrameworkRoot(kinds) {
  return kinds === Hears.all;
}
