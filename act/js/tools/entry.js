// The toolbox's share of the functions that Go calls by name.
import { boxesOfRefs, bringIntoView, pageExtent, placeOfFrame } from "./places.js";
import { drawableTexts, drawVeil, embeddedFrame, liftVeil } from "./veil.js";

export const toolFunctions = {
  boxesOfRefs,
  bringIntoView,
  drawableTexts,
  drawVeil,
  embeddedFrame,
  liftVeil,
  pageExtent,
  placeOfFrame,
};
