// Sends each form[data-api] to the API as JSON, and gives the pages their keys and tabs.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const csrf = document.querySelector("meta[name=csrf-token]").content;
const dialog = document.getElementById("problem");

const READERS = {
  number: Number,
  json: JSON.parse,
  lines: (text) => text.split("\n").map((line) => line.trim()).filter(Boolean),
  sections: (text) => text.split(",").map((name) => name.trim().toUpperCase().replace(/[\s-]+/g, "_")).filter(Boolean),
};

function bodyOf(form, submitter) {
  const body = {};
  for (const field of form.elements) {
    if (!field.name || (field.tagName === "BUTTON" && field !== submitter)) continue;
    const kind = field.dataset.as ?? field.type;
    if (kind === "item") (body[field.name] ??= []).push(...(field.checked ? [field.value] : []));
    else if (kind === "checkbox") body[field.name] = field.checked;
    else if (field.value.trim()) body[field.name] = (READERS[kind] ?? String)(field.value);
  }
  if ("rows" in form.dataset) {
    body.krithis = chosenRows().map((row) => ({ id: row.dataset.id, seenVersion: Number(row.dataset.version) }));
  }
  return body;
}

async function send(form, submitter, confirmed = {}) {
  const isUpload = form.enctype === "multipart/form-data";
  form.setAttribute("aria-busy", "true");
  let response, answer;
  try {
    response = await fetch(form.dataset.api, {
      method: "POST",
      headers: { "X-CSRF-Token": csrf, ...(isUpload ? {} : { "Content-Type": "application/json" }) },
      body: isUpload ? new FormData(form) : JSON.stringify({ ...bodyOf(form, submitter), ...confirmed }),
    });
    answer = await response.json();
  } catch {
    answer = { detail: "The server didn't answer. What you typed is still here; try again." };
  }
  if (response?.ok && !answer.detail) {
    const receipt = answer.receipt ?? answer;
    sessionStorage.setItem("notice", noticeOf(receipt, submitter));
    const then = (submitter?.dataset.then ?? form.dataset.then)?.replace("{id}", receipt.correlationId);
    return then ? location.assign(then) : location.reload();
  }
  form.removeAttribute("aria-busy");
  const choice = await ask(answer);
  if (choice === "confirm") send(form, submitter, { [answer.confirm]: true });
  if (choice === "reload") location.reload();
}

function noticeOf(receipt, submitter) {
  if (receipt.status === "queued") return "Saved. It takes effect when the broker is back.";
  const refusals = Object.values(receipt.refused ?? {});
  return [
    "decided" in receipt ? `${receipt.decided} decided.` : `${submitter?.firstChild.textContent.trim() ?? "Sent"}: recorded.`,
    refusals.length ? `${refusals.length} refused: ${[...new Set(refusals.flat())].slice(0, 3).join("; ")}.` : "",
    ...Object.entries(receipt.left ?? {}).map(([why, count]) => `${count} left in review: ${why}.`),
  ].join(" ");
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children); // strings become text, never markup
  return made;
}

function ask({ detail, reasons = [], differences = [], confirm, status }) {
  const shown = (value) => (typeof value === "string" ? value : value == null ? "" : JSON.stringify(value));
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

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (!form.dataset.api) return;
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  const count = "rows" in form.dataset ? chosenRows().length : 0;
  const question = count > 1 ? `${submitter.firstChild.textContent} ${count} krithis?` : (submitter?.dataset.ask ?? form.dataset.ask);
  if (!question || (await ask({ detail: question, confirm: true })) === "confirm") send(form, submitter);
});

document.addEventListener("htmx:configRequest", (event) => (event.detail.headers["X-CSRF-Token"] = csrf));

// The queue: one row is current, and a decision is on the selected rows, or else on that one.
const rows = all("tr[data-id]");
const box = (row) => row.querySelector("input");
let current = rows[0];

function chosenRows() {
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

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (event.key === "Escape") all(".editor[open]").forEach((editor) => (editor.open = false));
  // Enter in the reason's box must not press Accept.
  if (event.key === "Enter" && event.target.matches(":is(.decide, .bulk) input")) return event.preventDefault(), event.target.blur();
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat || dialog.open) return;
  if (document.querySelector(".editor[open]")) return;
  const target = all("[data-key]").find((each) => each.dataset.key === event.key);
  const act = target ? () => (target.matches("input") ? target.focus() : target.click()) : current && ROW_KEYS[event.key];
  if (act) event.preventDefault(), act();
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-all]")) rows.forEach((row) => (box(row).checked = target.checked));
  if (target.closest("[data-rows]")) countSelected();
  target.closest("form[data-live]")?.submit();
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("tr[data-id]")) moveTo(target.closest("tr"));
  if (target.matches("[data-print]")) print();
  const tab = target.closest("[data-tab]");
  if (!tab) return;
  const group = tab.closest("[data-tabs]");
  all("[data-tab]", group).forEach((each, at) => {
    each === tab ? each.setAttribute("aria-current", "page") : each.removeAttribute("aria-current");
    all("[data-panel]", group)[at].hidden = each !== tab;
  });
});

const notice = document.getElementById("notice");
if (sessionStorage.getItem("notice")) {
  Object.assign(notice, { textContent: sessionStorage.getItem("notice"), hidden: false });
  sessionStorage.removeItem("notice");
  setTimeout(() => (notice.hidden = true), 3000 + 60 * notice.textContent.length);
}
if (current) moveTo(rows[Math.min(Number(sessionStorage.getItem(`row ${location.search}`)), rows.length - 1)]);
if (/^#[\w-]+$/.test(location.hash)) document.querySelector(`details${location.hash}`)?.setAttribute("open", "");
