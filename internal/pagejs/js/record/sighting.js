// The page as it is at one gesture, and the control that the gesture is about.
import { read } from "../observe/read.js";
import { controlAt } from "../observe/refs.js";
import { lineage } from "../observe/tree.js";

/** @typedef {import("../observe/controls.js").Control} Control */
/** @typedef {{reading: ReturnType<typeof read>, control: Control | undefined}} Sighting */

/** @param {Event} event @returns {Element | undefined} */
export function originOf(event) {
  return event.composedPath().find((node) => node instanceof Element);
}

/** @param {Element | null | undefined} origin */
export function controlAround(origin) {
  for (const el of origin ? lineage(origin) : []) {
    const control = controlAt(el) ?? (el instanceof HTMLLabelElement && el.control ? controlAt(el.control) : undefined);
    if (control && control.role !== "pane") return control;
  }
  return undefined;
}

/** @param {Element | null | undefined} origin @returns {Sighting} */
export function sight(origin) {
  const reading = read({ role: "", name: "" }, "", 1);
  return { reading, control: controlAround(origin) };
}
