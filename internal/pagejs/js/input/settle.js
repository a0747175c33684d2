// Waits for what an op started, and no longer.
import { ask, whenTold, whenToldFacts } from "../observe/bridge.js";
import { changedAfter, lastText, whenChanged } from "../observe/changes.js";
import { contains, matches, sourceText } from "../observe/dom.js";
import { isDisabled } from "../observe/field.js";
import { isTextEntry } from "../observe/role.js";
import { glance, startListening } from "../receipt/messages.js";

// Colours and shadows change nothing that the next op or observation reads.
const CHANGES_LAYOUT =
  /^(transform|translate|scale|rotate|left|top|right|bottom|(max|min)?(width|height)|margin.*|gridTemplate.*)$/i;
const LONGEST_ANIMATION = 1000;
const LONGEST_SETTLE = 6000;

// A script that animates sets a style at least this often.
const ANIMATION_STEP = 45;
// A sign of loading is given up on after this long, or sooner when no request is under way.
const LONGEST_LOADING = 12_000;
const LONGEST_IDLE_LOADING = 3500;
const LOADING_SIGNS = "[role=progressbar]:not([aria-valuenow]), [class*=skeleton i], [class*=spinner i]";

/** @type {{op: number, unfinished: number, lingering: boolean, open: import("../hook/causes.js").Work[]}} */
let work = { op: 0, unfinished: 0, lingering: false, open: [] };
let lastProgress = 0;
let opBeganAt = -Infinity;
let wakeSettle = () => {};
/** When a script began to restyle each element, and how often and how lately it has. */
let restyled = /** @type {Map<Node, {first: number, last: number, times: number}>} */ (new Map());
/** @type {WeakMap<Element, number>} */
const loadingSince = new WeakMap();

export function listenForActivity() {
  whenToldFacts("work", (facts) => {
    work = { ...facts, open: Object.values(facts.open) };
  });
  whenTold("finished", (event) => {
    lastProgress = performance.now();
    if (!event.detail) wakeSettle();
  });
  whenChanged(noteRestyling);
}

/** @param {MutationRecord[]} records */
function noteRestyling(records) {
  const now = performance.now();
  if (restyled.size > 200) restyled = new Map();
  for (const { attributeName, target } of records) {
    if (attributeName !== "style") continue;
    const known = restyled.get(target);
    const run = known && now - known.last < 200 ? known : { first: now, last: 0, times: 0 };
    restyled.set(target, { first: run.first, last: now, times: run.times + Number(now - run.last > 4) });
  }
}

/** What the page's scripts are still at. */
export function openWork() {
  ask("count");
  return work;
}

export function hasHadOps() {
  return openWork().op > 2;
}

/** @param {Element | null} [target] @param {boolean} [goesOn] what the page has said so far still counts */
export function beginOp(target = null, goesOn = false) {
  opBeganAt = performance.now();
  if (!goesOn) startListening(target);
  ask("begin");
}

/** Whether the page says that it is still loading its data. @param {Element} [target] */
export function isLoading(target) {
  const isAsking = openWork().open.some(({ kind }) => kind === "request");
  const now = performance.now();
  const signs = [...document.querySelectorAll(isAsking ? `[aria-busy=true], ${LOADING_SIGNS}` : "[aria-busy=true]")];
  const fresh = signs.slice(0, 50).filter((sign) => {
    if (!sign.checkVisibility({ visibilityProperty: true, opacityProperty: true }) || sign === target) return false;
    if (!matches(sign, "[aria-busy=true], [role]") && !sign.getAnimations({ subtree: true }).length) return false;
    if (!loadingSince.has(sign)) loadingSince.set(sign, now);
    return now - (loadingSince.get(sign) ?? now) < (isAsking ? LONGEST_LOADING : LONGEST_IDLE_LOADING);
  });
  return fresh.length > 0;
}

/** Whether a script is moving text that was still before the op. */
function scriptIsAnimating() {
  const now = performance.now();
  for (const [el, { first, last, times }] of restyled) {
    const isOps = first >= opBeganAt && now - first < LONGEST_ANIMATION * 1.5;
    const mayGoOn = times > 1 || work.open.some(({ op, kind }) => op === work.op && kind === "repeat");
    if (isOps && mayGoOn && now - last < ANIMATION_STEP && sourceText(el).trim()) return true;
  }
  return false;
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
    const { unfinished, lingering } = openWork();
    const awaitsAnswer = lingering && pressed && !isTextEntry(pressed) && !hasAnswered(pressed);
    if (!unfinished && !awaitsAnswer && !contentIsAnimating(pressed) && !scriptIsAnimating()) break;
    glance();
    await new Promise((resolve) => {
      wakeSettle = () => resolve(null);
      setTimeout(resolve, unfinished ? 50 : 16);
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
