// The page functions that act/receipt and the runner call.
import { liftGuard } from "../input/guard.js";
import { beginOp, endOp, isLoading, settle, waitUntil } from "../input/settle.js";
import { typedValue } from "../input/typing.js";
import { controlOf } from "../observe/refs.js";
import { isTextEntry } from "../observe/role.js";
import { focusedElement } from "../observe/tree.js";
import { heldBy, isSearch, leaveField, submitsTypedForm } from "./leave.js";
import { messagesHeard, messagesOnPage } from "./messages.js";
import { awaitDebts, noteChoice, noteDebt, owes, takeWrites } from "./owed.js";
import { alwaysShows, pageKind } from "./page.js";

/** Mirrored by Answer in receipt.go. @param {Element} [pressed] */
function answer(pressed) {
  const focused = focusedElement();
  return {
    said: messagesHeard(),
    writes: takeWrites(),
    owes: owes(),
    focusOnField: !!pressed && !!focused && focused !== pressed && isTextEntry(focused),
  };
}

/** @param {number} ref @param {number} limit @param {"type" | "set" | "press"} kind */
async function finish(ref, limit, kind) {
  const guarded = liftGuard();
  const control = controlOf(ref);
  const face = control?.face;
  const since = performance.now();
  if (guarded.admitted || !guarded.blocked) await settle(limit, face);
  if (isLoading(face)) {
    await waitUntil(() => !isLoading(face), 12_000);
    await settle(limit, face);
  }
  noteDebt(kind);
  if (kind === "set") noteChoice();
  if (kind === "type" && face && isSearch(face)) await awaitDebts(true);
  endOp();
  const held = kind !== "press" && control?.el.isConnected ? heldBy(control) : null;
  const waited = Math.floor(performance.now() - since);
  return { ...guarded, waited, ...answer(face), ...(kind === "type" && typedValue(face)), held };
}

/** @param {number} ref what is about to be pressed, or 0 @param {"press" | "pause" | "end"} occasion */
async function leave(ref, occasion) {
  const next = controlOf(ref)?.el;
  if (!submitsTypedForm(next)) await awaitDebts(true);
  const earlier = takeWrites();
  beginOp(next ?? null, true);
  const outcome = leaveField(next, occasion);
  await settle(5000);
  noteDebt("set");
  endOp();
  const now = answer();
  return { ...now, outcome, writes: [...earlier, ...now.writes] };
}

export const receiptFunctions = {
  finish,
  leave,
  pageKind,
  alwaysShows,
  messagesHeard,
  messagesOnPage,
  settleDebts: async () => {
    await awaitDebts(false);
    return answer();
  },
  held: (/** @type {number[]} */ refs) =>
    refs.map((ref) => {
      const control = controlOf(ref);
      return control ? heldBy(control) : null;
    }),
};
