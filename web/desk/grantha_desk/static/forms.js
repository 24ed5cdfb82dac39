// Sends each form[data-api] to the API as JSON, and shows what came of it.
import { forget, forgetAll, hasDrafts, unsavedBeside } from "./drafts.js";
import { all, ask, element, meta } from "./page.js";
import { chosenRows } from "./queue.js";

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
    else if (kind === "clearable" && field.type === "number") body[field.name] = field.value ? Number(field.value) : null;
    else if (field.value.trim() || kind === "clearable") body[field.name] = (READERS[kind] ?? String)(field.value);
  }
  if ("rows" in form.dataset) {
    body.krithis = chosenRows().map((row) => ({ id: row.dataset.id, seenVersion: Number(row.dataset.version) }));
  }
  return body;
}

async function post(route, body, preview) {
  const isUpload = body instanceof FormData;
  try {
    const response = await fetch(route, {
      method: "POST",
      headers: { "X-CSRF-Token": meta("csrf-token"), "Grantha-Seen": meta("seen"), ...(preview && { "Grantha-Preview": preview }), ...(isUpload ? {} : { "Content-Type": "application/json" }) },
      body: isUpload ? body : JSON.stringify(body),
    });
    return await response.json();
  } catch {
    return { detail: "The server didn't answer. What you typed is still here; try again." };
  }
}

// With a question, or if the effect is a serious one, the person sees the figures before anything is done.
async function postIfSure(route, body, question) {
  const answer = await post(route, body, question ? "only" : "serious");
  const { effect, status, decided } = answer.receipt ?? answer;
  if (status !== "preview" && !(answer.detail && effect)) return answer;
  const figures = effect?.isForeseen ? [effect.summary, ...effect.leaving.map(({ title }) => `Withdrawn: ${title}`)] : [answer.detail];
  const reasons = [decided > 1 && `It would apply to ${decided} krithis.`, ...figures].filter(Boolean);
  return (await ask({ detail: question ?? "Go ahead with this?", reasons, confirm: true })) === "confirm" ? post(route, body) : null;
}

async function send(form, submitter, question, confirmed = {}) {
  form.setAttribute("aria-busy", "true");
  const body = form.enctype === "multipart/form-data" ? new FormData(form, submitter) : { ...bodyOf(form, submitter), ...confirmed };
  const answer = await postIfSure(form.dataset.api, body, question);
  if (answer && !answer.detail) {
    forget(form);
    const then = submitter?.dataset.then ?? form.dataset.then;
    return done(answer.receipt ?? answer, submitter?.firstChild.textContent.trim() ?? "Sent", then);
  }
  form.removeAttribute("aria-busy");
  if (!answer || showFaults(form, answer)) return;
  const choice = await ask(answer);
  if (choice === "confirm") send(form, submitter, question, { ...confirmed, [answer.confirm]: true });
  if (choice === "reload") location.reload();
}

// Beside the field that the answer names, or whose words it quotes.
function showFaults(form, { status, detail, reasons = [], fields = {} }) {
  all(".fault", form).forEach((old) => old.remove());
  const inputs = all(":is(input:not([type=hidden]), textarea, select)[name]", form);
  const said = [detail, ...reasons].join(" ");
  const quoted = status === 422 && inputs.find(({ value }) => value.trim() && said.includes(`'${value.trim()}'`));
  const faults = Object.keys(fields).length ? fields : quoted ? { [quoted.name]: said } : {};
  const wrong = inputs.filter((input, at) => faults[input.name] && inputs.findIndex(({ name }) => name === input.name) === at);
  for (const input of inputs) input.ariaInvalid = wrong.includes(input) ? "true" : null;
  for (const input of wrong) input.after(Object.assign(element("span", faults[input.name]), { className: "fault", role: "alert" }));
  wrong[0]?.focus();
  return wrong.length > 0 && wrong.length === Object.keys(faults).length;
}

function done(receipt, what, then) {
  const undo = receipt.canBeUndone && receipt.decided !== 0 && { id: receipt.correlationId, back: location.href };
  sessionStorage.setItem("notice", JSON.stringify({ text: noticeOf(receipt, what), undo }));
  then ? location.assign(then.replace("{id}", receipt.correlationId)) : location.reload();
}

function noticeOf(receipt, what) {
  if (receipt.status === "queued") return "Saved. It takes effect when the broker is back.";
  const count = "decided" in receipt ? `${receipt.decided} decided.` : `${what}: ${receipt.status === "done" ? "done" : "under way"}.`;
  return [count, receipt.effect?.summary].filter(Boolean).join(" ");
}

function showNotice({ text, undo }) {
  const notice = Object.assign(document.getElementById("notice"), { textContent: text, hidden: false });
  if (!undo) return setTimeout(() => (notice.hidden = true), 3000 + 60 * text.length);
  const [takeBack, close] = [element("button", "Undo"), element("button", "×")];
  takeBack.dataset.key = "u";
  takeBack.onclick = async () => {
    const answer = await postIfSure(`/v1/admin/decisions/${undo.id}/undo`, {});
    if (!answer) return;
    answer.detail ? ask(answer) : done({ ...answer, canBeUndone: false }, "Undo", undo.back === location.href ? "" : undo.back);
  };
  Object.assign(close, { ariaLabel: "Hide this notice", onclick: () => (notice.hidden = true) });
  notice.append(takeBack, close);
}

function questionOf(form, submitter) {
  const unsaved = "decides" in form.dataset ? unsavedBeside(form) : [];
  if (unsaved.length) return `You have not saved: ${unsaved.join(", ")}. It is kept, but this decision is made without it.`;
  const count = "rows" in form.dataset ? chosenRows().length : 0;
  return count > 1 ? `${submitter.firstChild.textContent} ${count} krithis?` : (submitter?.dataset.ask ?? form.dataset.ask);
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.dataset.api) return;
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  send(form, submitter, questionOf(form, submitter));
});

document.addEventListener("htmx:configRequest", (event) => (event.detail.headers["X-CSRF-Token"] = meta("csrf-token")));
document.addEventListener("htmx:confirm", async (event) => {
  if (!event.target.matches("[data-sign-out]") || !hasDrafts()) return;
  event.preventDefault();
  if ((await ask({ detail: "Signing out discards what you have typed and not saved.", confirm: true })) === "confirm") forgetAll(), event.detail.issueRequest();
});

if (sessionStorage.getItem("notice")) showNotice(JSON.parse(sessionStorage.getItem("notice")));
sessionStorage.removeItem("notice");
