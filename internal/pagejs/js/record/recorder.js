// Reports what a person does, each gesture with the page as it was before the page could react.
import { acceptsText, StateBit, stateOf } from "../observe/controls.js";
import { closest, matches } from "../observe/dom.js";
import { fieldValue, MAX_VALUE } from "../observe/field.js";
import { focusedElement } from "../observe/tree.js";
import { Hovers } from "./hovers.js";
import { chordOf, meaningOf, modifiersOf, takesText } from "./keys.js";
import { controlAround, originOf, sight } from "./sighting.js";

/** @typedef {import("./sighting.js").Control} Control */
/** @typedef {import("./sighting.js").Sighting} Sighting */

const DRAG_DISTANCE = 12;
/** How long a page gets to react to a key or a click. */
const REACTION_MS = 120;

/** An editor that draws its own text is read from what it draws. @param {Element} el */
function textOf(el) {
  const control = controlAround(el);
  return fieldValue(control?.role === "textbox" ? control.face : el, "textbox");
}

/** @param {Element} el */
function isNativeChoice(el) {
  return el instanceof HTMLInputElement && /^(checkbox|radio)$/.test(el.type);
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

class Recorder {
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
    this.hovers = new Hovers();
    /** What is to be reported once the page has reacted. @type {(() => void)[]} */
    this.waiting = [];
    /** The text of the field that was reported last. */
    this.text = "";
  }

  /** @param {() => void} look */
  afterReaction(look) {
    this.waiting.push(look);
    setTimeout(() => this.waiting.includes(look) && this.flush(), REACTION_MS);
  }

  /** Is called before each gesture, so that steps keep their order. */
  flush() {
    for (const look of this.waiting.splice(0)) look();
  }

  /** @param {string} what */
  cannotRecord(what) {
    this.send(JSON.stringify({ kind: "unrecorded", text: what }));
  }

  /** @param {string} kind @param {Sighting} [seen] @param {object} [details] */
  report(kind, seen, details) {
    if (seen && !seen.control) return;
    if (seen?.control && kind !== "hover") {
      for (const hover of this.hovers.leadingTo(seen.control.el)) this.report("hover", hover);
      this.hovers.restart(seen.control.el);
    }
    if (kind !== "leave") this.field = undefined;
    this.send(
      JSON.stringify({ kind, top: window === top, reading: seen?.reading, ref: seen?.control?.ref, ...details }),
    );
  }

  /** @param {PointerEvent} event */
  pointerover(event) {
    const el = originOf(event);
    if (el) this.hovers.pass(el);
  }

  /** A press on no control is worth a word only if it did something. @param {Element | undefined} el */
  watchStrayPress(el) {
    let changed = matches(el, "canvas");
    const observer = new MutationObserver(() => {
      changed = true;
    });
    observer.observe(document, { childList: true, subtree: true, characterData: true });
    this.afterReaction(() => {
      observer.disconnect();
      if (changed) this.cannotRecord("a click on something that jev does not see as a control");
    });
  }

  /** @param {PointerEvent} event */
  pointerdown(event) {
    this.flush();
    this.keyed = false;
    this.pressed = { ...sight(originOf(event)), x: event.clientX, y: event.clientY };
    const { control } = this.pressed;
    // A list that opens or chooses on the way down may never see the way up.
    if (control && pressCounts(control) && event.button === 0 && /^(option|combobox)$/.test(control.role)) {
      this.report("click", this.pressed, { modifiers: modifiersOf(event) });
      this.pressed = undefined;
    }
  }

  /** @param {PointerEvent} event */
  pointerup(event) {
    const { pressed } = this;
    if (pressed && !pressed.control) this.watchStrayPress(originOf(event));
    if (!pressed?.control || !pressCounts(pressed.control)) return;
    if (
      Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > DRAG_DISTANCE &&
      controlAround(originOf(event)) !== pressed.control
    ) {
      this.drop(event);
      return;
    }
    this.pressed = undefined;
    this.report("click", pressed, { button: ["", "middle", "right"][event.button], modifiers: modifiersOf(event) });
  }

  /** @param {MouseEvent} event */
  drop(event) {
    const { pressed } = this;
    this.pressed = undefined;
    if (!pressed?.control || !((pressed.control.bits | stateOf(pressed.control.el, "")) & StateBit.draggable)) {
      if (getSelection()?.isCollapsed !== false)
        this.cannotRecord("a drag of something that jev does not see as movable");
      return;
    }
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
    this.flush();
    const el = focusedElement();
    const text = chordOf(event);
    this.keyed = true;
    const meaning = meaningOf(event, el);
    if (meaning === "step") {
      this.entering = event.key === "Enter";
      const isAimed = this.entering && this.field !== el && !!controlAround(el);
      this.report("keys", isAimed ? sight(el) : undefined, { text });
    } else if (meaning === "stepIfHandled") {
      this.afterReaction(() => event.defaultPrevented && this.report("keys", undefined, { text }));
    } else if (meaning === "press") this.report("click", sight(el));
    else if (meaning === "formatting") this.cannotRecord(`the formatting of ${text}; only the text is kept`);
    else if (meaning === "stepUnlessTyped" && el) this.watchEnter(el, text);
    else if (el && takesText(el)) this.watchText(el);
  }

  /** Enter begins a line in one box, and sends the text in the next. @param {Element} el @param {string} chord */
  watchEnter(el, chord) {
    const size = () => (el instanceof HTMLTextAreaElement ? el.value : el.innerHTML).length;
    const [before, text, seen] = [size(), textOf(el), this.field === el ? undefined : sight(el)];
    this.afterReaction(() => {
      const kept = el.isConnected && textOf(el).length >= text.length;
      if (kept && (size() > before || textOf(el) !== text)) this.typed(el);
      else this.report("keys", seen, { text: chord });
    });
  }

  /** An editor that cancels beforeinput, and writes the text itself, fires no input event. @param {Element} el */
  watchText(el) {
    const before = textOf(el);
    this.afterReaction(() => el.isConnected && textOf(el) !== before && this.typed(el, true));
  }

  /** @param {Event} event */
  beforeinput(event) {
    const el = originOf(event);
    if (el && !this.waiting.length && takesText(el)) this.watchText(el);
  }

  /** @param {Event} event */
  paste(event) {
    this.beforeinput(event);
  }

  pagehide() {
    this.flush();
  }

  /** @param {Element} el */
  typed(el, onlyIfScripted = false) {
    // A plain field has fired input. What a script then makes of the text, it will make of it again.
    if (onlyIfScripted && matches(el, "input") && this.field === el) return;
    const seen = this.field === el ? undefined : sight(el);
    const text = textOf(el);
    if (seen && !seen.control) return this.cannotRecord("typing into something that jev does not see as a field");
    if (!seen && text === this.text) return;
    if (text.length >= MAX_VALUE) this.cannotRecord(`text beyond ${MAX_VALUE} characters in one field`);
    this.report("type", seen, { text });
    [this.field, this.text] = [el, text];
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
    } else this.typed(el);
  }
}

