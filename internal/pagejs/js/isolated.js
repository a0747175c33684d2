// The script for the isolated world: the functions that Go calls by name.

import { framePoint } from "./input/frames.js";
import { liftGuard, postGuard } from "./input/guard.js";
import { insertText, pasteText, typeHere } from "./input/insert.js";
import { focusedFrame, keyFacts } from "./input/intent.js";
import { valueText } from "./input/nearby.js";
import { prepare } from "./input/ready.js";
import { scrollPane } from "./input/scroll.js";
import { beginOp, listenForActivity, nextFrames, settle, waitUntil } from "./input/settle.js";
import { announceChange, focusForTyping, setValue, typingFacts, widgetText } from "./input/typing.js";
import { byRef, widgetFunctions } from "./input/widgets.js";
import { adoptClosedRoot, connectToHook } from "./observe/bridge.js";
import { checkState, fieldValue, optionsOf, suggestionsOf } from "./observe/field.js";
import { suspectAt } from "./observe/hollow.js";
import { frameElement, read } from "./observe/read.js";
import { controlOf } from "./observe/refs.js";
import { encloses, focusedElement } from "./observe/tree.js";
import { receiptFunctions } from "./receipt/entry.js";
import { returnToField } from "./receipt/leave.js";
import { startRecorder } from "./record/recorder.js";
import { toolFunctions } from "./tools/entry.js";

/** @type {Record<string, (...args: any[]) => unknown>} */
const pageFunctions = {
  ...toolFunctions,
  ...widgetFunctions,
  ...receiptFunctions,
  read,
  frameElement,
  suspectAt,
  adoptClosedRoot,
  focusedFrame,
  insertText,
  pasteText,
  typeHere: (/** @type {number} */ _ref, /** @type {string} */ text) => typeHere(text),
  prepare,
  framePoint,
  liftGuard,
  nextFrames,
  beginOp,
  title: () => document.title.slice(0, 500),
  element: byRef(({ el }) => el),
  focus: byRef(({ el }) => /** @type {HTMLElement} */ (el).focus({ preventScroll: true })),
  hasFocus: byRef(({ el }) => encloses(el, focusedElement())),
  typingOnFocus: byRef(async ({ el }) => {
    if (el instanceof HTMLElement) el.focus({ preventScroll: true });
    await nextFrames(2);
    return typingFacts(el);
  }),
  focusForTyping: byRef(focusForTyping),
  betweenKeys: (/** @type {number} */ _ref, /** @type {boolean} */ slow) => (slow ? nextFrames(2) : settle(100)),
  setValue: byRef(setValue),
  widgetText: byRef(widgetText),
  shownText: byRef(({ el }) => valueText(el)),
  value: byRef(({ el, role }) => fieldValue(el, role)),
  options: byRef(({ el }) => optionsOf(el)),
  suggestions: byRef(({ el }) => suggestionsOf(el)),
  checkState: byRef(({ el }) => checkState(el)),
  chooseOptions: byRef(({ el }, /** @type {number[]} */ indexes) => {
    const select = /** @type {HTMLSelectElement} */ (el);
    select.focus({ preventScroll: true });
    for (const option of select.options) option.selected = indexes.includes(option.index);
    announceChange(select);
    return true;
  }),
  nextCheckState: byRef(async ({ el }, /** @type {{checked: boolean, mixed: boolean}} */ before) => {
    await waitUntil(() => {
      const { checked, mixed } = checkState(el);
      return !el.isConnected || checked !== before.checked || mixed !== before.mixed;
    }, 4000);
    return el.isConnected ? checkState(el) : null;
  }),
  scroll: (/** @type {number} */ ref, /** @type {number} */ left, /** @type {number} */ top) =>
    scrollPane(controlOf(ref)?.face, left, top),
  keyFacts: (/** @type {number} */ ref, /** @type {string} */ key, /** @type {string[] | null} */ modifiers) => {
    if (!ref) returnToField();
    const focused = controlOf(ref)?.el ?? focusedElement();
    beginOp(focused);
    return keyFacts(focused, key, modifiers ?? []);
  },
};

Object.assign(globalThis, {
  jev: {
    document,
    call: async (/** @type {string} */ name, /** @type {any[]} */ args) =>
      JSON.stringify((await pageFunctions[name](...args)) ?? null),
    node: (/** @type {string} */ name, /** @type {any[]} */ args) => pageFunctions[name](...args) ?? null,
  },
});
listenForActivity();
connectToHook();
postGuard();
startRecorder();
