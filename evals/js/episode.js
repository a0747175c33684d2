/**
 * @typedef {object} WobGlobals What a MiniWoB++ page defines.
 * @property {{seedrandom(seed: number): void}} Math
 * @property {{EPISODE_MAX_TIME: number, cover_div: HTMLElement, startEpisodeReal(): void,
 *   hideDisplay(): void, getUtterance(): string | {utterance: string}}} core
 * @property {boolean} WOB_TASK_READY
 * @property {boolean} WOB_DONE_GLOBAL
 * @property {number} WOB_RAW_REWARD_GLOBAL
 */

/**
 * Starts an episode in the page's main world. The goal, and later the verdict, go to the harness's server.
 * @param {number} seed
 */
// biome-ignore lint/correctness/noUnusedVariables: Go appends the call.
async function startEpisode(seed) {
  const wob = /** @type {WobGlobals} */ (/** @type {unknown} */ (window));
  /** @param {() => unknown} holds */
  const until = (holds) =>
    new Promise((wake) => {
      if (holds()) return wake(null);
      const timer = setInterval(() => holds() && wake(clearInterval(timer)), 5);
    });
  await until(() => document.getElementById("sync-task-cover"));
  wob.Math.seedrandom(seed);
  wob.core.EPISODE_MAX_TIME = 1e6;
  wob.core.startEpisodeReal();
  // The cover returns at the end, and a click on it would start another episode.
  wob.core.cover_div.onclick = null;
  wob.core.hideDisplay();
  await until(() => wob.WOB_TASK_READY);
  const said = wob.core.getUtterance();
  // Some tasks return their parsed answer beside the words, which the agent must not see.
  navigator.sendBeacon("/__goal", typeof said === "string" ? said : said.utterance);
  await until(() => wob.WOB_DONE_GLOBAL);
  navigator.sendBeacon("/__reward", String(wob.WOB_RAW_REWARD_GLOBAL));
}
