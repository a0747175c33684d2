// DOM members that are safe to read on any element. A form's fields hide its members of the same
// name, also in the isolated world, and "children" or "matches" are ordinary names for a field.

/** @param {object} owner @param {string} name @returns {(this: Node) => any} */
function getterOf(owner, name) {
  return /** @type {() => any} */ (Object.getOwnPropertyDescriptor(owner, name)?.get);
}

const ownLocalName = getterOf(Element.prototype, "localName");
const ownChildren = getterOf(Element.prototype, "children");
const ownShadowRoot = getterOf(Element.prototype, "shadowRoot");
const ownTextContent = getterOf(Node.prototype, "textContent");
const ownParentNode = getterOf(Node.prototype, "parentNode");
const ownParentElement = getterOf(Node.prototype, "parentElement");
const ownFirstChild = getterOf(Node.prototype, "firstChild");
const ownNextSibling = getterOf(Node.prototype, "nextSibling");

/** @param {Node | null | undefined} node @returns {string} "" for what is no element */
export function tagOf(node) {
  return node instanceof Element ? ownLocalName.call(node) : "";
}

/** @param {Element | null | undefined} el @param {string} selector */
export function matches(el, selector) {
  return !!el && Element.prototype.matches.call(el, selector);
}

/** @param {Element | null | undefined} el @param {string} selector @returns {Element | null} */
export function closest(el, selector) {
  return el ? Element.prototype.closest.call(el, selector) : null;
}

/** @param {Node | null | undefined} outer @param {Node | null} inner */
export function contains(outer, inner) {
  return !!outer && Node.prototype.contains.call(outer, inner);
}

/** All the text in a node, shown or not. @param {Node | null | undefined} node @returns {string} */
export function sourceText(node) {
  return (node && ownTextContent.call(node)) ?? "";
}

/** @param {Element} el @returns {Element[]} */
export function childElements(el) {
  return [...ownChildren.call(el)];
}

/** @param {Node} parent */
export function childNodesOf(parent) {
  /** @type {Node[]} */
  const nodes = [];
  for (let node = ownFirstChild.call(parent); node; node = ownNextSibling.call(node)) nodes.push(node);
  return nodes;
}

/** @param {Node} node @returns {Node | null} */
export function parentNodeOf(node) {
  return ownParentNode.call(node);
}

/** @param {Node} node @returns {HTMLElement | null} */
export function parentElementOf(node) {
  return ownParentElement.call(node);
}

/** @param {Element} el @returns {ShadowRoot | null} */
export function openRootOf(el) {
  return ownShadowRoot.call(el);
}
