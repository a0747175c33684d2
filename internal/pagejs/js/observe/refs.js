// Refs. An element keeps its ref for as long as it means the same thing.
import { StateBit } from "./controls.js";
import { ScopeKind } from "./scopes.js";
import { PieceBit } from "./text.js";

/** @typedef {import("./controls.js").Control} Control */

/** @type {WeakMap<Element, {ref: number, identity: string, row: string}>} */
const meanings = new WeakMap();
/** @type {Map<number, Control>} */
let controlsByRef = new Map();

/**
 * The first text of a control's row or card. A list that recycles its elements changes this and
 * nothing else.
 * @param {Control} control @param {boolean} hasTwin @param {import("./text.js").PageText} text
 */
function rowKey(control, hasTwin, text) {
  for (let scope = control.scope; scope && scope.kind !== ScopeKind.page; scope = scope.parent) {
    if (scope.kind !== ScopeKind.row && !hasTwin) continue;
    for (let i = scope.textFrom; i < scope.textTo; i++) {
      const isButtonText = text.bits[i] & PieceBit.inControl && !(text.bits[i] & PieceBit.inLink);
      if (!isButtonText) return text.pieces[i];
    }
    if (scope.kind === ScopeKind.row) break;
  }
  return "";
}

/**
 * @param {Control[]} controls @param {import("./text.js").PageText} text @param {number} next
 * @returns {number} the next free ref
 */
export function assignRefs(controls, text, next) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  const identities = controls.map(({ role, name, bits }) =>
    bits & (StateBit.scrollsDown | StateBit.scrollsUp) ? role : `${role} ${name}`,
  );
  for (const identity of identities) counts.set(identity, (counts.get(identity) ?? 0) + 1);
  controlsByRef = new Map();
  controls.forEach((control, i) => {
    const identity = identities[i];
    const row = rowKey(control, counts.get(identity) !== 1, text);
    const known = meanings.get(control.el);
    const same = known?.identity === identity && (known.row === row || !known.row || !row);
    control.ref = same && !controlsByRef.has(known.ref) ? known.ref : next++;
    if (!(control.bits & StateBit.incidental)) meanings.set(control.el, { ref: control.ref, identity, row });
    controlsByRef.set(control.ref, control);
  });
  return next;
}

/** @param {number} ref @returns {Control | undefined} as the last walk saw it */
export function controlOf(ref) {
  const control = controlsByRef.get(ref);
  return control?.el.isConnected ? control : undefined;
}

/** @returns {Control[]} as the last walk saw them */
export function allControls() {
  return [...controlsByRef.values()];
}

/** @param {Element} el @returns {Control | undefined} */
export function controlAt(el) {
  const control = controlsByRef.get(meanings.get(el)?.ref ?? 0);
  return control?.el === el ? control : undefined;
}
