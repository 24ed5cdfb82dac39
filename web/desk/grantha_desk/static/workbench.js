// The lyric's editor. It only keeps a list of changes; the server shows the record that they would give.
import "./drafts.js";
import { all, ask, meta } from "./page.js";

const [workbench, bench, saving, refusal] = ["workbench", "bench", "saving", "refusal"].map((id) => document.getElementById(id));
let changes = [];
let lyric = "";
let chosen = null; // { order, first, last }
let isBusy = false;

// Line numbers and typed words belong to the lyric on the screen. A change may name another witness itself.
function aboutThisLyric(change) {
  const [witnessId, script] = lyric.split(" ");
  return lyric ? { witnessId, script, ...change } : change;
}

function changeOf(control) {
  const change = JSON.parse(control.dataset.change);
  for (const { name, value } of control.matches("select") ? [control] : all("[name]", control)) change[name] = /^\d+$/.test(value) && name !== "value" ? Number(value) : value;
  return aboutThisLyric(change);
}

// Words that are still being typed count as a change, so that neither a save nor a reload loses them.
function withTyping() {
  const box = bench.querySelector(".typing:not([hidden])");
  const field = box?.querySelector("textarea");
  return field?.value.trim() && field.value !== field.defaultValue ? [...changes, changeOf(box)] : changes;
}

function keep() {
  const [unsaved, field] = [withTyping(), saving.elements.changes];
  const typed = unsaved.map(({ value }) => value).filter(Boolean);
  field.dataset.said = [...all("#steps li > :first-child", bench).map((step) => step.textContent), ...typed].join("\n");
  field.value = JSON.stringify(unsaved);
  field.dispatchEvent(new Event("input", { bubbles: true }));
  saving.elements.save.disabled = saving.elements["step-back"].disabled = !unsaved.length;
  saving.elements.leave.textContent = unsaved.length ? "Discard" : "Close";
  document.getElementById("count").textContent = unsaved.length ? `${unsaved.length} unsaved` : "";
}

async function fetched(wanted, shown) {
  const [witnessId, script] = shown.split(" ");
  try {
    const response = await fetch(workbench.dataset.route, {
      method: "POST",
      headers: { "X-CSRF-Token": meta("csrf-token"), "Content-Type": "application/json" },
      body: JSON.stringify({ seenVersion: Number(saving.elements.seenVersion.value), changes: wanted, ...(shown && { witnessId, script }) }),
    });
    if (response.ok && !response.redirected) return { page: await response.text() };
    const { detail } = await response.json().catch(() => ({ detail: "That was refused. It may be too long, or you may have to sign in again." }));
    return { why: response.status === 409 ? `${detail} Load the page again; your changes are kept.` : detail };
  } catch {
    return { why: "The server didn't answer. Your changes are kept; try again." };
  }
}

// The changes are taken only if the server can make them. If it can't, the screen stays as it was.
async function show(wanted, { shown = lyric, choice = null } = {}) {
  if (isBusy) return false;
  isBusy = workbench.ariaBusy = true;
  const focused = ["data-does", "aria-label"].map((name) => [name, document.activeElement?.getAttribute(name)]).find(([, value]) => value);
  const { page, why } = await fetched(wanted, shown);
  isBusy = workbench.ariaBusy = false;
  Object.assign(refusal, { textContent: why ? why[0].toUpperCase() + why.slice(1) : "", hidden: !why });
  if (why) return all("select", bench).forEach((each) => (each.selectedIndex = Math.max(0, [...each.options].findIndex((option) => option.defaultSelected)))), false;
  bench.innerHTML = page; // the server has escaped every text in it
  [changes, lyric] = [wanted, bench.querySelector("[data-shown]")?.dataset.shown ?? ""];
  choose(choice);
  if (focused) bench.querySelector(`[${focused[0]}="${CSS.escape(focused[1])}"]`)?.focus({ preventScroll: true });
  keep();
  return true;
}

const make = (change, then) => show([...withTyping(), change], then);
const linesOf = (order) => all(`.part[data-order="${order}"] [data-line]`, bench);

function choose(choice) {
  const tools = document.getElementById("line-tools");
  const lines = choice ? linesOf(choice.order).slice(choice.first - 1, choice.last) : [];
  chosen = lines.length ? choice : null;
  all("[data-line]", bench).forEach((line) => (line.ariaPressed = lines.includes(line)));
  tools.hidden = !chosen;
  if (!chosen) return;
  lines.at(-1).after(tools);
  const { order, first, last } = chosen;
  const cannot = {
    up: order === 1 && first === 1,
    down: order === all(".part[data-order]", bench).length && last === linesOf(order).length,
    split: first === 1,
    fast: lines[0].previousElementSibling?.matches(".pace") ?? false,
  };
  all("button", tools).forEach((button) => (button.disabled = cannot[button.dataset.does]));
  all("option", tools).forEach((option) => (option.hidden = Number(option.value) === order));
}

