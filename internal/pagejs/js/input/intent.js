// What an input would really activate. These are the facts that the gate judges.
import { contains, matches } from "../observe/dom.js";
import { describeField, fieldValue, isChecked, isSubmitButton } from "../observe/field.js";
import { pictureName } from "../observe/guess.js";
import { accessibleName, generatedText } from "../observe/name.js";
import { controlAt } from "../observe/refs.js";
import { CHECKABLE_ROLES, isControlRole, isTextEntry, roleOf } from "../observe/role.js";
import { FRAME_OWNERS, focusedElement, lineage, referredTo, squeeze } from "../observe/tree.js";
import { dialogOf, headingAbove, shownText, textAround, textNear } from "./nearby.js";
import { BUTTONS, structureOf } from "./stakes.js";

/** The controls that a press on this element bubbles through, innermost first. @param {Element} hit */
export function controlsAround(hit) {
  const controls = [];
  for (const el of lineage(hit)) {
    const role = controlAt(el)?.role ?? roleOf(el);
    if (role === "clickable" || role === "gridcell" || (isControlRole(role) && role !== "listbox")) controls.push(el);
    if (el instanceof HTMLLabelElement && el.control) controls.push(el.control);
  }
  return [...new Set(controls)];
}

/** @param {HTMLFormElement} form */
function describeForm(form) {
  const fields = [...form.querySelectorAll("input, select, textarea")]
    .slice(0, 200)
    .filter((field) => field.checkVisibility());
  const choices = fields.flatMap((field) => {
    if (field instanceof HTMLSelectElement) return field.multiple ? [] : [...field.selectedOptions];
    return matches(field, "[type=radio]:checked") || (matches(field, ":checked") && isChanged(field)) ? [field] : [];
  });
  const labelOf = (/** @type {Element} */ choice) =>
    choice instanceof HTMLOptionElement ? squeeze(choice.label) : accessibleName(choice, "radio");
  return {
    chosen: choices.map(labelOf),
    changed: choices.filter(isChanged).map(labelOf),
    fields: fields.filter(isTextEntry).slice(0, 40).map(describeNamedField),
  };
}

/** Whether a chosen option or box was not so when the page came. @param {Element} choice */
function isChanged(choice) {
  if (choice instanceof HTMLOptionElement) return !choice.defaultSelected && choice.index > 0;
  return !choice.hasAttribute("checked");
}

/** @param {Element} el */
function describeNamedField(el) {
  const field = describeField(el);
  return { ...field, hints: `${accessibleName(el, "textbox")}. ${field.hints}` };
}

/** The option that a key would move a closed select to. @param {HTMLSelectElement} select @param {string} key */
function optionsReached(select, key) {
  const usable = [...select.options].filter((option) => !option.disabled && !option.selected);
  const before = usable.filter((option) => option.index < select.selectedIndex);
  const after = usable.slice(before.length);
  if (/^Arrow(Down|Right)$/.test(key)) return after.slice(0, 1);
  if (/^Arrow(Up|Left)$/.test(key)) return before.slice(-1);
  if (/^(PageDown|End)$/.test(key)) return [...after.slice(0, 5), ...after.slice(-1)];
  if (/^(PageUp|Home)$/.test(key)) return [...before.slice(-5), ...before.slice(0, 1)];
  // Earlier letters may still count, so a letter can lead to any option that holds it.
  return usable
    .filter((option) => key.length === 1 && option.label.toLowerCase().includes(key.toLowerCase()))
    .slice(0, 30);
}

