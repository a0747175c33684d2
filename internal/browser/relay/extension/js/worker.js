// The loan of one tab: its start, its pause and its end. The port to jev's host keeps this worker awake.
import { chrome } from "./chrome.js";
import { Visit } from "./visit.js";

const HOST = "jev.relay";
/** A press that is under way may finish, so that no key stays down. */
const PAUSE_GRACE_MS = 1000;

/** @typedef {{lent: boolean, paused: boolean, title: string, detail: string, browser: string}} View */
/** @typedef {{tabId: number, host: any, visit?: Visit, pausedAt?: number, incoming: string}} Loan */

/** @type {Loan | undefined} */
let loan;
/** What the popup says of the loan, or of why there is none. */
let detail = "";
let title = "";
/** @type {Set<any>} */
const popups = new Set();

/** A name for this profile that lasts, by which a command can choose it. @type {Promise<string>} */
const browserName = chrome.storage.local.get({ name: crypto.randomUUID().slice(0, 6) }).then(
  /** @param {{name: string}} stored */
  async (stored) => {
    await chrome.storage.local.set(stored);
    return stored.name;
  },
);

async function show() {
  const browser = await browserName;
  const paused = loan?.pausedAt !== undefined;
  for (const popup of popups) popup.postMessage({ lent: Boolean(loan), paused, title, detail, browser });
  if (!loan) return;
  const { tabId } = loan;
  chrome.action.setBadgeBackgroundColor({ color: paused ? "#f9ab00" : "#188038" });
  chrome.action.setBadgeText({ tabId, text: paused ? "II" : "ON" }).catch(() => {});
}

/** @param {number} tabId @returns {Promise<{title: string, url: string} | undefined>} */
async function pageOf(tabId) {
  const targets = await chrome.debugger.getTargets();
  return targets.find((/** @type {{tabId?: number}} */ target) => target.tabId === tabId);
}

/** Tells the host and the popup what the tab shows now. */
async function describe() {
  const described = loan;
  const page = described && (await pageOf(described.tabId));
  const name = await browserName;
  if (!page || described !== loan) return;
  title = page.title;
  described.host.postMessage({ offer: { name, title, version: chrome.runtime.getManifest().version } });
  show();
}

/** @param {number} tabId */
async function lend(tabId) {
  const page = await pageOf(tabId);
  if (loan) return;
  if (!/^(https?:|about:blank$)/.test(page?.url ?? "")) {
    detail = "Only a web page can be lent. Open a site in this tab first.";
    return show();
  }
  const host = chrome.runtime.connectNative(HOST);
  loan = { tabId, host, incoming: "" };
  detail = "jev has done nothing yet.";
  host.onMessage.addListener((/** @type {any} */ message) => loan?.host === host && hear(message));
  host.onDisconnect.addListener(() => {
    const cause = chrome.runtime.lastError?.message ?? "";
    if (loan?.host === host) end("host", `jev cannot be reached. Run: jev extension install (${cause})`);
  });
  await describe();
}

/** @param {string} reason for jev @param {string} told for the person */
function end(reason, told) {
  if (!loan) return;
  const { host, visit, tabId } = loan;
  loan = undefined;
  [title, detail] = ["", told];
  visit?.leave();
  chrome.action.setBadgeText({ tabId, text: "" }).catch(() => {});
  if (reason !== "host") {
    host.postMessage({ method: "Jev.lost", params: { reason } });
    // Closing the port at once would end the host before it has passed that on.
    setTimeout(() => host.disconnect(), 1000);
  }
  show();
}

function togglePause() {
  if (!loan) return;
  loan.pausedAt = loan.pausedAt === undefined ? Date.now() : undefined;
  loan.host.postMessage({ method: "Jev.paused", params: { paused: loan.pausedAt !== undefined } });
  show();
}

/** @param {{jev?: "came" | "left", part?: string, more?: boolean}} message from the host */
function hear(message) {
  const heard = loan;
  if (!heard) return;
  if (message.jev) {
    heard.visit?.leave();
    [heard.visit, heard.incoming] = [undefined, ""];
    if (message.jev === "came") welcome(heard);
    return;
  }
  heard.incoming += message.part;
  if (message.more) return;
  const command = JSON.parse(heard.incoming);
  heard.incoming = "";
  heard.visit?.answer(command);
}

/** @param {Loan} lent */
function welcome(lent) {
  lent.host.postMessage({ method: "Jev.welcome", params: { paused: lent.pausedAt !== undefined } });
  lent.visit = new Visit(lent.tabId, {
    send: (message) => lent.host.postMessage(message),
    isPaused: () => lent.pausedAt !== undefined && Date.now() - lent.pausedAt > PAUSE_GRACE_MS,
    did(text) {
      detail = `Last, at ${new Date().toLocaleTimeString()}: ${text}`;
      show();
    },
  });
}

chrome.runtime.onConnect.addListener((/** @type {any} */ popup) => {
  popups.add(popup);
  popup.onDisconnect.addListener(() => popups.delete(popup));
  popup.onMessage.addListener((/** @type {{button: string, tabId: number}} */ { button, tabId }) => {
    if (button === "lend") lend(tabId);
    if (button === "pause") togglePause();
    if (button === "takeBack") end("takenBack", "You took the tab back.");
  });
  show();
});

chrome.debugger.onEvent.addListener(
  (/** @type {any} */ source, /** @type {string} */ method, /** @type {any} */ params) =>
    loan?.visit?.tell(source, method, params),
);

chrome.debugger.onDetach.addListener(async (/** @type {{tabId: number}} */ { tabId }, /** @type {string} */ reason) => {
  if (reason === "canceled_by_user") return end("cancelled", "You cancelled the debugging, which ended the loan.");
  if (tabId !== loan?.tabId) return loan?.visit?.forget(tabId);
  // A tab that is closing is listed for a moment longer.
  await new Promise((resolve) => setTimeout(resolve, 300));
  if (tabId === loan?.tabId) end("barred", "The tab showed something that extensions may not touch.");
});

chrome.tabs.onRemoved.addListener((/** @type {number} */ tabId) => {
  if (tabId === loan?.tabId) end("closed", "The lent tab was closed.");
});

// A navigation clears the badge and may change the title.
chrome.tabs.onUpdated.addListener((/** @type {number} */ tabId) => {
  if (tabId === loan?.tabId) describe();
});

// A tab's openerTabId would also name the lent tab for one that the person opens beside it.
chrome.webNavigation.onCreatedNavigationTarget.addListener(
  (/** @type {{sourceTabId: number, tabId: number}} */ { sourceTabId, tabId }) =>
    loan?.pausedAt === undefined && loan?.visit?.takePopup(sourceTabId, tabId),
);
