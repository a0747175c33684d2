// What lies on top of what.
import { channelsOf } from "./colour.js";
import { StateBit } from "./controls.js";
import { closest, contains, matches } from "./dom.js";
import { labelsOf } from "./name.js";
import { isControlRole, roleOf } from "./role.js";
import { overlapOf, showsIn, viewportEdges } from "./sight.js";
import { elementAt, encloses, lineage, parentOf } from "./tree.js";

/**
 * Whether a press that hits one element is a press on another: on itself, its label, or the
 * decoration that a widget draws over its field.
 * @param {Element | null} hit @param {Element} el @param {Element} face
 */
export function pressReaches(hit, el, face) {
  if (!hit) return false;
  if (encloses(face, hit) || encloses(el, hit)) return true;
  if ("labels" in el && labelsOf(el).some((label) => encloses(label, hit))) return true;
  if (!matches(el, "input, select, textarea")) return false;
  const box = face.getBoundingClientRect();
  for (let wrapper = parentOf(face), depth = 0; wrapper && depth < 3; wrapper = parentOf(wrapper), depth++) {
    if (wrapper.getBoundingClientRect().height > box.height + 30) return false;
    if (!encloses(wrapper, hit)) continue;
    const between = lineage(hit);
    return !between.slice(0, between.indexOf(wrapper)).some((at) => isControlRole(roleOf(at)));
  }
  return false;
}

/** @param {import("./sight.js").Edges} box */
export function centreOnScreen(box) {
  const { left, top, right, bottom } = overlapOf(box, viewportEdges());
  return { x: (left + right) / 2, y: (top + bottom) / 2 };
}

/** @param {import("./walk.js").Walk} walk */
export function markCovered(walk) {
  const modal = walk.dialogs.findLast((dialog) => dialog.modal)?.el;
  for (const item of [...walk.controls, ...walk.frames]) {
    const { el, face, box } = item;
    const behindModal = !!modal && !encloses(modal, el);
    if (item.bits & StateBit.offscreen) {
      if (behindModal) item.bits |= StateBit.covered;
      continue;
    }
    // A hit test is slow on a large page, so it is made only where something could be in the way.
    if (!behindModal && !walk.overlays.some((overlay) => showsIn(box, overlay.box) && !contains(overlay.el, el)))
      continue;
    const { x, y } = centreOnScreen(face.getClientRects()[0] ?? box);
    const hit = elementAt(x, y);
    // An element that takes no pointer events, as disabled ones often do, lets its parent be hit.
    if (!pressReaches(hit, el, face) && (behindModal || !hit || !encloses(hit, el))) item.bits |= StateBit.covered;
  }
}

/** Blanks text that lies under a plain opaque box, or behind its own container. @param {import("./walk.js").Walk} walk */
export function dropBuriedText(walk) {
  const lids = walk.overlays.filter(({ el }) => {
    const { position, zIndex } = getComputedStyle(el);
    return Number(zIndex) < 0 || (position === "absolute" && !el.firstElementChild && isOpaque(el));
  });
  for (const { el, box, piece } of lids.length ? walk.textOnScreen : []) {
    if (!lids.some((lid) => showsIn(box, lid.box))) continue;
    const y = centreOnScreen(box).y;
    const isBuriedAt = (/** @type {number} */ x) => {
      const stack = document.elementsFromPoint(x, y);
      const above = stack.slice(0, Math.max(0, stack.indexOf(el)));
      return above.some(
        (other) => other !== document.body && isOpaque(other) && !closest(other, "dialog, [role=dialog]"),
      );
    };
    if (isBuriedAt(box.left + 1) && isBuriedAt(box.right - 1)) walk.text.pieces[piece] = "";
  }
}

/** @param {Element} el */
function isOpaque(el) {
  const { backgroundColor, opacity } = getComputedStyle(el);
  return opacity === "1" && channelsOf(backgroundColor)[3] === 1;
}
