/** Makes the preload script that gives the isolated world a function for talking to jev. @param {string} name */
(name) => (/** @type {(message: string) => void} */ tell) => {
  Object.assign(globalThis, { [name]: tell });
};
