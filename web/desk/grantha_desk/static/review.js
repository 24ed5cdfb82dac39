// Keeps a review page as the curator arranged it, across the reload that follows each save.
import { all } from "./page.js";
import "./workbench.js";

const key = `view ${location.pathname}`;
const groups = () => all("[data-tabs][id]");

addEventListener("pagehide", () => {
  const view = {
    tabs: Object.fromEntries(groups().map((group) => [group.id, group.querySelector("[data-tab][aria-current]")?.dataset.name])),
    open: all("details[data-remembered][open]").map(({ id }) => id),
    scrolled: all(".facsimile .pages").map(({ scrollTop }) => scrollTop),
  };
  sessionStorage.setItem(key, JSON.stringify(view));
});

const { tabs = {}, open = [], scrolled = [] } = JSON.parse(sessionStorage.getItem(key)) ?? {};
for (const group of groups()) all("[data-tab]", group).find(({ dataset }) => dataset.name === tabs[group.id])?.click();
for (const id of open) document.getElementById(id)?.setAttribute("open", "");
all(".facsimile .pages").forEach((pages, at) => (pages.scrollTop = scrolled[at] ?? 0));

// The source stays just below the decision's buttons, whose height depends on the title and the window.
const buttons = document.querySelector(".decide");
if (buttons) new ResizeObserver(() => document.documentElement.style.setProperty("--buttons", `${buttons.offsetHeight}px`)).observe(buttons);
