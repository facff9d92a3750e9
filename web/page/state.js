// What is typed and chosen: kept across reloads, and carried by links.

import { find } from "./dom.js";

export const problem = find("problem", HTMLTextAreaElement);
export const work = find("work", HTMLTextAreaElement);
export const notation = find("notation", HTMLSelectElement);
export const detail = find("detail", HTMLSelectElement);
export const check = find("check", HTMLInputElement);
export const hint = find("hint", HTMLInputElement);
export const stepwise = find("stepwise", HTMLInputElement);

/** The steps revealed so far, and the typed problem that an example last replaced. */
export const progress = { revealed: 0, replaced: "" };

const texts = { problem, work, notation, detail };
const switches = { check, hint, stepwise };
const link = new URLSearchParams(location.hash.slice(1));
// Each link has a record of its own, so that opening one never overwrites other work.
const key = `tangency ${location.pathname}${location.hash}`;

/** A teacher's link in hint mode offers neither the solution nor the full marks. */
export const isHinted = link.has("hint");

function stored() {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function restore() {
  const saved = new URLSearchParams(stored() ?? link);
  for (const [name, field] of Object.entries(texts)) {
    const value = saved.get(name) ?? field.value;
    const isOffered = field instanceof HTMLTextAreaElement || [...field.options].some((one) => one.value === value);
    if (isOffered) field.value = value;
  }
  for (const [name, field] of Object.entries(switches)) field.checked = saved.has(name) || (isHinted && field !== stepwise);
  find("solve", HTMLInputElement).checked = !check.checked;
  progress.revealed = Number(saved.get("revealed")) || 0;
  progress.replaced = saved.get("replaced") ?? "";
}

/** @param {(name: string) => boolean} isWanted */
function encoded(isWanted) {
  const pairs = [
    ...Object.entries(texts).map(([name, field]) => [name, field.value]),
    ...Object.entries(switches).map(([name, field]) => [name, field.checked ? "1" : ""]),
    ...Object.entries(progress).map(([name, value]) => [name, String(value)]),
  ];
  return new URLSearchParams(pairs.filter(([name, value]) => isWanted(name) && (value || name === "problem"))).toString();
}

/** False if the browser refuses to store anything. */
export function save() {
  try {
    localStorage.setItem(key, encoded(() => true));
    return true;
  } catch {
    return false;
  }
}

/** A link that carries the problem and how to open it, but nobody's working. */
export function shareable() {
  const carried = check.checked ? ["problem", "check", "hint"] : ["problem", "notation", "detail", "stepwise"];
  return `${location.href.split("#")[0]}#${encoded((name) => carried.includes(name))}`;
}
