// Connects the controls to the engine.

import { find, make } from "./dom.js";
import { Engine } from "./engine.js";
import { explain, markLines, underline } from "./marks.js";
import { dim, reveal, show } from "./solution.js";
import { check, detail, hint, isHinted, notation, problem, progress, restore, save, shareable, stepwise, work } from "./state.js";

/** The milliseconds of quiet after a keystroke before the engine is asked, and before it is said to be working. */
const PAUSE = 150;
const SLOW = 300;

const engine = new Engine();
// Downloads and the gallery have their own worker, so that typing does not cancel them.
const errands = new Engine();
const status = find("status", HTMLParagraphElement);
const gallery = find("gallery", HTMLSelectElement);
const link = find("link", HTMLInputElement);
let timer = 0;
/** Counts the changes, so that a reply to an earlier state of the page is dropped. */
let edition = 0;

/** @param {string} format */
function solving(format) {
  return { task: "solve", problem: problem.value, format, notation: notation.value, detail: detail.value };
}

/** @param {import("./engine.js").Request} request */
async function ask(request) {
  const asked = edition;
  const slow = setTimeout(() => (status.textContent = "Working…"), SLOW);
  const reply = await engine.ask(request);
  clearTimeout(slow);
  if (!reply || asked !== edition) return undefined;
  status.textContent = reply.shortcoming ? `Not fully decided: ${reply.shortcoming}.` : "";
  if (reply.error) underline(problem.value, reply.error);
  return reply.text;
}

function revealSteps() {
  return reveal(stepwise.checked ? progress.revealed : Infinity);
}

async function refresh() {
  const isQuick = check.checked || problem.value.trim() === "";
  // A hard problem is shown as it was read while it is being solved.
  const read = problem.value.trim() ? await ask({ task: "read", problem: problem.value, notation: notation.value }) : "";
  if (read === undefined) return;
  const early = setTimeout(() => show(read), isQuick ? 0 : SLOW);
  if (!isQuick) {
    const page = await ask(solving("html"));
    clearTimeout(early);
    if (page === undefined) return;
    show(page);
    revealSteps();
  } else if (read && work.value.trim()) {
    const report = await ask({ task: "check", problem: problem.value, work: work.value, hint: hint.checked });
    /** @type {import("./marks.js").Submission | undefined} */
    const marked = report === undefined ? undefined : JSON.parse(report).submissions[0];
    markLines(work.value, marked);
    explain(marked);
  }
}

/** @param {EventTarget | null} source */
function changed(source) {
  edition += 1;
  if (source === problem || source === gallery || source === stepwise) progress.revealed = 0;
  if (source !== work) dim(true);
  document.body.classList.toggle("is-checking", check.checked);
  link.hidden = true;
  underline(problem.value);
  markLines(work.value);
  explain();
  status.textContent = "";
  find("unsaved", HTMLParagraphElement).hidden = save();
  clearTimeout(timer);
  timer = setTimeout(refresh, source instanceof HTMLTextAreaElement ? PAUSE : 0);
}

/**
 * @param {string} format
 * @param {string} name
 */
async function download(format, name) {
  const reply = await errands.ask(solving(format));
  if (reply?.text === undefined) return;
  const href = URL.createObjectURL(new Blob([reply.text], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {number} count */
function advance(count) {
  progress.revealed = count;
  save();
  const last = revealSteps();
  // The button that had the focus may just have gone.
  if (last && find("reveal", HTMLDivElement).hidden) Object.assign(last, { tabIndex: -1 }).focus({ preventScroll: true });
  else find("next", HTMLButtonElement).scrollIntoView({ block: "nearest" });
}

/** @param {string[]} examples */
function offer(examples) {
  const title = (/** @type {string} */ source) => source.split("\n")[0].replace("title: ", "");
  const own = Object.assign(make("option", "Back to what I typed"), { value: "own", hidden: !progress.replaced });
  const sorted = examples.toSorted((a, b) => title(a).localeCompare(title(b)));
  gallery.append(own, ...sorted.map((value) => Object.assign(make("option", title(value)), { value })));
  gallery.oninput = () => {
    if (!gallery.value) return;
    const chosen = gallery.value === "own" ? progress.replaced : gallery.value;
    if (problem.value.trim() && !examples.includes(problem.value)) progress.replaced = problem.value;
    problem.value = chosen;
    own.hidden = !progress.replaced;
  };
  // Someone who is about to type keeps the empty box.
  if (!problem.value && !location.hash && document.activeElement !== problem) {
    problem.value = examples.find((source) => source.includes("nearest point on a line")) ?? "";
    changed(gallery);
  }
}

/** @type {Record<string, () => unknown>} */
const actions = {
  markdown: () => download("markdown", "solution.md"),
  latex: () => download("latex", "solution.tex"),
  print: () => print(),
  next: () => advance(progress.revealed + 1),
  rest: () => advance(Number.MAX_SAFE_INTEGER),
  share: () => {
    Object.assign(link, { value: shareable(), hidden: false }).focus();
    link.select();
  },
};
for (const [id, action] of Object.entries(actions)) find(id, HTMLButtonElement).onclick = action;
addEventListener("input", (event) => {
  if (event.target === problem) gallery.value = "";
  changed(event.target);
});
addEventListener("hashchange", () => location.reload());

restore();
find("modes", HTMLFieldSetElement).hidden = gallery.hidden = hint.disabled = problem.readOnly = isHinted;
changed(null);
errands.ask({ task: "gallery" }).then((reply) => offer(reply?.gallery ?? []));
