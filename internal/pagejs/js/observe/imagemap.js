// The areas of an image map, which have no boxes of their own.

/** @param {HTMLImageElement} image @returns {HTMLAreaElement[]} */
export function areasOf(image) {
  if (!image.useMap) return [];
  const name = CSS.escape(image.useMap.slice(1));
  const map = /** @type {Document} */ (image.getRootNode()).querySelector(`map[name="${name}"], map[id="${name}"]`);
  return [...(map?.querySelectorAll("area") ?? [])];
}

/** @param {HTMLAreaElement} area */
export function imageOf(area) {
  const images = /** @type {Document} */ (area.getRootNode()).querySelectorAll("img");
  return [...images].find((image) => areasOf(image).includes(area) && image.checkVisibility());
}

/** @param {HTMLAreaElement} area @param {HTMLImageElement} [image] @returns {DOMRect} */
export function boxOfArea(area, image = imageOf(area)) {
  const whole = image?.getBoundingClientRect() ?? new DOMRect();
  const numbers = area.coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  if (numbers.length < 3 || /^default$/i.test(area.shape)) return whole;
  const [x, y, radius] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, i) => i % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(whole.left + left, whole.top + top, Math.max(...xs) - left, Math.max(...ys) - top);
}
