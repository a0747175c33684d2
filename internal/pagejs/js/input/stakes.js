// What a page says about a control without words: what it would send, how it looks, and what stands around it.
import { channelsOf } from "../observe/colour.js";
import { closest, contains, matches, sourceText } from "../observe/dom.js";
import { isTextEntry } from "../observe/role.js";
import { lineage, squeeze } from "../observe/tree.js";

export const BUTTONS = "button, input[type=submit], input[type=button], [role=button]";
const BUTTON_LIKE = `${BUTTONS}, a.btn, a.button`;
const FIELDS = "input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), select, textarea";
const EDITORS = "[contenteditable=''], [contenteditable=true], textarea, iframe";

// Rails, Turbo, htmx, Unpoly, ASP.NET, Livewire and their kin differ only in the prefix.
const METHOD_ATTRIBUTE = /(^|[-:])(method|verb)$/;
const VERB_ATTRIBUTE = /^(?:data-)?(?:hx|ic|ts)-(delete|post|put|patch)(?:-from|-to)?$/;
const ADDRESS_ATTRIBUTE = /^(data-.*(url|href|action|endpoint)|up-href)$/;
const CONFIRM_ATTRIBUTE = /^(data-)?(\w+[-:])?confirm(ation)?([-.](text|message|content|prompt))?$/;
const COMMAND_FIELD = /^_*(method|action|act|do|op|operation|cmd|command|task|intent|mode)$/i;
const DANGER_NAME = /(^|[\s_-])(danger(ous)?|destructive|negative|critical|deletelink)($|[\s_-])/i;
const VARIANT_ATTRIBUTES = ["class", "variant", "data-variant", "kind", "theme", "tone", "intent", "appearance"];
const BIN = /trash|garbage|(^|[^a-z])(bin|dustbin|delete)([^a-z]|icon|outline|forever|$)|🗑/i;
const DISMISSES = /(^|[\s_-])(cancel|deny|dismiss|close)($|[\s_-])/i;

/** @param {Element} el @param {string} selector */
function shownIn(el, selector) {
  return [...el.querySelectorAll(selector)].slice(0, 300).filter((part) => part.checkVisibility());
}

/** @param {Element} el */
function labelOf(el) {
  return squeeze(el instanceof HTMLInputElement ? el.value : sourceText(el)).slice(0, 80);
}

/** What the attributes of a control and of its form would have a script send. @param {Element[]} owners */
function declaredRequest(owners) {
  const request = { method: "", addresses: /** @type {string[]} */ ([]), confirms: false, question: "" };
  const attributes = owners.flatMap((owner) =>
    owner.getAttributeNames().map((name) => ({ name, value: owner.getAttribute(name) ?? "" })),
  );
  // An uploader names an address for each thing that it can do. Then only a plain one is that of the press.
  const named = attributes.filter(({ name }) => ADDRESS_ATTRIBUTE.test(name));
  const own = named.length > 1 ? named.filter(({ name }) => name.split("-").length === 2) : named;
  request.addresses = own.map(({ value }) => value.slice(0, 500));
  for (const { name, value } of attributes) {
    const verb = VERB_ATTRIBUTE.exec(name)?.[1];
    const method = verb ?? (METHOD_ATTRIBUTE.test(name) ? value : "");
    if (/^delete$/i.test(method) || (method && !request.method)) request.method = method.toUpperCase();
    if (verb) request.addresses.push(value.slice(0, 500));
    if (CONFIRM_ATTRIBUTE.test(name) && value !== "false") {
      request.confirms = true;
      request.question = value.slice(0, 400);
    }
  }
  return request;
}

