// Making elements. Text only ever becomes a text node, so nothing in a game is read as markup.

/** @typedef {Record<string, string | number>} Attributes */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) element.append(child);
  return element;
}

/** @type {(name: string, attributes?: Attributes, children?: (Node | string)[]) => HTMLElement} */
export const html = (name, attributes = {}, children = []) => filled(document.createElement(name), attributes, children);

/** @type {(name: string, attributes?: Attributes, children?: (Node | string)[]) => SVGElement} */
export const svg = (name, attributes = {}, children = []) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

/**
 * Makes an element the current one of a pane, and scrolls only that pane to it.
 * @param {HTMLElement} pane
 * @param {Element | undefined} element
 */
export function makeCurrent(pane, element) {
  pane.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!element) return;
  element.setAttribute("aria-current", "true");
  const [outer, inner] = [pane.getBoundingClientRect(), element.getBoundingClientRect()];
  // A move's comment follows it, so there is more room below.
  if (inner.top < outer.top || inner.bottom > outer.bottom - outer.height / 4) {
    pane.scrollTop += inner.top - outer.top - outer.height / 4;
  }
}
