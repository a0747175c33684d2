// Reports what a person does, each gesture with the page as it was before the page could react.
import { acceptsText, StateBit, stateOf } from "./controls.js";
import { closest, matches } from "./dom.js";
import { fieldValue } from "./field.js";
import { read } from "./read.js";
import { controlAt } from "./refs.js";
import { focusedElement, lineage } from "./tree.js";

/** @typedef {import("./controls.js").Control} Control */
/** @typedef {{reading: ReturnType<typeof read>, control: Control | undefined}} Sighting */

const DRAG_DISTANCE = 12;
const LIST_KEYS = /^(Arrow(Up|Down)|Escape)$/;

/** @param {Element} el */
function isNativeChoice(el) {
  return el instanceof HTMLInputElement && /^(checkbox|radio)$/.test(el.type);
}

/** @param {Event} event @returns {Element | undefined} */
function originOf(event) {
  return event.composedPath().find((node) => node instanceof Element);
}

/** @param {Element | null | undefined} origin */
function controlAround(origin) {
  for (const el of origin ? lineage(origin) : []) {
    const control = controlAt(el) ?? (el instanceof HTMLLabelElement && el.control ? controlAt(el.control) : undefined);
    if (control && control.role !== "pane") return control;
  }
  return undefined;
}

/** @param {Element | null | undefined} origin @returns {Sighting} */
function sight(origin) {
  const reading = read({ role: "", name: "" }, "", 1);
  return { reading, control: controlAround(origin) };
}

/** Whether a press on the control is a step. Fields report their values instead. @param {Control} control */
function pressCounts({ el, role }) {
  if (
    isNativeChoice(el) ||
    closest(el, "select") ||
    matches(el, "input[type=range], input[type=color], input[type=file]")
  )
    return false;
  return !acceptsText(el) || (role === "combobox" && !el.hasAttribute("list"));
}

class Witness {
  /** @param {(report: string) => void} send */
  constructor(send) {
    this.send = send;
    /** @type {(Sighting & {x: number, y: number}) | undefined} */
    this.pressed = undefined;
    /** The field that the last report was about. @type {Element | undefined} */
    this.field = undefined;
    /** Set from Enter in a field until the key is up: the browser's click on the form's button is part of it. */
    this.entering = false;
    this.keyed = false;
  }

  /** @param {string} kind @param {Sighting} [seen] @param {object} [details] */
  report(kind, seen, details) {
    if (seen && !seen.control) return;
    if (kind !== "leave") this.field = undefined;
    this.send(
      JSON.stringify({ kind, top: window === top, reading: seen?.reading, ref: seen?.control?.ref, ...details }),
    );
  }

  /** @param {PointerEvent} event */
  pointerdown(event) {
    this.keyed = false;
    this.pressed = { ...sight(originOf(event)), x: event.clientX, y: event.clientY };
    const { control } = this.pressed;
    // A list that opens or chooses on the way down may never see the way up.
    if (control && pressCounts(control) && event.button === 0 && /^(option|combobox)$/.test(control.role)) {
      this.report("click", this.pressed);
      this.pressed = undefined;
    }
  }

  /** @param {PointerEvent} event */
  pointerup(event) {
    const { pressed } = this;
    if (!pressed?.control || !pressCounts(pressed.control)) return;
    if (
      Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > DRAG_DISTANCE &&
      controlAround(originOf(event)) !== pressed.control
    ) {
      this.drop(event);
      return;
    }
    this.pressed = undefined;
    this.report("click", pressed, { button: ["", "middle", "right"][event.button] });
  }

  /** @param {MouseEvent} event */
  drop(event) {
    const { pressed } = this;
    this.pressed = undefined;
    if (!pressed?.control || !((pressed.control.bits | stateOf(pressed.control.el, "")) & StateBit.draggable)) return;
    const others = document.elementsFromPoint(event.clientX, event.clientY).map(controlAround);
    this.report("drag", pressed, { to: others.find((control) => control && control.el !== pressed.control?.el)?.ref });
  }

  dblclick() {
    this.report("dblclick");
  }

  /** Labels, the space bar and arrow keys all end in a click on the box itself. @param {MouseEvent} event */
  click(event) {
    const el = originOf(event);
    if (el instanceof HTMLInputElement && isNativeChoice(el)) this.report("toggle", sight(el), { state: el.checked });
    else if (this.keyed && !this.entering && !matches(el, "input[type=file]")) this.report("click", sight(el));
  }

  /** @param {KeyboardEvent} event */
  keydown(event) {
    const el = focusedElement();
    const inText = matches(el, "input:read-write, textarea, [contenteditable]");
    const inList = !!closest(el, "[role=combobox], [role=listbox], [role=menu], [aria-autocomplete]");
    this.keyed = true;
    if (event.isComposing || event.repeat || el instanceof HTMLSelectElement) return;
    if (
      event.key === "Enter" &&
      (matches(el, "input:read-write") || inList || (inText && (event.ctrlKey || event.metaKey)))
    ) {
      this.entering = true;
      const modifier = event.ctrlKey ? "Control+" : event.metaKey ? "Meta+" : "";
      this.report("keys", this.field === el ? undefined : sight(el), { text: `${modifier}Enter` });
    } else if (event.key === "Escape" || (inList && LIST_KEYS.test(event.key))) {
      this.report("keys", undefined, { text: event.key });
    } else if (
      /^(Enter| )$/.test(event.key) &&
      !inText &&
      matches(el, "[tabindex]:not(a[href], button, input, summary)")
    ) {
      this.report("click", sight(el));
    }
  }

  keyup() {
    this.entering = false;
  }

  /** @param {Event} event */
  input(event) {
    const el = originOf(event);
    if (!el || isNativeChoice(el)) return;
    if (el instanceof HTMLSelectElement) {
      this.report("select", sight(el), { values: [...el.selectedOptions].map((option) => option.label) });
    } else if (el instanceof HTMLInputElement && el.files) {
      const seen = sight(el);
      this.report("upload", seen.control && seen, { values: [...el.files].map((file) => file.name) });
    } else {
      const seen = this.field === el ? undefined : sight(el);
      if (seen && !seen.control) return;
      this.report("type", seen, { text: fieldValue(el, "textbox") });
      this.field = el;
    }
  }
}

/** Starts to report, in a browser that jev opened for recording. */
export function witness() {
  const send = /** @type {{jevReport?: (report: string) => void}} */ (globalThis).jevReport;
  if (!send) return;
  const watcher = new Witness(send);
  const kinds = /** @type {const} */ ([
    "pointerdown",
    "pointerup",
    "drop",
    "dblclick",
    "click",
    "keydown",
    "keyup",
    "input",
  ]);
  for (const kind of kinds) {
    const handle = /** @type {(event: Event) => void} */ (watcher[kind]);
    addEventListener(kind, (event) => event.isTrusted && handle.call(watcher, event), true);
  }
  if (window !== top || !location.protocol.startsWith("http")) return;
  // The navigate event fires for what the page starts, and not for the address bar or the back button.
  /** @type {{navigation?: EventTarget}} */ (globalThis).navigation?.addEventListener("navigate", (event) => {
    const { navigationType, destination } =
      /** @type {Event & {navigationType: string, destination: {sameDocument: boolean}}} */ (event);
    if (navigationType !== "traverse" && !destination.sameDocument) watcher.report("leave");
  });
  const [timing] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  watcher.report("arrive", undefined, {
    text: location.href,
    state: !document.referrer || timing?.type !== "navigate",
  });
  addEventListener(
    "pageshow",
    (event) => event.persisted && watcher.report("arrive", undefined, { text: location.href, state: true }),
  );
}
