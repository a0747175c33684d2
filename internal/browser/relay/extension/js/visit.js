// One jev's stay in the lent tab. To jev it is a whole browser, which has that tab and its popups and nothing else.
import { chrome } from "./chrome.js";
import { check, isWithheld, refusal } from "./policy.js";

/** @typedef {{tabId: number, sessionId?: string}} Debuggee */
/** @typedef {{send(message: object): void, isPaused(): boolean, did(text: string): void}} Owner */

const LOSS_WAIT_MS = 3000;
/** Chromium's own words, which jev takes for a document that has gone. */
const NO_SESSION = "Session with given id not found.";

/** The last visit's debuggers must be gone before the next attaches. @type {Promise<unknown>} */
let detaching = Promise.resolve();

/** @param {number} tabId */
const sessionOf = (tabId) => `tab-${tabId}`;

/** @param {number} tabId */
async function targetOf(tabId) {
  const targets = await chrome.debugger.getTargets();
  const { id, url, title } = targets.find((/** @type {{tabId?: number}} */ target) => target.tabId === tabId);
  return { targetId: id, type: "page", url, title };
}

/** The browser's own refusals come as JSON. @param {Error} error */
function messageOf({ message }) {
  return message.startsWith("{") ? JSON.parse(message).message : message;
}

export class Visit {
  /** Tabs, and their frames and workers, by session. @type {Map<string, Debuggee>} */
  #sessions = new Map();
  /** The target id of each tab that is attached. @type {Map<number, string>} */
  #targets = new Map();
  #over = false;
  #tabId;
  #owner;

  /** @param {number} tabId @param {Owner} owner */
  constructor(tabId, owner) {
    this.#tabId = tabId;
    this.#owner = owner;
  }

  /** @param {object} message */
  #send(message) {
    if (!this.#over) this.#owner.send(message);
  }

  /** Nothing is awaited before a command is passed on, so commands keep their order.
   * @param {{id: number, sessionId?: string, method: string, params: any}} command */
  async answer({ id, sessionId, method, params }) {
    try {
      const result = await (sessionId ? this.#askTab(sessionId, method, params) : this.#askBrowser(method, params));
      this.#send({ id, result: result ?? {} });
    } catch (error) {
      this.#send({ id, error: { message: messageOf(/** @type {Error} */ (error)) } });
    }
  }

  /** @param {string} sessionId @param {string} method @param {any} params */
  #askTab(sessionId, method, params) {
    const debuggee = this.#sessions.get(sessionId);
    if (!debuggee) throw new Error(NO_SESSION);
    check(method, params, this.#owner.isPaused());
    return chrome.debugger.sendCommand(debuggee, method, params).catch(async (/** @type {Error} */ error) => {
      // Any error but the protocol's own may mean that the tab is lost. jev should hear the cause of that first.
      if (!error.message.startsWith("{")) await new Promise((resolve) => setTimeout(resolve, LOSS_WAIT_MS));
      throw this.#sessions.has(sessionId) ? error : new Error(NO_SESSION);
    });
  }

  /** @param {string} method @param {any} params */
  async #askBrowser(method, params) {
    switch (method) {
      case "Jev.did":
        return this.#owner.did(params.text);
      case "Browser.getVersion":
        return { product: navigator.userAgent.match(/\w*Chrome\/\S+/)?.[0], userAgent: navigator.userAgent };
      case "Target.setDiscoverTargets":
      case "Browser.setDownloadBehavior":
        return {};
      case "Target.getTargets":
        return { targetInfos: [await targetOf(this.#tabId)] };
      case "Target.attachToTarget":
        return this.#attach(this.#tabId);
      case "Target.detachFromTarget":
        return this.#detach(this.#tabId);
      case "Target.closeTarget":
        for (const [tabId, targetId] of this.#targets) {
          if (targetId === params.targetId && tabId !== this.#tabId) return chrome.tabs.remove(tabId);
        }
    }
    throw refusal(method);
  }

  /** @param {number} tabId @param {string} [openerId] */
  async #attach(tabId, openerId) {
    await detaching;
    await chrome.debugger.attach({ tabId }, "1.3").catch((/** @type {Error} */ error) => {
      throw new Error(`a lent tab cannot be worked in as it is now: ${error.message}`);
    });
    const targetInfo = { ...(await targetOf(tabId)), openerId };
    const sessionId = sessionOf(tabId);
    this.#targets.set(tabId, targetInfo.targetId);
    this.#sessions.set(sessionId, { tabId });
    if (this.#over) return this.#detach(tabId);
    this.#send({ method: "Target.attachedToTarget", params: { sessionId, targetInfo } });
  }

  /** @param {number} tabId */
  #detach(tabId) {
    this.forget(tabId);
    detaching = Promise.allSettled([detaching, chrome.debugger.detach({ tabId })]);
  }

  /** @param {number} openerTabId @param {number} tabId */
  takePopup(openerTabId, tabId) {
    const opener = this.#targets.get(openerTabId);
    // A popup may close at once, or show a page that extensions may not touch.
    if (opener) this.#attach(tabId, opener).catch(() => {});
  }

  /** @param {number} tabId */
  forget(tabId) {
    this.#targets.delete(tabId);
    for (const [sessionId, debuggee] of this.#sessions) {
      if (debuggee.tabId !== tabId) continue;
      this.#sessions.delete(sessionId);
      this.#send({ method: "Target.detachedFromTarget", params: { sessionId } });
    }
  }

  /** Passes an event on. @param {Debuggee} source @param {string} method @param {any} params */
  tell({ tabId, sessionId }, method, params) {
    if (!this.#targets.has(tabId) || isWithheld(method)) return;
    if (method === "Target.attachedToTarget")
      this.#sessions.set(params.sessionId, { tabId, sessionId: params.sessionId });
    if (method === "Target.detachedFromTarget") this.#sessions.delete(params.sessionId);
    const named = method.replace("Page.download", "Browser.download");
    this.#send({ method: named, sessionId: sessionId ?? sessionOf(tabId), params });
  }

  /** Takes the debugger off every tab, and with it all that jev set up there. */
  leave() {
    this.#over = true;
    for (const tabId of [...this.#targets.keys()]) this.#detach(tabId);
  }
}
