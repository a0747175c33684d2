// An index of the style sheets. It names the elements that a rare property may be set on, and the
// selectors that can begin or cease to match with no change to the element or its ancestors.
import { setOf } from "./role.js";

// Reading the sheets pays only on a page with many more elements than rules.
const FEWEST_ELEMENTS = 400;
const ELEMENTS_PER_RULE = 2;
const MAX_QUERIES = 120;

// The walk must know these of every element, and few rules set them.
const RARE_PROPERTIES =
  "clip|filter|mask|backface|contain|content-visibility|opacity|position|overflow|visibility|cursor|all";
const RARE = new RegExp(`(?:^|[\\s;])(?:-webkit-)?(?:${RARE_PROPERTIES})[\\w-]*:`);
const PAINT = /(?:^|[\s;])(?:color|background|-webkit-text-fill-color|forced-color|all)[\w-]*:/;
const FICKLE = /[+~](?!=)|(?<![:\\]):(?!not\(|is\(|where\(|root|:|before|after|first-l|-webkit-|-moz-|visited)/;
const PSEUDO_ELEMENT = /(?<!\\)(::[\w-]+(\([^)]*\))?|:(before|after|first-line|first-letter)\b)(:[\w-]+)*/g;
// The browser's own sheet sets no rare property on these, but for the cursor of a control or a label.
const PLAIN_TAGS = setOf(
  "a abbr article aside b blockquote button cite code dd div dl dt em footer form h1 h2 h3 h4 h5 h6 header i kbd label " +
    "li main nav ol p pre s section small span strong sub sup table tbody td tfoot th thead time tr u ul var",
);
const STYLING_ATTRIBUTES = setOf("style hidden popover contenteditable inert bgcolor background");

/** What may be set on an element: one of the rare properties, and a colour or a background. */
export const Styled = { rarely: 1, painted: 2, anyhow: 3 };

/** @typedef {{selector: string, classes: string[]}} Selector its subject has every one of the classes */

/** Splits a list at the commas that stand outside brackets and quotes. @param {string} list */
function selectorsIn(list) {
  const selectors = [""];
  let depth = 0;
  for (const token of list.match(/\\.|"(?:[^"\\]|\\.)*"|[^\\"()[\],]+|./gs) ?? []) {
    if (token === "(" || token === "[") depth++;
    if (token === ")" || token === "]") depth--;
    if (token === "," && !depth) selectors.push("");
    else selectors[selectors.length - 1] += token;
  }
  return selectors.map((selector) => selector.trim());
}

