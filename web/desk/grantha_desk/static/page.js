// What every part of the desk's pages uses.
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const meta = (name) => document.querySelector(`meta[name=${name}]`).content;
const dialog = document.getElementById("problem");

export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children); // strings become text, never markup
  return made;
}

const words = (name) => name.replace(/([a-z])([A-Z])/g, "$1 $2").replaceAll("_", " ").toLowerCase();
const isRecord = (value) => value?.constructor === Object;

// Any JSON value as text, with a line for each record of a list.
function shown(value) {
  if (Array.isArray(value)) return value.map(shown).filter(Boolean).join(value.some(isRecord) ? "\n" : ", ");
  if (!isRecord(value)) return typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? "");
  const parts = Object.entries(value).filter(([, each]) => each !== false && shown(each));
  return parts.map(([name, each]) => `${words(name)}: ${shown(each)}`).join("; ");
}

export function ask({ detail, reasons = [], differences = [], confirm, status }) {
  const row = ({ field, before, after }) =>
    element("tr", element("th", field), element("td", element("del", shown(before))), element("td", element("ins", shown(after))));
  const table = element("table", ...differences.map(row));
  table.className = "differences";
  dialog.firstChild.replaceChildren(element("h2", detail), ...reasons.map((reason) => element("p", reason)), table);
  dialog.querySelector("[value=confirm]").hidden = !confirm;
  dialog.querySelector("[value=reload]").hidden = Boolean(confirm) || ![401, 403, 409].includes(status);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}
