/**
 * Takes over an HTML5 drag, which Firefox starts for BiDi's pointer and never drops. From then on the
 * pointer's events become drag events.
 * @returns {() => boolean} ends the watch, and tells whether the pointer left this document's reach
 */
() => {
  const dataTransfer = new DataTransfer();
  /** @type {EventTarget | undefined} */
  let source;
  /** @type {EventTarget | undefined} */
  let over;
  let accepted = false;
  let outside = false;

  /** @param {string} type @param {EventTarget | undefined} to @param {MouseEvent} cause @returns {boolean} whether it was cancelled */
  const fire = (type, to, { clientX, clientY, screenX, screenY }) => {
    const init = { bubbles: true, cancelable: true, composed: true, clientX, clientY, screenX, screenY, dataTransfer };
    return to?.dispatchEvent(new DragEvent(type, init)) === false;
  };

  /** @param {MouseEvent} event */
  const move = (event) => {
    let hit = document.elementFromPoint(event.clientX, event.clientY);
    for (let inner = hit; inner; ) {
      hit = inner;
      inner = hit.shadowRoot?.elementFromPoint(event.clientX, event.clientY) ?? null;
      if (inner?.getRootNode() !== hit.shadowRoot) break;
    }
    outside = !hit || hit.matches("iframe, frame");
    fire("drag", source, event);
    if (hit !== over) {
      fire("dragenter", hit ?? undefined, event);
      fire("dragleave", over, event);
      over = hit ?? undefined;
    }
    accepted = fire("dragover", over, event);
  };

  /** @param {Event} any */
  const convert = (any) => {
    const event = /** @type {MouseEvent} */ (any);
    if (!event.isTrusted || (!source && event.type !== "dragstart")) return;
    event.stopImmediatePropagation();
    // A cancelled pointer event would keep its mouse event from coming.
    if (!event.type.startsWith("pointer")) event.preventDefault();
    if (event.type === "dragstart" && !fire("dragstart", event.composedPath()[0], event))
      source = event.composedPath()[0];
    if (event.type === "mousemove") move(event);
    if (event.type === "mouseup") {
      setTimeout(end);
      fire(accepted ? "drop" : "dragleave", over, event);
      fire("dragend", source, event);
    }
  };

  const types = ["dragstart", "pointermove", "mousemove", "pointerup", "mouseup", "click"];
  for (const type of types) addEventListener(type, convert, true);
  const end = () => {
    for (const type of types) removeEventListener(type, convert, true);
    return outside;
  };
  return end;
};
