// Whether a target can take input now: enabled, still, on screen and uncovered.
import { hasChangedSinceWalk, wasJustRestyled } from "../observe/changes.js";
import { pressReaches } from "../observe/cover.js";
import { contains, sourceText, tagOf } from "../observe/dom.js";
import { isDisabled } from "../observe/field.js";
import { imageOf } from "../observe/imagemap.js";
import { accessibleName } from "../observe/name.js";
import { controlAt, controlOf } from "../observe/refs.js";
import { roleOf } from "../observe/role.js";
import { boxOf, overlapOf, viewportEdges } from "../observe/sight.js";
import { elementAt, lineage, squeeze } from "../observe/tree.js";
import { guardPress, liftGuard } from "./guard.js";
import { controlsAround, describeControl } from "./intent.js";
import { dialogOf, shownText } from "./nearby.js";
import { beginOp, isLoading, movesAndEnds, nextFrames } from "./settle.js";
import { typingFacts } from "./typing.js";

/** @typedef {import("../observe/controls.js").Control} Control */
/**
 * Mirrored by Need in aim.go.
 * @typedef {object} Need
 * @property {boolean} enabled
 * @property {boolean} pointer a point where it can be pressed
 * @property {boolean} press the gate's facts, and a guard
 * @property {boolean} typing
 * @property {boolean} unchanged the caller's snapshot is an old one
 * @property {boolean} scroll even if it looks on screen from inside its frame
 * @property {number} attempt
 */

// The centre first, then ever nearer the edges.
const SPOTS = [
  [0.5, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.08, 0.5],
  [0.92, 0.5],
  [0.08, 0.08],
  [0.5, 0.03],
  [0.01, 0.5],
  [0.99, 0.5],
];
// A sticky bar may cover one alignment and not another.
/** @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ["center", "center", "end", "start"];
// A pane that snaps undoes the shortest scroll.
/** @type {ScrollLogicalPosition[]} */
const SIDEWAYS = ["nearest", "center", "start", "end"];

/** @param {Element} face */
async function isMoving(face) {
  const line = lineage(face);
  if (line.some((el) => el.getAnimations().some((animation) => movesAndEnds(animation, false)))) return true;
  if (!line.some(wasJustRestyled)) return false;
  const before = JSON.stringify(face.getBoundingClientRect());
  await nextFrames(3);
  return before !== JSON.stringify(face.getBoundingClientRect());
}

/**
 * Looks for a point that presses the control, and none of the other controls inside it.
 * @param {Control} control @returns {{point?: {x: number, y: number}, hit: Element | null}}
 */
function aim({ el, face }) {
  // A link that wraps has a box for each line, and its bounding box is mostly other text.
  const boxes = [...face.getClientRects(), boxOf(face)].map((box) => overlapOf(box, viewportEdges()));
  /** @type {ReturnType<typeof aim>} */
  let best = { hit: null };
  for (const [across, down] of SPOTS) {
    for (const { left, top, right, bottom } of boxes.slice(-4)) {
      if (right - left < 1 || bottom - top < 1) continue;
      const point = { x: left + (right - left) * across, y: top + (bottom - top) * down };
      const hit = elementAt(point.x, point.y);
      if (!hit || !pressReaches(hit, el, face)) {
        best.hit ??= hit;
        continue;
      }
      const innermost = controlsAround(hit)[0];
      if (!innermost || innermost === el || !contains(face, innermost) || isBodyOf(face, innermost))
        return { point, hit };
      // A button or a link inside it does something else, unless it is all that there is.
      const isOwnPart =
        !/^(button|link)$/.test(roleOf(innermost)) || sourceText(innermost).trim() === sourceText(face).trim();
      if (!best.point) best = isOwnPart ? { point, hit } : { hit };
    }
  }
  return best;
}

/** A shape that fills most of a control, as in a diagram, is the control itself. @param {Element} face @param {Element} part */
function isBodyOf(face, part) {
  const [whole, box] = [face.getBoundingClientRect(), part.getBoundingClientRect()];
  return !roleOf(part) && !sourceText(part).trim() && box.width * box.height > 0.5 * whole.width * whole.height;
}

/** Words what is in the way. @param {Element} cover */
export function describeCover(cover) {
  const dialog = dialogOf(cover) ?? cover.querySelector("dialog[open], [role=dialog], [role=alertdialog]");
  const el = dialog ?? controlsAround(cover)[0] ?? cover;
  const role = dialog ? "dialog" : roleOf(el) || tagOf(el);
  const name = accessibleName(el, role) || squeeze(shownText(el, { left: 50 }));
  const ref = controlAt(el)?.ref;
  return `${ref ? `e${ref} ` : ""}${role} ${JSON.stringify(name.slice(0, 200))}`;
}

/** @param {number} ref @param {Need} need */
export async function prepare(ref, need) {
  liftGuard();
  const control = controlOf(ref);
  if (!control || (need.unchanged && hasChangedSinceWalk())) return { state: "changed" };
  const { el, face } = control;
  if (need.enabled && isLoading(el)) return { state: "loading" };
  if (need.enabled && isDisabled(el)) return { state: "disabled" };
  let target = {
    hit: /** @type {Element | null} */ (el),
    point: /** @type {{x: number, y: number} | undefined} */ (undefined),
  };
  if (need.pointer) {
    if (await isMoving(face)) return { state: "moving" };
    target = { point: undefined, ...aim(control) };
    if (!target.point || need.scroll) {
      const { x, y } = boxOf(face);
      (face instanceof HTMLAreaElement ? imageOf(face) : face)?.scrollIntoView({
        block: ALIGNMENTS[need.attempt % ALIGNMENTS.length],
        inline: SIDEWAYS[need.attempt % SIDEWAYS.length],
        behavior: "instant",
      });
      const moved = boxOf(face);
      if (need.scroll || moved.x !== x || moved.y !== y) await nextFrames(2);
      // A list may have put other rows into the same elements.
      if (hasChangedSinceWalk() && !need.attempt) return { state: "changed" };
      target = { point: undefined, ...aim(control) };
    }
    if (!target.point && getComputedStyle(face).pointerEvents === "none") return { state: "disabled" };
    if (!target.point)
      return target.hit ? { state: "covered", cover: describeCover(target.hit) } : { state: "offscreen" };
  }
  const hit = target.hit ?? el;
  const pressed = need.press ? [...new Set([...controlsAround(hit), el])] : [];
  if (need.press && need.pointer) guardPress(control, hit);
  beginOp(el);
  return {
    state: "ready",
    point: target.point,
    origin,
    controls: pressed.map(describeControl),
    typing: need.typing ? typingFacts(el) : null,
  };
}
