// Where things are on screen, for pictures.
import { frameElement } from "../observe/read.js";
import { controlOf } from "../observe/refs.js";
import { boxOf } from "../observe/sight.js";

export function pageExtent() {
  const scroller = document.scrollingElement ?? document.documentElement;
  return {
    view: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
    whole: {
      x: 0,
      y: 0,
      width: Math.max(scroller.scrollWidth, innerWidth),
      height: Math.max(scroller.scrollHeight, innerHeight),
    },
  };
}

/** @param {number[]} refs @returns {(DOMRect | null)[]} from the frame's viewport */
export function boxesOfRefs(refs) {
  return refs.map((ref) => {
    const control = controlOf(ref);
    return control ? boxOf(control.face) : null;
  });
}

/** Where a frame's content is drawn, and at what scale. @param {Element | undefined} frame */
export function contentPlace(frame) {
  if (!(frame instanceof HTMLElement)) return null;
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scale = box.width / frame.offsetWidth || 1;
  return {
    x: box.x + (frame.clientLeft + Number.parseFloat(style.paddingLeft)) * scale,
    y: box.y + (frame.clientTop + Number.parseFloat(style.paddingTop)) * scale,
    scale,
  };
}

/** @param {number} id */
export function placeOfFrame(id) {
  return contentPlace(frameElement(id));
}

/** @param {number} ref */
export function bringIntoView(ref) {
  controlOf(ref)?.face.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
}
