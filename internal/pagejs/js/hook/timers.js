// Tracks the timers and frames that an op, or the page's loading, has asked for.
import { apply, intercept } from "./bus.js";
import { BACKGROUND, causeAfter, runAs, startWork } from "./causes.js";

const FRAME = 17;

/** @type {Record<string, () => void>} */
const finishers = Object.create(null);

/** @param {string} set @param {string} kind ids are unique only within a kind @param {(args: any[]) => number} delayOf */
function trackTimer(set, kind, delayOf) {
  const repeats = set === "setInterval";
  intercept(window, set, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return apply(native, self, args);
    const cause = causeAfter(delayOf(args), callback);
    /** @this {unknown} @param {any[]} values */
    args[0] = function (...values) {
      if (!repeats) finishTimer(key);
      runAs(repeats ? BACKGROUND : cause);
      return apply(callback, this, values);
    };
    const id = apply(native, self, args);
    const key = kind + id;
    if (cause !== BACKGROUND) finishers[key] = startWork(cause, repeats ? "repeat" : "timer");
    return id;
  });
}

/** @param {string} key */
function finishTimer(key) {
  finishers[key]?.();
  delete finishers[key];
}

trackTimer("setTimeout", "timer", (args) => Math.max(Number(args[1]) || 0, 4));
trackTimer("setInterval", "timer", () => 0);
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
