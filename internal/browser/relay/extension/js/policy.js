// What jev may ask of a lent tab. chrome.debugger itself would hand over every site's cookies, and open any page.

const WHOLE_DOMAINS = new Set(["Emulation", "Fetch", "Input", "Runtime"]);
const COMMANDS = new Set(
  `DOM.describeNode DOM.resolveNode DOM.setFileInputFiles Network.enable Network.emulateNetworkConditions
  Page.addScriptToEvaluateOnNewDocument Page.captureScreenshot Page.createIsolatedWorld Page.enable
  Page.getNavigationHistory Page.handleJavaScriptDialog Page.navigate Page.navigateToHistoryEntry Page.printToPDF
  Page.reload Page.setInterceptFileChooserDialog Page.startScreencast Page.stopLoading Page.stopScreencast
  Target.setAutoAttach`.split(/\s+/),
);
const INPUT = /^(Input\.|DOM\.setFileInputFiles|Page\.(navigate|reload|handleJavaScriptDialog))/;

/** jev knows a refusal by how it begins. @param {string} method */
export function refusal(method) {
  if (/^Storage\.|Cookie/.test(method)) return new Error("a lent tab keeps its browser's cookies and storage from jev");
  if (method === "Target.createTarget") return new Error("a lent tab lets jev open no other tab");
  if (method === "Target.closeTarget") return new Error("a lent tab is closed only by its owner");
  if (method === "Target.createBrowserContext") return new Error("a lent tab has no sessions apart from its own");
  return new Error(`a lent tab does not offer ${method}`);
}

/** Throws unless a command may go to the tab. @param {string} method @param {any} params @param {boolean} paused */
export function check(method, params, paused) {
  if (!COMMANDS.has(method) && !WHOLE_DOMAINS.has(method.split(".")[0])) throw refusal(method);
  // The protocol spells it so.
  if (params.grantUniveralAccess) throw refusal("access across origins");
  if (method === "Page.navigate" && !/^(https?:|about:blank$)/i.test(params.url)) throw refusal("such addresses");
  if (paused && INPUT.test(method)) throw new Error("a lent tab takes no input while it is paused");
}

/** These events list the cookies of every site that the page loads from. @param {string} method */
export function isWithheld(method) {
  return method.endsWith("ExtraInfo");
}
