/** Gives the isolated world its way to tell that a download link was followed. @param {(message: string) => void} tell */
(tell) => {
  Object.assign(globalThis, { jevExpectsDownload: tell });
};
