// The functions for editors, lists, sliders and drags that Go calls by name; see widget.go.
import { controlOf } from "../observe/refs.js";
import { dropOffset, endDragWatch, fileInputOver, holdDrag, uploadWays, watchDrag } from "./drag.js";
import { editorText } from "./editor.js";
import { listState, seekOption, useList } from "./list.js";
import { sliderState, useSlider } from "./slider.js";

/** @typedef {import("../observe/controls.js").Control} Control */

/** @param {(control: Control, ...args: any[]) => unknown} use @returns {(ref: number, ...args: any[]) => unknown} null if it is gone */
export function byRef(use) {
  return (ref, ...args) => {
    const control = controlOf(ref);
    return control ? use(control, ...args) : null;
  };
}

/** @type {Record<string, (...args: any[]) => unknown>} */
export const widgetFunctions = {
  editorText: byRef(editorText),
  useList: byRef(useList),
  listState,
  seekOption: (/** @type {number} */ ref, /** @type {string} */ label) => seekOption(controlOf(ref)?.face, label),
  useSlider: byRef(({ el }) => useSlider(el)),
  sliderState,
  dropOffset: byRef(({ face }, source, place) => dropOffset(controlOf(source)?.face, face, place)),
  corner: byRef(({ face }) => {
    const { x, y } = face.getBoundingClientRect();
    return { x, y };
  }),
  watchDrag: (/** @type {number[]} */ refs) => watchDrag(refs.flatMap((ref) => controlOf(ref)?.face ?? [])),
  endDragWatch,
  holdDrag,
  uploadWays: byRef(({ face }) => uploadWays(face)),
  fileInputOver: byRef(({ face }) => fileInputOver(face)),
};
