// A stand-in with the globals that the harness uses. Each page defines pose(seed), which returns the goal.
Object.assign(window, { WOB_TASK_READY: false, WOB_DONE_GLOBAL: false, WOB_RAW_REWARD_GLOBAL: 0 });
let seed;
let utterance;
Math.seedrandom = (given) => {
  seed = given;
};
window.core = {
  EPISODE_MAX_TIME: 1,
  startEpisodeReal() {
    Object.assign(window, { WOB_DONE_GLOBAL: false, WOB_RAW_REWARD_GLOBAL: 0 });
    core.cover_div.hidden = true;
    setTimeout(() => core.end(-1), core.EPISODE_MAX_TIME);
    setTimeout(() => {
      utterance = pose(seed);
      window.WOB_TASK_READY = true;
    }, 50);
  },
  hideDisplay: () => document.getElementById("score").remove(),
  getUtterance: () => utterance,
  end(reward) {
    Object.assign(window, { WOB_DONE_GLOBAL: true, WOB_RAW_REWARD_GLOBAL: reward });
    core.cover_div.hidden = false;
  },
};
window.onload = () => {
  document.body.insertAdjacentHTML(
    "beforeend",
    '<p id="score">Last reward</p><div id="sync-task-cover" style="position: fixed; inset: 0">START</div>',
  );
  core.cover_div = document.getElementById("sync-task-cover");
  core.cover_div.onclick = core.startEpisodeReal;
};
