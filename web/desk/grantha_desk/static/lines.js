// The lines of a document's page: one is chosen, and the source beside them follows it.
import { showInSource } from "./facsimile.js";
import { all } from "./page.js";

export const placeOf = ({ dataset }) => ({ line: Number(dataset.line), part: Number(dataset.part) });
export const chosen = () => document.querySelector(".line[aria-current]");
export const wordsOf = (line) => line.querySelector(".text").textContent;

// The line at that place, or else the last part that is left of it.
export const lineAt = ({ line, part = 0 }) => all(`.line[data-line="${line}"]`).slice(0, part + 1).at(-1);

export function choose(line, { takesFocus = true, block = "nearest" } = {}) {
  if (!line) return;
  if (chosen()) Object.assign(chosen(), { tabIndex: -1, ariaCurrent: null });
  Object.assign(line, { tabIndex: 0, ariaCurrent: "true" });
  if (takesFocus) line.focus({ preventScroll: true });
  if (block) line.scrollIntoView({ block });
  history.replaceState(null, "", `?line=${line.dataset.line}`);
  showInSource(line, wordsOf(line));
}

// The chosen line stays where it was on the screen, although the songs above it may be cut otherwise.
export function redraw(page) {
  const [was, focused] = [chosen(), document.activeElement];
  const top = was?.getBoundingClientRect().top;
  for (const id of ["lines", "marking"]) document.getElementById(id).replaceWith(page.getElementById(id));
  const line = was && lineAt(placeOf(was));
  if (!line) return;
  choose(line, { takesFocus: !focused.isConnected, block: null });
  scrollBy(0, line.getBoundingClientRect().top - top);
}
