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
/** @type {((records: MutationRecord[]) => void)[]} */
const followers = [];
const changeObserver = new MutationObserver(noteChanges);

/** @param {MutationRecord[]} records */
function noteChanges(records) {
  if (!records.length) return;
  for (const follow of followers) follow(records);
  const now = performance.now();
  for (const record of records) {
    changedSinceWalk = true;
    changedAt = now;
    if (record.attributeName === "style") restyledAt.set(record.target, now);
  }
  const added = records.findLast((record) => record.type === "characterData" || record.addedNodes.length);
  if (added) lastAdded = new WeakRef(added.addedNodes[0] ?? added.target);
}

/** @param {(records: MutationRecord[]) => void} follow */
export function whenChanged(follow) {
  followers.push(follow);
}

/** Hands on the changes that the observer has not yet reported. */
export function catchUp() {
  noteChanges(changeObserver.takeRecords());
}

/** @param {Node} root */
export function noteShadowRoot(root) {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  changeObserver.observe(root, WATCHED);
}

export function markWalked() {
  noteShadowRoot(document);
  catchUp();
  changedSinceWalk = false;
}

export function hasChangedSinceWalk() {
  catchUp();
  return changedSinceWalk;
}

/** Scripts animate by setting the style attribute again and again. @param {Element} el */
export function wasJustRestyled(el) {
  return performance.now() - (restyledAt.get(el) ?? -Infinity) < 60;
}

/** @param {number} time */
export function changedAfter(time) {
  catchUp();
  return changedAt > time;
}

/** The text that the page wrote last, if it is still there. */
export function lastText() {
  const node = lastAdded?.deref();
  return node?.isConnected ? sourceText(node) : "";
}
