// Whether the document has changed since it was last walked, and what has moved lately.

const WATCHED = { childList: true, subtree: true, characterData: true, attributes: true };

let changedSinceWalk = true;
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
    if (record.attributeName === "style") restyledAt.set(record.target, now);
  }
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
