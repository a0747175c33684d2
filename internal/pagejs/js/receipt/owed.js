// Waits for what an op has put off: a search or a save behind a debounce, or a write behind an undo window.
import { openWork, settle, waitUntil } from "../input/settle.js";
import { whenToldFacts } from "../observe/bridge.js";
import { sourceText } from "../observe/dom.js";
import { lineage } from "../observe/tree.js";
import { BUTTONS, FIELDS, isShort, isShown } from "./looks.js";
import { standingMessages } from "./messages.js";

/** @typedef {{url: string, op: number, carries: boolean, unheeded: boolean}} Write */
/**
 * A write that an op may yet make. It is settled by that write, or when no sign of it is left.
 * @typedef {{op: number, typed: boolean, longestTimer: number, sign?: () => boolean}} Debt
 */

const LONGEST_DEBOUNCE = 5000;
const LONGEST_UNDO = 10_500;
const IN_PROGRESS = /(…|\.\.\.)\s*$/;

/** @type {Write[]} */
let writes = [];
/** @type {Debt[]} */
let debts = [];
/** @type {Set<number>} */
const opsThatWrote = new Set();
let lastWriteAt = 0;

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

/** Notes what the op that is ending may still owe. @param {"type" | "set" | "press"} kind */
export function noteDebt(kind) {
  const { op, open } = openWork();
  const pending = open.filter((work) => work.op === op && work.kind !== "request");
  const messages = standingMessages();
  const progress = messages.find(({ said }) => IN_PROGRESS.test(said.text) && said.text.length < 40);
  if (op < 2 || (!pending.length && !progress) || (kind === "press" && opsThatWrote.has(op) && !progress)) return;
  const offer = messages.map(({ el }) => offerIn(el)).find(Boolean);
  const debt = { op, typed: kind === "type", longestTimer: LONGEST_DEBOUNCE };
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
function isOpen({ op, typed, longestTimer, sign }, open) {
  const own = open.filter((work) => work.op === op && work.kind !== "repeat" && work.delayed <= longestTimer);
  if (own.some((work) => work.kind === "request") || sign?.()) return true;
  return own.length > 0 && (!opsThatWrote.has(op) || (typed && !standingMessages().length));
}

export function owes() {
  const { open } = debts.length ? openWork() : { open: [] };
  debts = debts.filter((debt) => isOpen(debt, open));
  return debts.length > 0;
}

/** @param {boolean} typedOnly an undo window is not waited out before a press, which may be the undo */
export async function awaitDebts(typedOnly) {
  const due = debts.filter((debt) => debt.typed || !typedOnly);
  if (!due.length) return;
  const isSettled = () => {
    const { open } = openWork();
    return !due.some((debt) => isOpen(debt, open));
  };
  await waitUntil(isSettled, typedOnly ? LONGEST_DEBOUNCE : LONGEST_UNDO);
  debts = debts.filter((debt) => !due.includes(debt));
  await settle(500);
}
