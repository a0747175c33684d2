/** The extension APIs, which the type checker's libraries lack. */
export const chrome = /** @type {any} */ (globalThis).chrome;