/** Starts to report, in a browser that jev opened for recording. */
export function startRecorder() {
  const send = /** @type {{jevReport?: (report: string) => void}} */ (globalThis).jevReport;
  if (!send) return;
  const recorder = new Recorder(send);
  const kinds = /** @type {const} */ ([
    "pointerover",
    "pointerdown",
    "pointerup",
    "drop",
    "dblclick",
    "click",
    "keydown",
    "keyup",
    "beforeinput",
    "paste",
    "input",
    "pagehide",
  ]);
  for (const kind of kinds) {
    const handle = /** @type {(event: Event) => void} */ (recorder[kind]);
    addEventListener(kind, (event) => event.isTrusted && handle.call(recorder, event), true);
  }
  if (window !== top || !location.protocol.startsWith("http")) return;
  // The navigate event fires for what the page starts, and not for the address bar or the back button.
  /** @type {{navigation?: EventTarget}} */ (globalThis).navigation?.addEventListener("navigate", (event) => {
    const { navigationType, destination } =
      /** @type {Event & {navigationType: string, destination: {sameDocument: boolean}}} */ (event);
    if (navigationType !== "traverse" && !destination.sameDocument) recorder.report("leave");
  });
  const [timing] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  recorder.report("arrive", undefined, {
    text: location.href,
    state: !document.referrer || timing?.type !== "navigate",
  });
  addEventListener(
    "pageshow",
    (event) => event.persisted && recorder.report("arrive", undefined, { text: location.href, state: true }),
  );
}