/** The fields that tell a server what to do with a form, as a query. @param {Element} el @param {HTMLFormElement} form */
function commandsOf(el, form) {
  const commands = new URLSearchParams();
  const fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("input[name], select[name]")]);
  for (const field of fields.slice(0, 500)) {
    const isChoice = matches(field, "[type=hidden], select, :checked");
    if (isChoice && COMMAND_FIELD.test(field.name)) commands.append(field.name, field.value.slice(0, 80));
    // Django and Rails mark a nested record for deletion by a field's last name.
    const marks = matches(field, ":checked") || (field.type === "hidden" && /^(1|true|on)$/.test(field.value));
    if (marks && /(-DELETE|\[_destroy\])$/.test(field.name)) commands.append("action", "delete");
  }
  const name = el === form ? null : el.getAttribute("name");
  if (name) commands.append(name, el.getAttribute("value")?.slice(0, 80) ?? "");
  return commands.toString();
}

/** @param {string} colour */
function isRed(colour) {
  const [red, green, blue, alpha] = channelsOf(colour);
  return alpha > 0.5 && red > 130 && green < red * 0.5 && blue < red * 0.55 && green - blue < 45;
}

/** @param {Element} el */
function isNamedDangerous(el) {
  // A utility class such as "aria-invalid:ring-destructive" applies only in some state.
  const variants = VARIANT_ATTRIBUTES.map((name) => el.getAttribute(name)?.replace(/\S*:\S*/g, "") ?? "");
  return el.hasAttribute("danger") || DANGER_NAME.test(variants.join(" "));
}

/** @param {Element} el */
function looksDangerous(el) {
  if (isNamedDangerous(el)) return true;
  const { backgroundColor, color } = getComputedStyle(el);
  return isRed(backgroundColor) || isRed(color);
}

/** Red sets a control apart only if other things on the page are not red. @param {Element} el */
function dangerOf(el) {
  if (!looksDangerous(el)) return { danger: false };
  const others = shownIn(document.documentElement, BUTTON_LIKE).filter(
    (other) => !contains(other, el) && labelOf(other) !== labelOf(el),
  );
  const red = others.filter(looksDangerous);
  const redPeers = [...new Set(red.map(labelOf))].slice(0, 20);
  const allAreRed = redPeers.length > 1 && red.length === others.length;
  if (isNamedDangerous(el)) return { danger: !allAreRed, redPeers };
  const brand = shownIn(document.documentElement, "h1, header, nav, nav a").slice(0, 10);
  return { danger: red.length < others.length && !brand.some(looksDangerous), redPeers };
}

/** @param {Element} el */
function showsBin(el) {
  const parts = [...el.querySelectorAll("*")];
  if (parts.length > 12) return false;
  const names = ["class", "href", "xlink:href", "src", "icon", "name", "data-icon", "data-testid"];
  const pictures = parts.filter((part) => !sourceText(part).trim());
  const said = pictures.flatMap((part) => names.map((name) => part.getAttribute(name)?.split("/").pop()));
  const ownIcon = el.getAttribute("icon") ?? el.getAttribute("class")?.match(/\S*(trash|icon\S*delete)\S*/)?.[0];
  return [...said, ownIcon].some((name) => name && name.length < 200 && BIN.test(name)) || labelOf(el).includes("🗑");
}

