// Whatever is typed into a form stays in this browser until that form is sent, or it is discarded.
import { all, element, meta } from "./page.js";

const TYPED = "form[data-api] :is(textarea, input:is(:not([type]), [type=number]))[name]";
const mine = `draft ${meta("author")} `;
const here = `${mine}${location.pathname} `;
const stored = (start) => Object.keys(localStorage).filter((key) => key.startsWith(start));

// A form is known by its route and what it is about, and not by the version that it saw.
function keyOf(field) {
  const about = all("input[type=hidden], input[readonly]", field.form).filter(({ name }) => !/seen/i.test(name));
  return here + JSON.stringify([field.form.dataset.api, ...about.map(({ value }) => value), field.name]);
}

const isChanged = (field) => field.value !== field.defaultValue;
const labelOf = (field) => (field.labels[0]?.firstChild.textContent ?? field.ariaLabel).trim();

export const hasDrafts = () => stored(mine).length > 0;
export const forgetAll = () => stored(mine).forEach((key) => localStorage.removeItem(key));
export const unsavedBeside = (form) => all(TYPED).filter((field) => field.form !== form && isChanged(field)).map(labelOf);
export const forget = (form) => all(TYPED).filter((field) => field.form === form).forEach((field) => localStorage.removeItem(keyOf(field)));

document.addEventListener("input", ({ target: field }) => {
  if (!field.matches(TYPED)) return;
  if (!isChanged(field)) return localStorage.removeItem(keyOf(field));
  const { was = field.defaultValue } = JSON.parse(localStorage.getItem(keyOf(field))) ?? {};
  localStorage.setItem(keyOf(field), JSON.stringify({ text: field.value, said: field.dataset.said, was, label: labelOf(field) }));
});

function restore(field, { text, was }) {
  field.value = text;
  for (let box = field.closest("details"); box; box = box.parentElement.closest("details")) {
    box.querySelector("summary").append(Object.assign(element("span", "not saved"), { className: "draft" }));
  }
  if (was === field.defaultValue) return;
  const warning = `This has changed since you began to type. It now reads:\n${field.defaultValue}`;
  field.after(Object.assign(element("span", warning), { className: "draft" }));
}

function offer(key) {
  const draft = JSON.parse(localStorage.getItem(key));
  const field = all(TYPED).find((each) => keyOf(each) === key);
  if (field) restore(field, draft);
  const [show, discard] = ["Show", "Discard"].map((name) => Object.assign(element("button", name), { className: "plain" }));
  const row = element("p", `Not saved: ${draft.label}. `, field ? show : `Its form is not on this page now. You typed:\n${draft.said ?? draft.text}\n`, " ", discard);
  show.onclick = () => {
    const panel = field.closest("[data-panel]");
    panel && all("[data-tab]", panel.parentElement)[all("[data-panel]", panel.parentElement).indexOf(panel)]?.click();
    field.closest("details")?.setAttribute("open", "");
    field.focus();
  };
  discard.onclick = () => (localStorage.removeItem(key), location.reload());
  return row;
}

if (stored(here).length) {
  document.querySelector("main").prepend(Object.assign(element("div", ...stored(here).sort().map(offer)), { id: "drafts", className: "callout" }));
}
