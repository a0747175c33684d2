// Works out which hovers brought a control into view. The page is sampled, since a
// style sheet has opened its menu before any event tells that the pointer has come.
import { hears, isFrameworkRoot } from "../observe/bridge.js";
import { StateBit, stateOf } from "../observe/controls.js";
import { contains, matches } from "../observe/dom.js";
import { allControls } from "../observe/refs.js";
import { Hears } from "../observe/signals.js";
import { lineage } from "../observe/tree.js";
import { sight } from "./sighting.js";

/** @typedef {import("./sighting.js").Control} Control */
/** @typedef {import("./sighting.js").Sighting} Sighting */
/** @typedef {{reading: Sighting["reading"], controls: Map<Element, Control>, passed: Element[]}} Sample */

const SAMPLE_EVERY_MS = 150;
const MAX_SAMPLES = 20;
const MAX_PASSED = 200;
/** How far above a control the element that opens its menu may be. */
const NEAR = 4;

/** @param {Control} control */
function opensOnHover({ el, bits, role }) {
  const listens = (/** @type {Element} */ near) => !isFrameworkRoot(hears(near)) && hears(near) & Hears.hover;
  const declares = (bits | stateOf(el, role)) & (StateBit.hoverable | StateBit.hasPopup);
  return !!declares || [...lineage(el)].slice(0, 2).some(listens);
}

export class Hovers {
  /** Oldest first; each differs from the one before in its controls. @type {Sample[]} */
  #samples = [];
  /** What was pressed last, and so opened its menu that way. @type {Element | undefined} */
  #pressed;

  constructor() {
    const repeat = () => {
      const started = performance.now();
      if (document.body && !document.hidden) this.#sample();
      // A large page is sampled less often, so that it stays usable.
      setTimeout(repeat, Math.max(SAMPLE_EVERY_MS, 8 * (performance.now() - started)));
    };
    repeat();
  }

  #sample() {
    const { reading } = sight(null);
    const controls = new Map(allControls().map((control) => [control.el, control]));
    const last = this.#samples.at(-1);
    const isSame = last?.controls.size === controls.size && [...controls.keys()].every((el) => last.controls.has(el));
    // A trigger is known for one only while its menu is closed, so the first of equal samples is kept.
    if (!isSame) this.#samples = [...this.#samples.slice(1 - MAX_SAMPLES), { reading, controls, passed: [] }];
  }

  /** @param {Element} el */
  pass(el) {
    const last = this.#samples.at(-1);
    if (last) last.passed = [...last.passed.slice(1 - MAX_PASSED), el];
  }

  /** Forgets what came before a step. @param {Element | undefined} pressed */
  restart(pressed) {
    this.#pressed = pressed ?? this.#pressed;
    this.#samples = this.#samples.slice(-1).map((sample) => ({ ...sample, passed: [] }));
  }

  /** @param {Element} el @returns {Sighting[]} the hovers that it needs, outermost first */
  leadingTo(el, before = this.#samples.length) {
    const at = this.#samples.slice(0, before).findLastIndex((sample) => !sample.controls.has(el));
    if (at < 0) return [];
    const { reading, controls, passed } = this.#samples[at];
    const openers = [...controls.values()].filter((control) => control.el !== this.#pressed && opensOnHover(control));
    const under = passed.map((origin) => openers.findLast((control) => contains(control.el, origin))).findLast(Boolean);
    const sharesBox = (/** @type {Control} */ { el: trigger, bits }) =>
      bits & StateBit.hoverable &&
      [...lineage(trigger)].slice(0, NEAR).some((box) => matches(box, "li, tr, [role=row]") && contains(box, el));
    const control = under ?? openers.findLast(sharesBox);
    return control ? [...this.leadingTo(control.el, at), { reading, control }] : [];
  }
}
