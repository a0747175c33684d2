// Whether the document has changed since it was last walked, and what has moved lately.
import { sourceText } from "./dom.js";

const WATCHED = { childList: true, subtree: true, characterData: true, attributes: true };

let changedSinceWalk = true;
let changedAt = 0;
/** @type {WeakRef<Node> | undefined} */
let lastAdded;
/** @type {WeakMap<Node, number>} */
const restyledAt = new WeakMap();
/** @type {WeakSet<Node>} */
const watchedRoots = new WeakSet();
const changeObserver = new MutationObserver(noteChanges);

/** @param {MutationRecord[]} records */
function noteChanges(records) {
  const now = performance.now();
  for (const record of records) {
    changedSinceWalk = true;
    changedAt = now;
    if (record.attributeName === "style") restyledAt.set(record.target, now);
  }
  const added = records.findLast((record) => record.type === "characterData" || record.addedNodes.length);
  if (added) lastAdded = new WeakRef(added.addedNodes[0] ?? added.target);
}

/** @param {Node} root */
export function noteShadowRoot(root) {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  changeObserver.observe(root, WATCHED);
}

export function markWalked() {
  noteShadowRoot(document);
  noteChanges(changeObserver.takeRecords());
  changedSinceWalk = false;
}

export function hasChangedSinceWalk() {
  noteChanges(changeObserver.takeRecords());
  return changedSinceWalk;
}

/** Scripts animate by setting the style attribute again and again. @param {Element} el */
export function wasJustRestyled(el) {
  return performance.now() - (restyledAt.get(el) ?? -Infinity) < 60;
}

/** @param {number} time */
export function changedAfter(time) {
  noteChanges(changeObserver.takeRecords());
  return changedAt > time;
}

/** The text that the page wrote last, if it is still there. */
export function lastText() {
  const node = lastAdded?.deref();
  return node?.isConnected ? sourceText(node) : "";
}
