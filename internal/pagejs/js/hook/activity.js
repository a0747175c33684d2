// Tracks the timers and requests that an op, or the page's loading, has started. What the page
// does by itself (clocks, polling) is told apart by where each was started from.
import { apply, intercept, listen, tell, whenAsked } from "./bus.js";

/**
 * Why code is running: for which op, after how many milliseconds of timers, and in which callback.
 * @typedef {{op: number, delayed: number, callback?: Function}} Cause
 */

// Work that lies behind more timers than this is slow: more likely a toast than an answer.
const PROMPT_TIMER_LIMIT = 1050;
const OP_TIMER_LIMIT = 4000;
const LOAD_TIMER_LIMIT = 250;
const FRAME = 17;
const BACKGROUND = { op: -1, delayed: 0 };
const nativeMicrotask = queueMicrotask.bind(window);
const { finally: nativeFinally } = Promise.prototype;

let currentOp = 1;
let watching = true;
let timerLimit = LOAD_TIMER_LIMIT;
let unfinished = { prompt: 0, slow: 0 };
/** @type {Cause | null} */
let runningCause = null;

whenAsked("begin", () => {
  currentOp++;
  watching = true;
  timerLimit = OP_TIMER_LIMIT;
  unfinished = { prompt: 0, slow: 0 };
});
whenAsked("end", () => {
  watching = false;
});
whenAsked("count", () => {
  tell("unfinished", unfinished.prompt);
  tell("lingering", unfinished.slow);
});

/** @param {number} delay @param {Function} [callback] @returns {Cause} the cause of work that starts now */
function causeAfter(delay, callback) {
  const cause = runningCause ?? { op: currentOp, delayed: 0 };
  const polls = !!callback && callback === cause.callback && delay >= 100;
  const delayed = cause.delayed + delay;
  // A loop of short timers or frames that has gone on this long is an animation.
  if (cause.delayed <= PROMPT_TIMER_LIMIT && delayed > PROMPT_TIMER_LIMIT && delay < 100) return BACKGROUND;
  return watching && cause.op === currentOp && !polls && delayed <= timerLimit
    ? { op: currentOp, delayed, callback }
    : BACKGROUND;
}

/** @param {Cause} cause @returns {() => void} call it when the work is over */
function startWork(cause) {
  let open = cause.op === currentOp;
  const pace = cause.delayed > PROMPT_TIMER_LIMIT ? "slow" : "prompt";
  if (open) unfinished[pace]++;
  return () => {
    if (open && cause.op === currentOp) tell("finished", --unfinished[pace]);
    open = false;
  };
}

/** Holds the cause through the promise callbacks that follow. @param {Cause} cause */
function runAs(cause) {
  if (!watching) return;
  runningCause = cause;
  let hops = 16;
  const hop = () => {
    if (runningCause !== cause) return;
    if (hops-- > 0) nativeMicrotask(hop);
    else runningCause = null;
  };
  nativeMicrotask(hop);
}

/** @type {Record<string, () => void>} */
const finishers = Object.create(null);

/** @param {string} set @param {string} kind ids are unique only within a kind @param {(args: any[]) => number} delayOf */
function trackTimer(set, kind, delayOf) {
  intercept(window, set, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return apply(native, self, args);
    const cause = causeAfter(delayOf(args), callback);
    /** @this {unknown} @param {any[]} values */
    args[0] = function (...values) {
      finishTimer(key);
      runAs(cause);
      return apply(callback, this, values);
    };
    const id = apply(native, self, args);
    const key = kind + id;
    if (cause !== BACKGROUND) finishers[key] = startWork(cause);
    return id;
  });
}

/** @param {string} key */
function finishTimer(key) {
  finishers[key]?.();
  delete finishers[key];
}

trackTimer("setTimeout", "timer", (args) => Math.max(Number(args[1]) || 0, 4));
trackTimer("setInterval", "timer", () => Infinity);
trackTimer("requestAnimationFrame", "frame", () => FRAME * 2);
for (const [clear, kind] of [
  ["clearTimeout", "timer"],
  ["clearInterval", "timer"],
  ["cancelAnimationFrame", "frame"],
]) {
  intercept(window, clear, (native, self, args) => {
    finishTimer(kind + args[0]);
    return apply(native, self, args);
  });
}

/** @returns {() => void} call it when the request is over */
function startRequest() {
  const cause = causeAfter(0);
  const finish = startWork(cause);
  return () => {
    finish();
    runAs(cause);
  };
}

/** @type {[any, string][]} */
const PROMISED_REQUESTS = [
  [window, "fetch"],
  [Response.prototype, "json"],
  [Response.prototype, "text"],
  [Response.prototype, "blob"],
  [Blob.prototype, "text"],
];
for (const [owner, name] of PROMISED_REQUESTS) {
  intercept(owner, name, (native, self, args) => apply(nativeFinally, apply(native, self, args), [startRequest()]));
}

intercept(XMLHttpRequest.prototype, "send", (native, self, args) => {
  const result = apply(native, self, args);
  if (self.readyState === self.DONE) return result;
  const finish = startRequest();
  const whenDone = () => self.readyState === self.DONE && finish();
  apply(listen, self, ["readystatechange", whenDone]);
  return result;
});

// Frameworks put off their drawing by posting a message to themselves. One of ours, posted after it, shows when it has run.
/** @type {(() => void)[]} */
const postedWork = [];
const echo = new MessageChannel();
const postEcho = echo.port2.postMessage.bind(echo.port2, null);
echo.port1.onmessage = () => postedWork.shift()?.();
intercept(MessagePort.prototype, "postMessage", (native, self, args) => {
  apply(native, self, args);
  const cause = causeAfter(0);
  if (cause === BACKGROUND) return;
  postedWork.push(startWork(cause));
  postEcho();
});