/** The classes that a selector's subject must have, in lower case. @param {string} selector */
function subjectClasses(selector) {
  let outside = selector.replace(/"(?:[^"\\]|\\.)*"/g, "");
  if (/\\[\da-f()[\] >+~]/i.test(outside)) {
    const escaped = /^\.((?:[\w-]|\\[^\da-f])+)$/i.exec(outside);
    return escaped ? [escaped[1].replaceAll("\\", "").toLowerCase()] : [];
  }
  for (let before = ""; before !== outside; )
    [before, outside] = [outside, outside.replace(/\([^()]*\)|\[[^[\]]*\]/g, "")];
  const subject = outside.split(/[\s>+~]+/).at(-1) ?? "";
  const classes = [...subject.matchAll(/(?<!\\)\.((?:[^.#:\\]|\\.)+)/g)];
  return classes.map((match) => match[1].replaceAll("\\", "").toLowerCase());
}

/**
 * Lists each rule as its selector and its declarations, with nesting undone.
 * @param {CSSRuleList} rules @param {string} parent @param {string[]} flat
 */
function flatten(rules, parent, flat) {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule) {
      const selector = parent ? rule.selectorText.replaceAll("&", `:is(${parent})`) : rule.selectorText;
      flat.push(selector, rule.style.cssText);
      if (rule.cssRules.length) flatten(rule.cssRules, selector, flat);
    } else if (rule instanceof CSSImportRule) flattenSheet(rule.styleSheet, flat);
    else if (/^CSS(Scope|Container)Rule$/.test(rule.constructor.name))
      throw new Error("its rules depend on more than their selectors");
    else if (rule instanceof CSSGroupingRule) {
      // Whether a medium applies is part of what must not change.
      if (rule instanceof CSSMediaRule) flat.push("", String(matchMedia(rule.conditionText).matches));
      flatten(rule.cssRules, parent, flat);
    } else if (parent && "style" in rule) flat.push(parent, /** @type {CSSStyleDeclaration} */ (rule.style).cssText);
  }
}

/** @param {CSSStyleSheet | null} sheet @param {string[]} flat */
function flattenSheet(sheet, flat) {
  if (!sheet) return;
  flat.push("", `${sheet.disabled} ${matchMedia(sheet.media.mediaText).matches}`);
  flatten(sheet.cssRules, "", flat);
}

/** @param {string} selector @returns {Element[]} */
export function matching(selector) {
  try {
    return [...document.querySelectorAll(selector)];
  } catch {
    // Cutting a part out can leave a selector that is not valid.
    return [];
  }
}

/** The elements that some rules may apply to. It errs towards too many. */
class Subjects {
  /** @type {Set<string>} */
  classes = new Set();
  /** Those that no class narrows down. @type {Set<string>} */
  #selectors = new Set();
  /** Null when there are too many selectors to try. @type {Set<Element> | null} */
  #elements = null;

  /** @param {Selector} selector */
  add({ selector, classes }) {
    if (classes.length) this.classes.add(classes[0]);
    else this.#selectors.add(selector);
  }

  /** @param {Element[]} animated */
  find(animated) {
    const isFew = this.#selectors.size <= MAX_QUERIES;
    this.#elements = isFew ? new Set([...animated, ...[...this.#selectors].flatMap(matching)]) : null;
  }

  /** Whether it may be one, whatever its classes. @param {Element} el */
  has(el) {
    return !this.#elements || this.#elements.has(el);
  }
}

export class Sheets {
  /** @type {Selector[]} */
  fickle = [];
  /** The classes of the elements that have been visited. @type {Set<string>} */
  classesSeen = new Set();
  #rare = new Subjects();
  #painted = new Subjects();
  /** For each class attribute that has been met, its bits of Styled. @type {Map<string, number>} */
  #classLists = new Map();

  /** @param {string[]} flat */
  constructor(flat) {
    this.flat = flat;
    const seen = new Set();
    for (let i = 0; i < flat.length; i += 2) {
      const [isRare, paints] = [RARE.test(flat[i + 1]), PAINT.test(flat[i + 1])];
      for (const written of flat[i] && (isRare || paints || FICKLE.test(flat[i])) ? selectorsIn(flat[i]) : []) {
        const selector = written.replace(PSEUDO_ELEMENT, "").replace(/(^|[\s>+~])$/, "$1*");
        const subject = { selector, classes: subjectClasses(selector) };
        if (FICKLE.test(selector) && !seen.has(selector)) this.fickle.push(subject);
        seen.add(selector);
        if (isRare && selector === written) this.#rare.add(subject);
        if (paints && selector === written) this.#painted.add(subject);
      }
    }
  }

  /** @param {Element[]} animated */
  beginWalk(animated) {
    this.#rare.find(animated);
    this.#painted.find(animated);
  }

  /**
   * @param {Element} el of the document's own tree @param {string} tag @param {string[]} attributes
   * @returns {number} the bits of Styled that may hold of it
   */
  stylesOf(el, tag, attributes) {
    let styled = PLAIN_TAGS.has(tag) && el instanceof HTMLElement ? 0 : Styled.anyhow;
    for (const name of attributes) {
      if (name === "class") styled |= this.#stylesOfClasses(el.getAttribute(name) ?? "");
      else if (STYLING_ATTRIBUTES.has(name)) styled = Styled.anyhow;
    }
    if (this.#rare.has(el)) styled |= Styled.rarely;
    return this.#painted.has(el) || tag === "a" || tag === "button" || tag === "table"
      ? styled | Styled.painted
      : styled;
  }

  /** @param {string} classList */
  #stylesOfClasses(classList) {
    let styled = this.#classLists.get(classList);
    if (styled !== undefined) return styled;
    styled = 0;
    for (const name of classList.toLowerCase().split(/[ \t\n\f\r]+/)) {
      this.classesSeen.add(name);
      if (this.#rare.classes.has(name)) styled |= Styled.rarely;
      if (this.#painted.classes.has(name)) styled |= Styled.painted;
    }
    if (this.#classLists.size < 5000) this.#classLists.set(classList, styled);
    return styled;
  }
}

/** @type {Sheets | null} */
let known = null;

/**
 * The sheets are read anew each time, since a script can change a rule unseen.
 * @param {number} elements how many the document has
 * @returns {Sheets | null} the same object while they are the same; null if every element must be asked
 */
export function readSheets(elements) {
  /** @type {string[]} */
  const flat = [];
  try {
    const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
    const rules = sheets.reduce((sum, sheet) => sum + sheet.cssRules.length, 0);
    if (elements < Math.max(FEWEST_ELEMENTS, rules * ELEMENTS_PER_RULE)) return null;
    for (const sheet of sheets) flattenSheet(sheet, flat);
  } catch {
    // The rules of another origin's sheet cannot be read.
    return null;
  }
  if (known?.flat.length !== flat.length || known.flat.some((text, i) => text !== flat[i])) known = new Sheets(flat);
  return known;
}