/** Whether a field holds a name that the text before it spells out, as in "Type orchard to go on". @param {Element} scope */
function repeatsName(scope) {
  const fields = /** @type {HTMLInputElement[]} */ (shownIn(scope, FIELDS).filter(isTextEntry));
  return (
    fields.length <= 3 &&
    fields.some((field) => {
      const value = field.value?.trim();
      if (!value || value.length < 2 || field.type !== "text") return false;
      const before = document.createRange();
      before.setStart(scope, 0);
      if (contains(scope, field)) before.setEndBefore(field);
      const text = before.toString();
      const isQuoted = text.split(/["'“”„«»‘’「」`]/).some((part, i) => i > 0 && part.trim() === value);
      const isShouted = /^\p{Lu}{5,}$/u.test(value) && text.includes(value);
      const isSetOff = shownIn(scope, "b, strong, code, em, i, kbd, span, q").some(
        (part) =>
          before.intersectsNode(part) &&
          squeeze(sourceText(part)) === value &&
          squeeze(sourceText(part.parentNode)) !== value,
      );
      return isQuoted || isShouted || isSetOff;
    })
  );
}

/** Whether it moves options from one list of a chooser to the other. @param {Element} el */
function isBetweenLists(el) {
  return lineage(el)
    .slice(1, 4)
    .some((at) => !matches(at, "body, main, form") && at.querySelectorAll("select[multiple]").length === 2);
}

/** Whether it only edits a field's unsaved value: an editor's tool, a chip's cross. @param {Element} el */
function editsField(el) {
  const toolbar = closest(el, "[role=toolbar], [class*=toolbar]");
  const holdsEditor = (/** @type {Element} */ box) =>
    !matches(box, "body, main") && !box.querySelector("table, [role=grid], h1") && !!box.querySelector(EDITORS);
  if (toolbar) return lineage(toolbar).slice(1, 4).some(holdsEditor);
  if (closest(el, "[role=combobox]") || isBetweenLists(el)) return true;
  const box = lineage(el)
    .slice(1, 4)
    .filter((at) => at.getBoundingClientRect().height < 120)
    .find((at) => at.querySelector("input[role=combobox], input[aria-autocomplete]"));
  return !!box && !matches(box, "body, main, form, tr, li");
}

/** @param {HTMLFormElement} form */
function isSearchForm(form) {
  if (form.getAttribute("method")?.toLowerCase() === "post") return false;
  const searchField = "[type=search], [role=searchbox], [name=q], [name=query], [name=search], [name=s]";
  return !!closest(form, "[role=search], search") || !!form.querySelector(searchField);
}

/** A checkbox that no button of a form sends acts by itself. @param {Element} el */
function actsAtOnce(el) {
  if (el.getAttributeNames().some((name) => /^(onchange|onclick|(data-)?hx-|data-(url|remote))/.test(name)))
    return true;
  return !closest(el, "form")?.querySelector("button:not([type=button], [type=reset]), [type=submit]");
}

/** Whether a script would send the fields beside a button that is in no form. @param {Element} el */
function followsFields(el) {
  return lineage(el)
    .slice(1, 4)
    .some((at) => !matches(at, "body, html") && !!at.querySelector("input:not([type]), [type=text], textarea"));
}

/**
 * Mirrored by Structure in intent.go.
 * @param {Element} el @param {Element} face what is drawn for it
 * @param {HTMLFormElement | null} form the one that it sends @param {Element | undefined} dialog
 */
export function structureOf(el, face, form, dialog) {
  const scope = dialog ?? form;
  const home = form ?? /** @type {HTMLFormElement | null} */ (closest(el, "form"));
  const marks = `${el.getAttribute("class")} ${matches(el, "button") ? el.getAttribute("value") : ""}`;
  return {
    ...declaredRequest(form && form !== el ? [el, form] : [el]),
    ...dangerOf(face),
    commands: form ? commandsOf(el, form) : "",
    bin: showsBin(face),
    repeatsName: !!scope && repeatsName(scope),
    onlyAsks:
      !!dialog &&
      !shownIn(dialog, `${FIELDS}, ${EDITORS}`).some((field) => !matches(field, "[type=checkbox]")) &&
      [2, 3, 4].includes(shownIn(dialog, BUTTON_LIKE).length),
    alerts: matches(dialog, "[role=alertdialog]"),
    dismisses: !!dialog && DISMISSES.test(marks),
    opens: matches(el, "[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded], summary"),
    resets: matches(el, "[type=reset]"),
    searches: !!home && isSearchForm(home),
    editsField: !form && editsField(el),
    atOnce: !dialog && actsAtOnce(el),
    followsFields: !form && followsFields(el),
    language: closest(el, "[lang]")?.getAttribute("lang") ?? document.documentElement.lang ?? "",
  };
}
