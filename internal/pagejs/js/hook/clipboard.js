// Stands in for the system's clipboard in the page's own world. The file is one function, called with the text it holds.
(/** @type {string} */ written) => {
  const key = Symbol.for("jev.clipboard");
  const page = /** @type {Record<symbol, {text: string}>} */ (/** @type {unknown} */ (globalThis));
  const known = page[key];
  const board = known ?? { text: "" };
  board.text = written;
  if (known) return;
  page[key] = board;

  /** @param {string} text */
  function copy(text) {
    board.text = text;
    dispatchEvent(new CustomEvent("jev-copied", { detail: text }));
  }

  // A page that is not secure has no navigator.clipboard.
  Object.assign(navigator.clipboard ?? {}, {
    readText: async () => board.text,
    read: async () => [new ClipboardItem({ "text/plain": new Blob([board.text], { type: "text/plain" }) })],
    writeText: async (/** @type {unknown} */ text) => copy(String(text)),
    write: async (/** @type {ClipboardItem[]} */ [item]) =>
      copy(item.types.includes("text/plain") ? await (await item.getType("text/plain")).text() : ""),
  });

  function selected() {
    const field = document.activeElement;
    if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return String(getSelection());
    return field.type === "password"
      ? ""
      : field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? undefined);
  }

  /** @param {ClipboardEvent} event */
  function take(event) {
    copy(event.defaultPrevented ? (event.clipboardData?.getData("text/plain") ?? "") : selected());
    event.clipboardData?.clearData();
    // A cut that is cancelled would leave its text in the field.
    if (event.type === "copy") event.preventDefault();
  }

  for (const type of /** @type {const} */ (["copy", "cut"])) {
    // Added as the event sets out, so that it comes after the page's own listeners.
    addEventListener(type, () => addEventListener(type, take, { once: true }), true);
  }
};
