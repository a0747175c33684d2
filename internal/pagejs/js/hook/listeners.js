// Reports what the isolated world cannot see: listeners and closed shadow roots.
import { EVENT_KINDS, POINT } from "../observe/signals.js";
import { apply, dispatch, intercept, NativeMouseEvent, tell, whenAsked } from "./bus.js";

const MAX_UNREPORTED = 200_000;
const NativeWeakRef = WeakRef;
const NativeElement = Element;

/** @type {{target: WeakRef<EventTarget>, kind: number}[]} */
let unreported = [];

/** @param {EventTarget} target @param {string} type */
function noteListener(target, type) {
  const kind = EVENT_KINDS.get(type);
  if (kind && unreported.length < MAX_UNREPORTED) unreported.push({ target: new NativeWeakRef(target), kind });
}

/** An element in a shadow tree would arrive as its host, so it is pointed at by an event of its own. */
function reportListeners() {
  const batch = unreported;
  unreported = [];
  for (const entry of batch) {
    const target = entry.target.deref();
    if (!target) continue;
    if (!(target instanceof NativeElement) || target.getRootNode() === document) tell("listens", entry.kind, target);
    else if (!target.isConnected) unreported.push(entry);
    else {
      apply(dispatch, target, [new NativeMouseEvent(POINT, { composed: true })]);
      tell("listens", entry.kind);
    }
  }
}

whenAsked("report", reportListeners);

intercept(EventTarget.prototype, "addEventListener", (native, self, args) => {
  const result = apply(native, self, args);
  noteListener(self ?? window, args[0]);
  return result;
});

for (const owner of [HTMLElement.prototype, SVGElement.prototype, Document.prototype]) {
  for (const type of EVENT_KINDS.keys()) {
    const property = Object.getOwnPropertyDescriptor(owner, `on${type}`);
    if (!property) continue;
    intercept(property, "set", (native, self, args) => {
      apply(native, self, args);
      if (args[0]) noteListener(self, type);
    });
    Object.defineProperty(owner, `on${type}`, property);
  }
}

// A courier crosses the bus while detached, and then shows the way by standing in the root.
intercept(Element.prototype, "attachShadow", (native, self, args) => {
  const root = apply(native, self, args);
  tell("attached");
  if (root.mode === "closed") {
    const courier = document.createComment("");
    tell("courier", 0, courier);
    root.append(courier);
    tell("root");
    courier.remove();
  }
  return root;
});
