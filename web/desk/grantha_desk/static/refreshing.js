// Keeps a part of a page current while it has data-refresh, which is the seconds between two looks.
// Only what has changed is touched, so a button stays the same button while someone is pressing it.

// A control is never turned into another one. It is replaced, so that a press on the old one does nothing.
const identity = (node) =>
  node.matches?.("a, button, form") ? [node.nodeName, ...["value", "href", "data-api"].map((name) => node.getAttribute(name))].join() : node.nodeName + (node.id ?? "");

function patch(shown, fresh) {
  if (!shown.attributes) return shown.data === fresh.data || (shown.data = fresh.data);
  if (shown.hasAttribute("aria-busy")) return;
  for (const name of shown.getAttributeNames()) if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  const [old, wanted] = [[...shown.childNodes], [...fresh.childNodes]];
  const kept = new Map();
  let from = 0;
  for (const node of wanted.filter((each) => each.attributes)) {
    const at = old.findIndex((each, index) => index >= from && identity(each) === identity(node));
    if (at >= 0) kept.set(node, old[at]), (from = at + 1);
  }
  let next = shown.firstChild;
  for (const node of wanted) {
    const own = kept.get(node) ?? (!node.attributes && next?.nodeName === node.nodeName ? next : null);
    if (!own) {
      shown.insertBefore(node, next);
      continue;
    }
    while (next !== own) next = removed(next);
    patch(own, node);
    next = own.nextSibling;
  }
  while (next) next = removed(next);
}

function removed(node) {
  const following = node.nextSibling;
  node.remove();
  return following;
}

async function keepCurrent(part) {
  while (part.dataset.refresh) {
    await new Promise((resolve) => setTimeout(resolve, 1000 * part.dataset.refresh));
    const response = await fetch(location.href).catch(() => null);
    if (response?.redirected) return location.reload(); // the sign-in has ended
    const text = response?.ok ? await response.text().catch(() => "") : "";
    const fresh = new DOMParser().parseFromString(text, "text/html").getElementById(part.id);
    if (fresh) patch(part, fresh), htmx.process(part);
    else if (text && "reloads" in part.dataset) return location.reload(); // what it waited for is there
  }
}

document.querySelectorAll("[data-refresh]").forEach(keepCurrent);
