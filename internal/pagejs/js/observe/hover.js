// What the style sheets show on hover: menus, and the buttons of a row.
import { parentElementOf } from "./dom.js";
import { matching } from "./sheets.js";

const REVEALING = ["display", "visibility", "opacity", "max-height", "left"];
const HOVER_THEN_CHILD = /^(.*[^\s>+~(]):hover(?:[.:[][^\s>+~]*)?[\s>+~]+\S/;

/** @type {WeakMap<CSSStyleSheet, {count: number, selectors: string[]}>} */
const revealingBySheet = new WeakMap();

/** @param {CSSRuleList} rules @returns {string[]} */
function revealingSelectors(rules) {
  const selectors = [];
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule) {
      const { selectorText } = rule;
      if (selectorText.includes(":hover") && REVEALING.some((property) => rule.style.getPropertyValue(property))) {
        selectors.push(...selectorText.split(/,\s*(?![^(]*\))/).filter((selector) => selector.includes(":hover")));
      }
    } else if (rule instanceof CSSGroupingRule) selectors.push(...revealingSelectors(rule.cssRules));
  }
  return selectors;
}

/** @param {CSSStyleSheet} sheet */
function selectorsOf(sheet) {
  try {
    let known = revealingBySheet.get(sheet);
    if (known?.count !== sheet.cssRules.length) {
      known = { count: sheet.cssRules.length, selectors: revealingSelectors(sheet.cssRules) };
      revealingBySheet.set(sheet, known);
    }
    return known.selectors;
  } catch {
    // The rules of another origin's sheet cannot be read.
    return [];
  }
}

/**
 * @returns {{triggers: Set<Element>, revealed: Set<Element>}} what opens something on hover, and
 * what is shown by it. A transparent element of the latter is still a control.
 */
export function hoverEffects() {
  const effects = { triggers: new Set(), revealed: new Set() };
  for (const selector of [...document.styleSheets].flatMap(selectorsOf)) {
    const trigger = HOVER_THEN_CHILD.exec(selector)?.[1].replaceAll(":hover", "");
    const triggers = new Set(trigger ? matching(trigger) : []);
    for (const shown of matching(selector.replaceAll(":hover", ""))) {
      effects.revealed.add(shown);
      if (!triggers.size || shown.checkVisibility({ visibilityProperty: true })) continue;
      let source = shown.previousElementSibling;
      if (!source || !triggers.has(source)) source = parentElementOf(shown);
      while (source && !triggers.has(source)) source = parentElementOf(source);
      if (source) effects.triggers.add(source);
    }
  }
  return effects;
}
