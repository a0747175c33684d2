// Tracks requests, and tells which of them are the page's own business and which carry what was typed.
import { apply, intercept, listen, tellFacts } from "./bus.js";
import { BACKGROUND, causeAfter, runAs, startWork } from "./causes.js";

/** @typedef {{method: string, url: string, body?: unknown, unheeded?: boolean}} Asked */

// A request that was held this long, and is made again as it ends, is a long poll.
const SHORTEST_LONG_POLL = 2000;
const RENEWAL_GAP = 1000;
const SHORTEST_TYPED = 3;
const { finally: nativeFinally } = Promise.prototype;

/** The latest request of each shape. @type {Map<string, {op: number, started: number, ended: number}>} */
const latest = new Map();
/** What was last typed into each of the last few fields. @type {Map<EventTarget, string>} */
const typed = new Map();

apply(listen, window, [
  "input",
  (/** @type {Event} */ event) => {
    const field = event.composedPath()[0];
    if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return;
    if (typed.size > 50) typed.clear();
    if (/^(checkbox|radio)$/.test(field.type)) return;
    typed.set(field, field.value.slice(0, 60));
  },
  true,
]);

/** @param {unknown} body @param {URL} address */
function carriesTyped(body, address) {
  if (!typed.size) return false;
  const parts = [address.searchParams, body].flatMap((part) => {
    if (typeof part === "string") return [part, ...new URLSearchParams(part.slice(0, 100_000)).values()];
    return part instanceof URLSearchParams || part instanceof FormData ? [...part.values()] : [];
  });
  const spellings = [...typed.values()]
    .filter((text) => text.length >= SHORTEST_TYPED)
    .flatMap((text) => [text, JSON.stringify(text).slice(1, -1)]);
  return parts.some((part) => typeof part === "string" && spellings.some((text) => part.includes(text)));
}

/** @param {string} shape @param {number} op */
function renewsLongPoll(shape, op) {
  const before = latest.get(shape);
  if (!before || before.op === op) return false;
  const now = performance.now();
  if (!before.ended) return before.op < 2;
  return now - before.ended < RENEWAL_GAP && before.ended - before.started > SHORTEST_LONG_POLL;
}

/** @param {Asked} asked @returns {() => void} call it when the request is over */
function startRequest({ method, url, body, unheeded = false }) {
  const address = URL.parse(url, document.baseURI);
  if (!address) return startReading();
  const verb = method.toUpperCase();
  const shape = `${verb} ${address.origin}${address.pathname} ${[...address.searchParams.keys()]}`;
  const carries = carriesTyped(body, address);
  const startedBy = causeAfter(0);
  const cause = !carries && renewsLongPoll(shape, startedBy.op) ? BACKGROUND : startedBy;
  const request = { op: cause.op, started: performance.now(), ended: 0 };
  if (latest.size > 200) latest.clear();
  latest.set(shape, request);
  if (verb !== "GET" && verb !== "HEAD") tellFacts("write", { url: address.href, op: cause.op, carries, unheeded });
  const finish = startWork(cause, "request");
  return () => {
    request.ended = performance.now();
    finish();
    runAs(cause);
  };
}

/** @returns {() => void} call it when the body is read */
function startReading() {
  const cause = causeAfter(0);
  const finish = startWork(cause, "request");
  return () => {
    finish();
    runAs(cause);
  };
}

intercept(window, "fetch", (native, self, args) => {
  const answer = apply(native, self, args);
  const [resource, options] = args;
  const request = resource instanceof Request ? resource : undefined;
  const finish = startRequest({
    method: String(options?.method ?? request?.method ?? "GET"),
    url: request?.url ?? String(resource),
    body: options?.body,
    unheeded: (options?.mode ?? request?.mode) === "no-cors",
  });
  return apply(nativeFinally, answer, [finish]);
});

/** @type {[any, string][]} */
const BODY_READERS = [
  [Response.prototype, "json"],
  [Response.prototype, "text"],
  [Response.prototype, "blob"],
  [Blob.prototype, "text"],
];
for (const [owner, name] of BODY_READERS) {
  intercept(owner, name, (native, self, args) => apply(nativeFinally, apply(native, self, args), [startReading()]));
}

/** @type {WeakMap<XMLHttpRequest, Asked>} */
const opened = new WeakMap();
intercept(XMLHttpRequest.prototype, "open", (native, self, args) => {
  const result = apply(native, self, args);
  opened.set(self, { method: String(args[0]), url: String(args[1]) });
  return result;
});
intercept(XMLHttpRequest.prototype, "send", (native, self, args) => {
  const result = apply(native, self, args);
  const asked = opened.get(self);
  if (self.readyState === self.DONE || !asked) return result;
  const finish = startRequest({ ...asked, body: args[0] });
  const whenDone = () => self.readyState === self.DONE && finish();
  apply(listen, self, ["readystatechange", whenDone]);
  return result;
});

intercept(Navigator.prototype, "sendBeacon", (native, self, args) => {
  const queued = apply(native, self, args);
  const address = URL.parse(String(args[0]), document.baseURI);
  if (address) tellFacts("write", { url: address.href, op: causeAfter(0).op, carries: false, unheeded: true });
  return queued;
});
