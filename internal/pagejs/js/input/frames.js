// From a point in a frame to the same point in its parent.
import { frameElement } from "../observe/read.js";
import { elementAt, lineage } from "../observe/tree.js";
import { startListening } from "../receipt/messages.js";
import { guardAgainstPress } from "./guard.js";
import { describeCover } from "./ready.js";
import { movesAndEnds, nextFrames } from "./settle.js";

/** The scaling, turning and skewing of an element by itself and its ancestors. @param {Element} el */
function linearTransform(el) {
  let matrix = new DOMMatrix();
  for (const at of lineage(el)) {
    const { transform, scale, rotate, zoom } = getComputedStyle(at);
    const own = new DOMMatrix().scale(Number(zoom) || 1);
    if (rotate !== "none") own.rotateSelf(Number.parseFloat(rotate));
    if (scale !== "none") own.scaleSelf(...scale.split(" ").map(Number));
    matrix = own.multiply(new DOMMatrix(transform)).multiply(matrix);
  }
  return matrix;
}

/** @param {number} id @param {{x: number, y: number}} inner @param {boolean} guarded */
export async function framePoint(id, inner, guarded) {
  const frame = frameElement(id);
  if (!(frame instanceof HTMLElement) || !frame.isConnected) return { state: "changed" };
  if (lineage(frame).some((el) => el.getAnimations().some((animation) => movesAndEnds(animation, false))))
    return { state: "moving" };
  // The browser routes input between processes by what was last drawn.
  if (guarded) await nextFrames(2);
  const style = getComputedStyle(frame);
  const x = inner.x + frame.clientLeft + Number.parseFloat(style.paddingLeft) - frame.offsetWidth / 2;
  const y = inner.y + frame.clientTop + Number.parseFloat(style.paddingTop) - frame.offsetHeight / 2;
  // An affine transform keeps a box's centre at the centre of its bounding box.
  const { a, b, c, d } = linearTransform(frame);
  const box = frame.getBoundingClientRect();
  const point = { x: box.x + box.width / 2 + a * x + c * y, y: box.y + box.height / 2 + b * x + d * y };
  const hit = elementAt(point.x, point.y);
  if (hit !== frame) return hit ? { state: "covered", cover: describeCover(hit) } : { state: "offscreen" };
  if (guarded) guardAgainstPress();
  // A frame may have the page around it show the answer.
  startListening(frame);
  return { state: "ready", point };
}
