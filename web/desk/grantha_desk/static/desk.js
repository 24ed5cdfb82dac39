// The pages' keys and tabs.
import "./forms.js";
import { all, ask } from "./page.js";
import { rowKey } from "./queue.js";
import "./refreshing.js";
import { enterFault } from "./verdicts.js";

async function press(control) {
  if (control.matches("input")) return control.focus();
  const question = { detail: `${control.firstChild.textContent.trim()}?`, confirm: true };
  if (!("keyAsks" in control.dataset) || (await ask(question)) === "confirm") control.click();
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (event.key === "Escape") all(".editor[open]").forEach((editor) => (editor.open = false));
  if (enterFault(event)) return event.preventDefault();
  // Enter in the reason's box must not press Accept.
  if (event.key === "Enter" && event.target.matches(":is(.decide, .bulk) input")) return event.preventDefault(), event.target.blur();
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat || document.querySelector("dialog[open]")) return;
  if (document.querySelector(".editor[open]")) return;
  const target = all("[data-key]").find((each) => each.dataset.key === event.key);
  const act = target ? () => press(target) : rowKey(event.key);
  if (act) event.preventDefault(), act();
});

document.addEventListener("change", ({ target }) => target.closest("form[data-live]")?.submit());

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-print]")) print();
  const tab = target.closest("[data-tab]");
  if (!tab) return;
  const group = tab.closest("[data-tabs]");
  all("[data-tab]", group).forEach((each, at) => {
    each === tab ? each.setAttribute("aria-current", "page") : each.removeAttribute("aria-current");
    all("[data-panel]", group)[at].hidden = each !== tab;
  });
});

// A page that Back brings from memory may be from before a sign-out.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
if (/^#[\w-]+$/.test(location.hash)) document.querySelector(`details${location.hash}`)?.setAttribute("open", "");
