// What kind of page an op has led to.
import { matches } from "../observe/dom.js";
import { squeeze } from "../observe/tree.js";
import { BUTTONS, FIELDS, isShown } from "./looks.js";

/** Mirrored by PageKind in receipt.go. */
export function pageKind() {
  const fields = [...document.querySelectorAll(FIELDS)]
    .slice(0, 50)
    .filter((field) => isShown(field) && !matches(field, "[type=checkbox], [type=radio], [type=search], select"));
  const passwords = fields.filter((field) => matches(field, "[type=password]"));
  return {
    title: squeeze(document.title).slice(0, 500),
    heading: squeeze(document.querySelector("h1")?.textContent).slice(0, 500),
    fields: fields.length,
    passwords: passwords.length,
    links: [...document.links].slice(0, 200).filter(isShown).length,
    newPassword: passwords.some((field) => matches(field, "[autocomplete=new-password]")),
  };
}

/**
 * A site shows a flash message once and a banner every time, so the page is asked for again.
 * @param {string[]} texts @returns {Promise<boolean[]>} for each, whether the page always has it
 */
export async function alwaysShows(texts) {
  const answer = await fetch(location.origin + location.pathname, { signal: AbortSignal.timeout(5000) });
  const again = new DOMParser().parseFromString(await answer.text(), "text/html");
  for (const unseen of again.querySelectorAll(`script, template, [hidden], .hidden, ${BUTTONS}`)) unseen.remove();
  const letters = (/** @type {string | null} */ text) => text?.replace(/[^\p{L}\p{N}]/gu, "") ?? "";
  const page = letters(again.body.textContent);
  // A page that holds little else is there to show that message.
  return texts.map((text) => answer.ok && page.includes(letters(text)) && page.length > 1.5 * letters(text).length);
}
