// Making elements. Text is only ever added as text, never as markup.

/** @typedef {Node | string | null | false} Child */
/** @typedef {Record<string, string | number | boolean | null>} Attributes */

/**
 * @template {Element} T
 * @param {T} element @param {Attributes} attributes @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== false) element.setAttribute(name, value === true ? '' : `${value}`);
  }
  element.replaceChildren(...children.filter((child) => child !== null && child !== false));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Attributes} attributes @param {Child[]} children
 */
function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag @param {Attributes} attributes @param {Child[]} children
 */
function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** @param {Attributes} attributes @param {() => void} press @param {Child[]} children */
function button(attributes, press, ...children) {
  const made = html('button', { type: 'button', ...attributes }, ...children);
  made.addEventListener('click', () => press());
  return made;
}

/** @param {string} selector */
function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @param {string} text */
function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A message whose `quoted` words are set as code. @param {string} text */
function withCode(text) {
  return text.split('`').map((piece, index) => (index % 2 === 1 ? html('code', {}, piece) : piece));
}

/** @param {unknown} error */
function causeOf(error) {
  return error instanceof Error ? error.message : `${error}`;
}
