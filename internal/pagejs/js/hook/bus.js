// The hook runs in the page's own world, before the page's scripts. The page can tamper with it,
// so it gives only hints: where to look and how long to wait. It keeps its own copies of the
// built-ins that it needs later.
import { HELLO } from "../observe/signals.js";

export const { apply } = Reflect;
export const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
export const NativeMouseEvent = MouseEvent;
const NativeCustomEvent = CustomEvent;
const { stringify } = JSON;

/** @type {EventTarget | null} */
let bus = null;
/** @type {[string, () => void][]} */
const answers = [];

apply(listen, window, [
  HELLO,
  (/** @type {MouseEvent} */ event) => {
    bus = event.relatedTarget;
    for (const answer of answers) apply(listen, bus, answer);
    tell("connected");
  },
  { once: true },
]);

/** @param {string} type @param {number} [detail] @param {EventTarget | null} [relatedTarget] */
export function tell(type, detail = 0, relatedTarget = null) {
  if (bus) apply(dispatch, bus, [new NativeMouseEvent(type, { detail, relatedTarget })]);
}

/** Only a string crosses between worlds whole. @param {string} type @param {object} facts */
export function tellFacts(type, facts) {
  if (bus) apply(dispatch, bus, [new NativeCustomEvent(type, { detail: stringify(facts) })]);
}

/** @param {string} type @param {() => void} answer */
export function whenAsked(type, answer) {
  answers.push([type, answer]);
}

/**
 * Puts a proxy in a method's place. Unlike a wrapper, it still looks native.
 * @param {any} owner @param {string} name @param {(native: Function, self: any, args: any[]) => any} around
 */
export function intercept(owner, name, around) {
  owner[name] = new Proxy(owner[name], { apply: around });
}
