/**
 * Drops files at a point, as a drag from the desktop would.
 * @param {FileList} files @param {number} clientX @param {number} clientY
 * @returns {Promise<boolean>} false if the point is in a frame of another origin
 */
async (files, clientX, clientY) => {
  const dataTransfer = new DataTransfer();
  for (const file of files) dataTransfer.items.add(file);

  /** @param {Document | ShadowRoot} root @param {number} x @param {number} y @returns {Element | null} */
  const hitIn = (root, x, y) => {
    const hit = root.elementFromPoint(x, y);
    if (hit?.matches("iframe, frame")) {
      const inner = /** @type {HTMLIFrameElement} */ (hit).contentDocument;
      const box = hit.getBoundingClientRect();
      return inner && hitIn(inner, x - box.x - hit.clientLeft, y - box.y - hit.clientTop);
    }
    return hit?.shadowRoot && hit.shadowRoot !== root ? hitIn(hit.shadowRoot, x, y) : hit;
  };

  /** @param {string} type @param {Element} to @returns {boolean} whether it was cancelled */
  const fire = (type, to) => {
    const init = { bubbles: true, cancelable: true, composed: true, clientX, clientY, dataTransfer };
    return !to.dispatchEvent(new DragEvent(type, init));
  };

  // Many zones show an overlay once a drag enters, and that takes the drop.
  let over = null;
  let accepted = false;
  for (let round = 0; round < 2; round++) {
    const hit = hitIn(document, clientX, clientY);
    if (!hit) return false;
    if (hit !== over) fire("dragenter", hit);
    over = hit;
    accepted = fire("dragover", hit);
    await new Promise((next) => requestAnimationFrame(next));
  }
  if (over) fire(accepted ? "drop" : "dragleave", over);
  return true;
};
