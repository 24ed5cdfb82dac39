// The queue: one row is current, and a decision is on the selected rows, or else on that one.
import { all } from "./page.js";

const rows = all("tr[data-id]");
const box = (row) => row.querySelector("input");
let current = rows[0];

export function chosenRows() {
  const selected = rows.filter((row) => box(row).checked);
  return selected.length ? selected : [current];
}

function moveTo(row) {
  current.removeAttribute("aria-current");
  current = row ?? current;
  current.setAttribute("aria-current", "true");
  current.scrollIntoView({ block: "nearest" });
  sessionStorage.setItem(`row ${location.search}`, rows.indexOf(current));
}

function countSelected() {
  const count = rows.filter((row) => box(row).checked).length;
  for (const button of all("[data-counts]")) button.replaceChildren(button.firstChild, count ? ` ${count}` : "");
}

const step = (by) => moveTo(rows[rows.indexOf(current) + by]);
const ROW_KEYS = {
  n: () => step(1),
  p: () => step(-1),
  s: () => (current.classList.add("skipped"), step(1)),
  x: () => box(current).click(),
  o: () => current.querySelector("a").click(),
};

export const rowKey = (key) => current && ROW_KEYS[key];

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-all]")) rows.forEach((row) => (box(row).checked = target.checked));
  if (target.closest("[data-rows]")) countSelected();
});
document.addEventListener("click", ({ target }) => target.closest("tr[data-id]") && moveTo(target.closest("tr")));
if (current) moveTo(rows[Math.min(Number(sessionStorage.getItem(`row ${location.search}`)), rows.length - 1)]);
