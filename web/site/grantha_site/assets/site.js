// Suggestions as one types, and a button to print. Every page works without them.
"use strict";

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

for (const form of document.querySelectorAll("form.search")) {
  const list = form.querySelector(".suggestions");
  let waiting, asking;

  function item({ id, heading, composer, raga, line }) {
    const kept = new URLSearchParams([...new FormData(form)].filter(([name]) => ["script", "k"].includes(name)));
    const [row, link, about] = ["li", "a", "small"].map((tag) => document.createElement(tag));
    link.href = `/songs/${id}${kept.size ? `?${kept}` : ""}`;
    about.append([line, composer, raga].filter(Boolean).join(" · "));
    link.append(heading, about);
    row.append(link);
    return row;
  }

  async function suggest() {
    asking?.abort();
    asking = new AbortController();
    try {
      const response = await fetch(`/v1/suggestions?${new URLSearchParams({ q: form.q.value, ...(form.script && { script: form.script.value }) })}`, { signal: asking.signal });
      list.replaceChildren(...(response.ok ? await response.json() : []).map(item));
      list.hidden = !list.children.length;
    } catch {
      // A later keystroke has taken its place, or the network is away. The form still works.
    }
  }

  form.q.addEventListener("input", () => {
    clearTimeout(waiting);
    waiting = setTimeout(suggest, 150);
  });
  form.addEventListener("keydown", (event) => {
    const stops = [form.q, ...(list.hidden ? [] : list.querySelectorAll("a"))];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) event.preventDefault(), stops[stops.indexOf(event.target) + step]?.focus();
    if (event.key === "Escape") (list.hidden = true), form.q.focus();
  });
  document.addEventListener("click", ({ target }) => form.contains(target) || (list.hidden = true));
}
