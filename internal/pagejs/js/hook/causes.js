// Why the page's code is running: for an op, for the page's loading, or by itself, as a clock or a poll does.
import { tell, tellFacts, whenAsked } from "./bus.js";

/**
 * For which op code is running, after how many milliseconds of timers, and in which callback.
 * @typedef {{op: number, delayed: number, callback?: Function}} Cause
 */
/**
 * Something that a cause has started. A "repeat" is a clock, which is never waited for by itself.
 * @typedef {{op: number, delayed: number, kind: "timer" | "repeat" | "request"}} Work
 */

// A timer longer than this is slow: it may be a put-off save or the lifetime of a toast.
const PROMPT_TIMER_LIMIT = 1050;
const OP_TIMER_LIMIT = 10_500;
const LINGERING_LIMIT = 4000;
const LOAD_TIMER_LIMIT = 250;
const LOAD = 1;
const MAX_OPEN_WORK = 2000;
/** @type {Cause} */
export const BACKGROUND = { op: -1, delayed: 0 };
const nativeMicrotask = queueMicrotask.bind(window);

let currentOp = LOAD;
let watching = true;
/** @type {Cause | null} */
let runningCause = null;
/** @type {Set<Work>} */
const openWork = new Set();
let unfinished = 0;

/** @param {Work} work */
function isAwaited({ op, kind, delayed }) {
  return op === currentOp && (kind === "request" || (kind === "timer" && delayed <= PROMPT_TIMER_LIMIT));
}

whenAsked("begin", () => {
  currentOp++;
  watching = true;
  unfinished = 0;
});
whenAsked("end", () => {
  watching = false;
});
whenAsked("count", () => {
  const open = [...openWork];
  const lingers = (/** @type {Work} */ work) =>
    work.op === currentOp && work.kind === "timer" && work.delayed <= LINGERING_LIMIT;
  // The list goes as an object, since some libraries give arrays a toJSON of their own.
  tellFacts("work", { op: currentOp, unfinished, lingering: open.some(lingers), open: { ...open.slice(-200) } });
});

/** @param {number} delay @param {Function} [callback] @returns {Cause} the cause of work that starts now */
export function causeAfter(delay, callback) {
  /** @type {Cause} */
  const cause = runningCause ?? (watching ? { op: currentOp, delayed: 0 } : BACKGROUND);
  const polls = !!callback && callback === cause.callback && delay >= 100;
  const delayed = cause.delayed + delay;
  // A loop of short timers or frames that has gone on this long is an animation.
  const animates = cause.delayed <= PROMPT_TIMER_LIMIT && delayed > PROMPT_TIMER_LIMIT && delay < 100;
  const loops = cause.delayed > PROMPT_TIMER_LIMIT && !!callback && callback === cause.callback;
  const limit = cause.op === LOAD ? LOAD_TIMER_LIMIT : OP_TIMER_LIMIT;
  if (cause === BACKGROUND || polls || animates || loops || delayed > limit) return BACKGROUND;
  return { op: cause.op, delayed, callback };
}

/** @param {Cause} cause @param {Work["kind"]} kind @returns {() => void} call it when the work is over */
export function startWork({ op, delayed }, kind) {
  if (openWork.size >= MAX_OPEN_WORK) return () => {};
  const work = { op, delayed, kind };
  openWork.add(work);
  if (isAwaited(work)) unfinished++;
  return () => {
    if (openWork.delete(work) && isAwaited(work)) tell("finished", --unfinished);
  };
}

/** Holds the cause through the promise callbacks that follow. @param {Cause} cause */
export function runAs(cause) {
  if (!watching && cause === BACKGROUND) return;
  runningCause = cause;
  let hops = 16;
  const hop = () => {
    if (runningCause !== cause) return;
    if (hops-- > 0) nativeMicrotask(hop);
    else runningCause = null;
  };
  nativeMicrotask(hop);
}