/** Mirrored by Control in intent.go. @param {Element} el */
export function describeControl(el) {
  const known = controlAt(el);
  const role = known?.role ?? (roleOf(el) || "clickable");
  const holdsValue = isTextEntry(el) || matches(el, "select, form");
  const shown = holdsValue
    ? ""
    : squeeze(generatedText(el, "::before") + shownText(el, { left: 200 }) + generatedText(el, "::after")).slice(
        0,
        300,
      );
  const name = accessibleName(el, role) || known?.name || shown;
  const value = matches(el, "input[type=submit], input[type=button]") ? el.getAttribute("value") : "";
  const labels = [
    known?.name,
    shown,
    squeeze(el.getAttribute("title")),
    value,
    /\p{L}/u.test(shown) || holdsValue ? "" : pictureName(el),
  ];
  const form =
    el instanceof HTMLFormElement ? el : isSubmitButton(el) ? /** @type {HTMLButtonElement} */ (el).form : null;
  const setting = (/** @type {string} */ attribute) =>
    el.getAttribute(`form${attribute}`) ?? form?.getAttribute(attribute) ?? "";
  const address = form ? setting("action") : role === "link" ? el.getAttribute("href") : null;
  const face = known?.face ?? el;
  const dialog = dialogOf(face);
  return {
    role,
    name,
    labels: [...new Set(labels)].filter((label) => label && label !== name),
    href: address === null ? "" : (URL.parse(address, document.baseURI)?.href ?? ""),
    submits: !!form,
    posts: !!form && setting("method").toLowerCase() === "post",
    unchecks: CHECKABLE_ROLES.has(role) && !role.endsWith("radio") && isChecked(el),
    inDialog: !!dialog,
    near: textNear(face),
    around: textAround(face, dialog),
    heading: headingAbove(face),
    ...(form && describeForm(form)),
    ...structureOf(el, face, form, dialog),
  };
}

/** What Enter in a field presses. @param {Element} field @returns {Element[]} */
function submittedBy(field) {
  const { form } = /** @type {HTMLInputElement} */ (field);
  if (form) {
    const root = /** @type {Document} */ (form.getRootNode());
    const buttons = /** @type {HTMLButtonElement[]} */ ([...root.querySelectorAll("button, input")]);
    const submit = buttons.find((button) => button.form === form && isSubmitButton(button));
    if (submit) return [submit];
  }
  // With no default button a script decides, and it usually does what the nearest button does.
  for (const container of lineage(field).slice(1, 5)) {
    const buttons = [...container.querySelectorAll(BUTTONS)].filter(
      (button) =>
        button.checkVisibility() && contains(/** @type {HTMLButtonElement} */ (button).form, button) === !!form,
    );
    if (buttons.length) return buttons.length <= 3 ? buttons : form ? [form] : [];
  }
  return form ? [form] : [];
}

/** @param {Element} focused @param {string} key @param {string[]} modifiers @returns {Element[]} */
export function activatedByKey(focused, key, modifiers) {
  if (modifiers.includes("Alt")) {
    return [...document.querySelectorAll("[accesskey]")].filter(
      (el) => el.getAttribute("accesskey")?.toLowerCase() === key.toLowerCase(),
    );
  }
  if (focused instanceof HTMLSelectElement && key !== "Enter") return optionsReached(focused, key);
  if (key !== "Enter" && key !== " ") return [];
  const highlighted = referredTo(focused, "aria-activedescendant");
  if (key === " ") return isTextEntry(focused) ? [] : [...highlighted, ...controlsAround(focused)];
  if (matches(focused, "input, select") && roleOf(focused) !== "button")
    return [...highlighted, ...submittedBy(focused)];
  if (isTextEntry(focused))
    return modifiers.some((modifier) => modifier !== "Shift") ? submittedBy(focused) : highlighted;
  const pressed = [...highlighted, ...controlsAround(focused)];
  if (pressed.length) return pressed;
  // With the focus on no control, a dialog's script may take Enter for its main button.
  const dialogs = [...document.querySelectorAll("dialog[open], [role=dialog], [role=alertdialog]")];
  return dialogs
    .filter((dialog) => dialog.checkVisibility())
    .flatMap((dialog) => [...dialog.querySelectorAll(BUTTONS)].slice(0, 5));
}

export function focusedFrame() {
  const focused = focusedElement();
  return matches(focused, FRAME_OWNERS) ? focused : null;
}

/** @param {Element | null} focused @param {string} key @param {string[]} modifiers */
export function keyFacts(focused, key, modifiers) {
  if (!focused) return { origin };
  const isEntry = isTextEntry(focused);
  const controls = activatedByKey(focused, key, modifiers).map(describeControl);
  // Outside a field, the Delete key is the page's own delete button.
  if (key === "Delete" && !isEntry)
    controls.push({ ...describeControl(focused), role: "button", name: "Delete", labels: [], href: "" });
  return {
    origin,
    inFrame: matches(focused, FRAME_OWNERS),
    controls,
    fieldName: isEntry ? (controlAt(focused)?.name ?? accessibleName(focused, "textbox")) : "",
    fieldValue: isEntry ? fieldValue(focused, "textbox") : "",
    field: isEntry ? describeField(focused) : null,
  };
}
