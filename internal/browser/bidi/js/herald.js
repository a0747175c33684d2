/**
 * Tells what BiDi tells late or never: "" when the page has asked for a new window, and the address
 * after a move through history that stays in the document.
 * It runs in the page's world after the hook, so an op waits for its timer as for the page's own.
 * @param {(message: string) => void} tell
 */
(tell) => {
  const later = setTimeout.bind(window);
  window.open = new Proxy(window.open, {
    apply(open, self, args) {
      if (!args[1] || args[1] === "_blank") tell("");
      return Reflect.apply(open, self, args);
    },
  });
  /** @param {Event} event */
  const watch = (event) => {
    const opener = event.type === "submit" ? "form" : "a[href]:not([download]), area[href]";
    const source = event.composedPath().find((at) => at instanceof Element && at.matches(opener));
    if (!(source instanceof Element)) return;
    const target = source.getAttribute("target") ?? document.querySelector("base")?.target;
    const middle = event.type === "auxclick" && /** @type {MouseEvent} */ (event).button === 1;
    if (middle || (target === "_blank" && event.type !== "auxclick")) later(() => event.defaultPrevented || tell(""));
  };
  for (const type of ["click", "auxclick", "submit"]) addEventListener(type, watch, true);
  addEventListener("popstate", () => tell(location.href), true);
};
