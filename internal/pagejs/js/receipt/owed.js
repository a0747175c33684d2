// Waits for what an op has put off: a search or a save behind a debounce, or a write behind an undo window.
import { openWork, settle, waitUntil } from "../input/settle.js";
import { whenTold, whenToldFacts } from "../observe/bridge.js";
import { sourceText } from "../observe/dom.js";
import { lineage } from "../observe/tree.js";
import { BUTTONS, FIELDS, isShort, isShown } from "./looks.js";
import { standingMessages } from "./messages.js";

/** @typedef {{url: string, op: number, carries: boolean, unheeded: boolean}} Write */
/**
 * A write that an op may yet make. It is settled by that write, or when no sign of it is left.
 * One of a field is waited for before the next press.
 * @typedef {{op: number, ofField: boolean, longestTimer: number, sign?: () => boolean}} Debt
 */

const LONGEST_DEBOUNCE = 5000;
const LONGEST_UNDO = 10_500;
/** How long a server that can push gets to take a choice back. */
const PUSH_WAIT = 1000;
const IN_PROGRESS = /(…|\.\.\.)\s*$/;

/** @type {Write[]} */
let writes = [];
/** @type {Debt[]} */
let debts = [];
/** @type {Set<number>} */
const opsThatWrote = new Set();
let lastWriteAt = 0;
let serverPushes = false;

whenTold("pushes", () => {
  serverPushes = true;
});

whenToldFacts("write", (/** @type {Write} */ write) => {
  if (writes.length < 200) writes.push(write);
  if (!write.unheeded || write.url === "" || URL.parse(write.url)?.origin === origin) opsThatWrote.add(write.op);
  lastWriteAt = performance.now();
});

/** The writes that the page's scripts have made since this was last called. */
export function takeWrites() {
  const { op } = openWork();
  const taken = writes;
  writes = [];
  return taken.map((write) => ({ ...write, background: write.op < 2, earlier: write.op !== op }));
}

/** @param {Element} message @returns {Element | undefined} a button with words, such as one that undoes */
function offerIn(message) {
  const box = lineage(message)
    .slice(0, 3)
    .findLast(
      (at) => isShort(at) && !at.querySelector(FIELDS) && sourceText(at).length < sourceText(message).length + 40,
    );
  const controls = [...(box?.querySelectorAll(`${BUTTONS}, a`) ?? [])];
  return controls.find((control) => /\p{L}{2}/u.test(sourceText(control)) && isShown(control));
}

/** A choice that has been written may yet be taken back over a socket, an event stream or a long poll. */
export function noteChoice() {
  const { op, open } = openWork();
  const isPolling = open.some((work) => work.kind === "request" && work.op < 2);
  if (!opsThatWrote.has(op) || !(serverPushes || isPolling)) return;
  const until = performance.now() + PUSH_WAIT;
  debts.push({ op, ofField: true, longestTimer: 0, sign: () => performance.now() < until });
}

/** Notes what the op that is ending may still owe. @param {"type" | "set" | "press"} kind */
export function noteDebt(kind) {
  const { op, open } = openWork();
  const pending = open.filter((work) => work.op === op && work.kind !== "request");
  const messages = standingMessages();
  const progress = messages.find(({ said }) => IN_PROGRESS.test(said.text) && said.text.length < 40);
  if (op < 2 || (!pending.length && !progress) || (kind === "press" && opsThatWrote.has(op) && !progress)) return;
  const offer = messages.map(({ el }) => offerIn(el)).find(Boolean);
  const debt = { op, ofField: kind === "type", longestTimer: LONGEST_DEBOUNCE };
  if (progress) {
    const sign = () => progress.el.isConnected && isShown(progress.el) && IN_PROGRESS.test(sourceText(progress.el));
    debts.push({ ...debt, sign });
  } else if (offer && kind !== "type") {
    const since = performance.now();
    const counts = pending.some((work) => work.kind === "repeat" || work.delayed <= 1050);
    debts.push({ ...debt, longestTimer: LONGEST_UNDO, sign: () => counts && isShown(offer) && lastWriteAt < since });
  } else if (kind === "type" || (!opsThatWrote.has(op) && pending.length > messages.length) || !messages.length) {
    // One timer for each message is its lifetime.
    debts.push(debt);
  }
}

/** @param {Debt} debt @param {ReturnType<typeof openWork>["open"]} open */
function isOpen({ op, ofField, longestTimer, sign }, open) {
  const own = open.filter((work) => work.op === op && work.kind !== "repeat" && work.delayed <= longestTimer);
  if (own.some((work) => work.kind === "request") || sign?.()) return true;
  return own.length > 0 && (!opsThatWrote.has(op) || (ofField && !standingMessages().length));
}

export function owes() {
  const { open } = debts.length ? openWork() : { open: [] };
  debts = debts.filter((debt) => isOpen(debt, open));
  return debts.length > 0;
}

/** @param {boolean} fieldsOnly an undo window is not waited out before a press, which may be the undo */
export async function awaitDebts(fieldsOnly) {
  const due = debts.filter((debt) => debt.ofField || !fieldsOnly);
  if (!due.length) return;
  const isSettled = () => {
    const { open } = openWork();
    return !due.some((debt) => isOpen(debt, open));
  };
  await waitUntil(isSettled, fieldsOnly ? LONGEST_DEBOUNCE : LONGEST_UNDO);
  debts = debts.filter((debt) => !due.includes(debt));
  await settle(500);
}
