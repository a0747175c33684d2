// Waits for what an op started, and no longer.
import { ask, whenTold } from "../observe/bridge.js";
import { changedAfter, lastText } from "../observe/changes.js";
import { contains, matches, sourceText } from "../observe/dom.js";
import { isDisabled } from "../observe/field.js";
import { isTextEntry } from "../observe/role.js";

// Colours and shadows change nothing that the next op or observation reads.
const CHANGES_LAYOUT =
  /^(transform|translate|scale|rotate|left|top|right|bottom|(max|min)?(width|height)|margin.*|gridTemplate.*)$/i;
const LONGEST_ANIMATION = 1000;
const LONGEST_SETTLE = 6000;

let unfinishedWork = 0;
let lingeringWork = 0;
let lastProgress = 0;
let opBeganAt = -Infinity;
let wakeSettle = () => {};

export function listenForActivity() {
  whenTold("unfinished", (event) => {
    unfinishedWork = event.detail;
  });
  whenTold("lingering", (event) => {
    lingeringWork = event.detail;
  });
  whenTold("finished", (event) => {
    lastProgress = performance.now();
    if (!event.detail) wakeSettle();
  });
}

export function beginOp() {
  opBeganAt = performance.now();
  ask("begin");
}

/** Lets the tasks that are already queued run, without a timer's delay. */
export function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** A frame that is out of sight is not drawn, so this gives up after a while. @param {number} count */
export async function nextFrames(count) {
  for (let i = 0; i < count; i++) {
    await new Promise((resolve) => {
      requestAnimationFrame(resolve);
      setTimeout(resolve, 250);
    });
  }
}

/** @param {Animation} animation @param {boolean} orFades */
export function movesAndEnds(animation, orFades) {
  const { effect } = animation;
  // Libraries hold an entrance at its start until they have placed the element.
  const isHeld =
    orFades && animation.playState === "paused" && !animation.currentTime && performance.now() - opBeganAt < 500;
  if ((animation.playState !== "running" && !isHeld) || !(effect instanceof KeyframeEffect) || effect.pseudoElement)
    return false;
  if (animation.timeline !== document.timeline || Number(effect.getComputedTiming().endTime) > 10_000) return false;
  const matters = (/** @type {string} */ name) =>
    CHANGES_LAYOUT.test(name) || (orFades && /^(opacity|visibility|display)$/.test(name));
  return effect.getKeyframes().some((frame) => Object.keys(frame).some(matters));
}

/** Whether content is sliding or fading. A ripple has no text, and a pressed button's own look does not count. @param {Element} [pressed] */
function contentIsAnimating(pressed) {
  return document.getAnimations().some((animation) => {
    const target = animation.effect instanceof KeyframeEffect && animation.effect.target;
    if (!target || contains(pressed, target) || !movesAndEnds(animation, true)) return false;
    const { endTime = 0, localTime = 0 } = animation.effect?.getComputedTiming() ?? {};
    return Number(endTime) - Number(localTime) <= LONGEST_ANIMATION && !!sourceText(target).trim();
  });
}

/** Whether the page has reacted to a press with more than a sign that it is working on it. @param {Element} pressed */
function hasAnswered(pressed) {
  if (matches(pressed, "input[type=checkbox], input[type=radio], select, label")) return true;
  if (!changedAfter(opBeganAt) || (pressed.isConnected && isDisabled(pressed)) || /(…|\.\.\.)\s*$/.test(lastText()))
    return false;
  return ![...document.querySelectorAll("[aria-busy=true], [role=progressbar]:not([aria-valuenow])")].some((sign) =>
    sign.checkVisibility(),
  );
}

/** @param {number} limit how many milliseconds to wait with nothing finishing @param {Element} [pressed] */
export async function settle(limit, pressed) {
  const started = performance.now();
  while (performance.now() < Math.min(Math.max(started, lastProgress) + limit, started + LONGEST_SETTLE)) {
    await nextTask();
    ask("count");
    const awaitsAnswer = lingeringWork && pressed && !isTextEntry(pressed) && !hasAnswered(pressed);
    if (!unfinishedWork && !awaitsAnswer && !contentIsAnimating(pressed)) break;
    await new Promise((resolve) => {
      wakeSettle = () => resolve(null);
      setTimeout(resolve, unfinishedWork ? 50 : 16);
    });
    // A framework draws the answer in a task of its own.
    await nextTask();
  }
}

export function endOp() {
  ask("end");
}

/** Waits until a test holds, for a moment at most. @param {() => boolean} holds @param {number} limit */
export async function waitUntil(holds, limit) {
  const deadline = performance.now() + limit;
  while (!holds() && performance.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 20));
}
