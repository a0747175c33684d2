// Tracks messages that may bring an answer: to a WebSocket, to a worker, and from the page to itself.
import { apply, intercept, listen, tell, tellFacts } from "./bus.js";
import { BACKGROUND, causeAfter, startWork } from "./causes.js";

const { construct } = Reflect;
const nativeTimeout = setTimeout.bind(window);
const nativeClear = clearTimeout.bind(window);
// An acknowledgement often comes just ahead of the answer.
const AFTER_REPLY = 40;
const MUTE_PATIENCE = 150;

/** @typedef {{patience: number, timer: number, waiting: (() => void)[]}} Channel */
/** @type {WeakMap<EventTarget, Channel>} */
const channels = new WeakMap();

/** @param {Channel} channel @param {number} delay @param {number} nextPatience */
function finishIn(channel, delay, nextPatience) {
  nativeClear(channel.timer);
  channel.timer = nativeTimeout(() => {
    channel.patience = nextPatience;
    for (const finish of channel.waiting.splice(0)) finish();
  }, delay);
}

/**
 * Nothing says whether a message will be answered, so a channel that has stayed mute gets less time.
 * @param {EventTarget} port @param {number} patience
 */
function awaitReply(port, patience) {
  const cause = causeAfter(0);
  if (cause === BACKGROUND) return;
  const channel = channels.get(port) ?? { patience, timer: 0, waiting: [] };
  if (!channels.has(port)) {
    channels.set(port, channel);
    apply(listen, port, ["message", () => channel.waiting.length && finishIn(channel, AFTER_REPLY, patience)]);
  }
  channel.waiting.push(startWork(cause, "request"));
  finishIn(channel, channel.patience, Math.max(MUTE_PATIENCE, channel.patience / 2));
}

intercept(WebSocket.prototype, "send", (native, self, args) => {
  apply(native, self, args);
  tellFacts("write", { url: "", op: causeAfter(0).op, carries: false, unheeded: true });
  awaitReply(self, 2000);
});
intercept(Worker.prototype, "postMessage", (native, self, args) => {
  apply(native, self, args);
  awaitReply(self, 2500);
});

// A server that can push may answer a write that way, long after its status.
for (const name of /** @type {const} */ (["WebSocket", "EventSource"])) {
  const owner = /** @type {any} */ (window);
  owner[name] = new Proxy(owner[name], {
    construct(native, args, kind) {
      const channel = construct(native, args, kind);
      apply(listen, channel, ["open", () => tell("pushes")]);
      return channel;
    },
  });
}

// Frameworks put off their drawing by posting a message to themselves. One of ours, posted after it, shows when it has run.
/** @type {(() => void)[]} */
const postedWork = [];
const echo = new MessageChannel();
const postEcho = echo.port2.postMessage.bind(echo.port2, null);
echo.port1.onmessage = () => postedWork.shift()?.();
intercept(MessagePort.prototype, "postMessage", (native, self, args) => {
  apply(native, self, args);
  const cause = causeAfter(0);
  if (cause === BACKGROUND) return;
  postedWork.push(startWork(cause, "timer"));
  postEcho();
});
