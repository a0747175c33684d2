// The window under the toolbar's button. It shows what the worker tells it.
import { chrome } from "./chrome.js";

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const worker = chrome.runtime.connect();

/** @param {import("./worker.js").View} view */
function show({ lent, paused, title, detail, browser }) {
  part("state").textContent = lent ? (paused ? "jev is paused" : "A tab is lent to jev") : "No tab is lent";
  part("title").textContent = title;
  part("detail").textContent = detail;
  part("lend").hidden = lent;
  part("pause").hidden = !lent;
  part("takeBack").hidden = !lent;
  part("pause").textContent = paused ? "Go on" : "Pause";
  part("help").textContent = lent
    ? `Give a jev command --my-tab, or --my-tab=${browser} if several browsers lend one.`
    : "jev can then act as you in this tab and its popups, on any site that it opens there. It sees no other tab.";
}

worker.onMessage.addListener(show);
// A worker with nothing lent falls asleep.
worker.onDisconnect.addListener(() => location.reload());
for (const button of ["lend", "pause", "takeBack"]) {
  part(button).addEventListener("click", async () => {
    const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
    worker.postMessage({ button, tabId: tab.id });
  });
}
