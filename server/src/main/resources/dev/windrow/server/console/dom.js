// Builds elements. Strings become text nodes, so no name can become markup.

const SVG = "http://www.w3.org/2000/svg";

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(SVG, tag), attributes, children);

export const byId = (id) => document.getElementById(id);

/** Makes an element's content like the given one by the least change, which keeps focus and scrolling. */
export function show(parent, ...children) {
  const fresh = document.createDocumentFragment();
  fresh.append(...present(children));
  const focused = document.activeElement;
  mergeChildren(parent, fresh);
  if (!focused.isConnected) byId(focused.id)?.focus({ preventScroll: true });
}

function mergeChildren(old, fresh) {
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, index) => {
    const standing = old.childNodes[index];
    if (!standing) old.append(node);
    else if (standing.nodeName !== node.nodeName || standing.id !== node.id) standing.replaceWith(node);
    else merge(standing, node);
  });
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
}

function merge(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  mergeChildren(old, fresh);
}
