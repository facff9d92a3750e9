// Finding and making elements. Text is only ever set as text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${id}`);
}

/**
 * @param {string} tag
 * @param {string} text
 */
export function make(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/**
 * A message, with what stands between backticks set as code.
 * @param {string} message
 */
export function worded(message) {
  return message.split("`").map((piece, k) => (k % 2 ? make("code", piece) : piece));
}
