// What a press at some coordinates would activate.

import { guardAgainstPress, guardPress, liftGuard } from "../input/guard.js";
import { controlsAround, describeControl } from "../input/intent.js";
import { beginOp, nextFrames } from "../input/settle.js";
import { matches } from "../observe/dom.js";
import { isDisabled } from "../observe/field.js";
import { elementAt, FRAME_OWNERS } from "../observe/tree.js";
import { contentPlace } from "./places.js";

/** @param {{x: number, y: number}} point */
export function frameUnder({ x, y }) {
  const hit = elementAt(x, y);
  return matches(hit, FRAME_OWNERS) ? hit : null;
}

/** Guards the frame, as prepare does. Mirrored by Pointed in aim.go. @param {{x: number, y: number}} point */
export async function prepareAtPoint(point) {
  liftGuard();
  // The browser routes input between processes by what was last drawn.
  if (frameUnder(point)) await nextFrames(2);
  const place = contentPlace(frameUnder(point) ?? undefined);
  if (place) {
    guardAgainstPress();
    return { inner: { x: (point.x - place.x) / place.scale, y: (point.y - place.y) / place.scale } };
  }
  const hit = elementAt(point.x, point.y);
  if (!hit) return {};
  const controls = controlsAround(hit);
  if (controls.length && isDisabled(controls[0])) return { disabled: true };
  guardPress({ el: hit, face: hit }, hit);
  beginOp();
  // A listener higher up may make a control of anything, but the bare page says nothing.
  const isBare = !controls.length && matches(hit, "html, body");
  const described = isBare ? [{ role: "page" }] : (controls.length ? controls : [hit]).map(describeControl);
  return { origin, controls: described };
}
