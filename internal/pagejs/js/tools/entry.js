// The toolbox's share of the functions that Go calls by name.

import { drawings } from "./drawings.js";
import { fetchHere } from "./fetch.js";
import { drawableTexts, drawMask, embeddedFrame, liftMask } from "./mask.js";
import { nextPageControls } from "./pager.js";
import { boxesOfRefs, bringIntoView, pageExtent, placeOfFrame } from "./places.js";
import { frameUnder, prepareAtPoint } from "./point.js";
import { readableFrame, readableTree } from "./readable.js";
import { clearSessionStorage, hasDatabases, storedItems, storeItems } from "./storage.js";
import { vitals } from "./vitals.js";
import { callPageTool, listPageTools } from "./webmcp.js";

/** @param {string} timeZone @returns {string} its proper spelling, or "" if there is no such zone */
function timezoneNamed(timeZone) {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return "";
  }
}

export const toolFunctions = {
  boxesOfRefs,
  bringIntoView,
  callPageTool,
  clearSessionStorage,
  drawableTexts,
  drawings,
  drawMask,
  embeddedFrame,
  fetchHere,
  frameUnder,
  hasDatabases,
  liftMask,
  listPageTools,
  nextPageControls,
  pageExtent,
  placeOfFrame,
  prepareAtPoint,
  readableFrame,
  readableTree,
  storedItems,
  storeItems,
  timezoneNamed,
  vitals,
};

// An engine that takes in downloads defines jevExpectsDownload, to hear of one before the site has answered.
const downloadWatch = /** @type {{navigation?: EventTarget, jevExpectsDownload?: (text: string) => void}} */ (
  globalThis
);
downloadWatch.navigation?.addEventListener("navigate", (event) => {
  if (!event.isTrusted || !("downloadRequest" in event) || event.downloadRequest === null) return;
  downloadWatch.jevExpectsDownload?.("asked");
  setTimeout(() => event.defaultPrevented && downloadWatch.jevExpectsDownload?.("withdrawn"));
});

// What a page copies to the session's own clipboard; see hook/clipboard.js.
addEventListener("jev-copied", (event) => {
  const engine = /** @type {{jevCopied?: (text: string) => void}} */ (globalThis);
  engine.jevCopied?.(String(/** @type {CustomEvent} */ (event).detail));
});