function chooseLine(line) {
  const [order, at] = [Number(line.closest(".part").dataset.order), Number(line.dataset.line)];
  if (chosen?.order !== order) return choose({ order, first: at, last: at });
  if (chosen.first <= at && at <= chosen.last) return choose(chosen.first === chosen.last ? null : { order, first: at, last: at });
  choose({ order, first: Math.min(at, chosen.first), last: Math.max(at, chosen.last) });
}

// The lines stay chosen where they land, so that they can be moved again.
function moveLines(toSection, toLine) {
  const { order, first, last } = chosen;
  const before = toLine ?? (toSection > order ? 1 : linesOf(toSection).length + 1);
  const lands = toSection === order && before > last ? before - (last - first + 1) : before;
  const change = { field: "moveLines", sectionOrder: order, line: first, lastLine: last, toSection, toLine };
  make(aboutThisLyric(change), { choice: { order: toSection, first: lands, last: lands + last - first } });
}

const LINE_TOOLS = {
  up: ({ order, first }) => (first > 1 ? moveLines(order, first - 1) : moveLines(order - 1)),
  down: ({ order, last }) => (last < linesOf(order).length ? moveLines(order, last + 2) : moveLines(order + 1)),
  to: (_, { value }) => moveLines(Number(value)),
  split: ({ order, first }) => make(aboutThisLyric({ field: "splitSection", sectionOrder: order, line: first })),
  fast: ({ order, first }) => make(aboutThisLyric({ field: "madhyamakala", sectionOrder: order, line: first })),
};

async function type(opener) {
  const at = all("[data-opens]", bench).indexOf(opener);
  const [unsaved, isAdding] = [withTyping(), bench.querySelector(".gap .typing:not([hidden])")];
  if (unsaved !== changes && (!(await show(unsaved)) || isAdding)) return;
  choose(null);
  all(".typing", bench).forEach((box, number) => (box.hidden = number !== at));
  all(".typing textarea", bench)[at].focus();
}

function act(control) {
  const { dataset } = control;
  if ("line" in dataset) return chooseLine(control);
  if ("lyric" in dataset) return show(withTyping(), { shown: dataset.lyric });
  if ("does" in dataset) return LINE_TOOLS[dataset.does](chosen, control);
  if ("opens" in dataset) return type(control);
  if ("cancels" in dataset) return show(changes);
  if ("applies" in dataset) return show(control.closest(".gap") || !control.closest(".typing").querySelector("textarea").value.trim() ? [...changes, changeOf(control.closest(".typing"))] : withTyping());
  // A section that is being added would renumber the one that this control names.
  if (withTyping() !== changes && bench.querySelector(".gap .typing:not([hidden])")) return show(withTyping());
  if ("change" in dataset) make(changeOf(control));
}

function display(isOpen) {
  [workbench.hidden, document.getElementById("reading").hidden] = [!isOpen, isOpen];
}

async function open() {
  changes = JSON.parse(saving.elements.changes.value);
  await show(changes, { shown: document.querySelector("#texts [data-tab][aria-current]")?.dataset.name ?? "" });
  display(true);
  keep();
}

async function leave() {
  const question = { detail: "Discard your changes to the lyric?", confirm: true };
  if (withTyping().length && (await ask(question)) !== "confirm") return;
  changes = [];
  bench.replaceChildren();
  keep();
  display(false);
}

if (workbench) {
  bench.addEventListener("click", ({ target }) => target.closest("button") && act(target.closest("button")));
  bench.addEventListener("change", ({ target }) => target.matches("select:not(.typing *)") && target.value && act(target));
  bench.addEventListener("input", ({ target }) => target.closest(".typing") && keep());
  // The page's keys accept, reject and skip, which no one means to do from within the editor.
  workbench.addEventListener("keydown", (event) => (event.key === "Escape" && bench.firstChild && choose(null), event.stopPropagation()));
  saving.elements["step-back"].onclick = () => show(withTyping().slice(0, -1));
  saving.elements.leave.onclick = leave;
  document.getElementById("rearrange").onclick = () => open().then(() => workbench.scrollIntoView({ behavior: "smooth" }));
  if (saving.elements.changes.value !== "[]") open();
}
