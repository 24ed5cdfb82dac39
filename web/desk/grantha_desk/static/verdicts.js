// A sample's verdict. A fault that is typed can only mean "wrong".
import { all, element } from "./page.js";

const faultIn = (form) => form.elements.reason.value.trim();

// Returns whether the key was used.
export function enterFault({ key, target, isComposing }) {
  const form = target.closest("form[data-verdict]");
  if (key !== "Enter" || isComposing || !form || target !== form.elements.reason || !faultIn(form)) return false;
  form.requestSubmit(form.querySelector("button[value=false]"));
  return true;
}

function refuseRightWithFault(event) {
  const { target: form, submitter } = event;
  if (!form.matches("[data-verdict]") || submitter?.value !== "true" || !faultIn(form)) return;
  event.preventDefault();
  event.stopPropagation();
  all(".fault", form).forEach((old) => old.remove());
  const words = "You have typed a fault. Press Wrong, or clear the box if the record is right.";
  form.append(Object.assign(element("span", words), { className: "fault", role: "alert" }));
  form.elements.reason.focus();
}

// It listens as the event comes down, before the form can be sent.
document.addEventListener("submit", refuseRightWithFault, { capture: true });

// An addition is read beside the source that gives it, which is never the first of the krithi's sources.
const sourceTab = (button) => all(".facsimile [data-tab]")[button.dataset.opensSource];
const sources = all("[data-opens-source]");
for (const button of sources) button.onclick = () => (sourceTab(button)?.click(), sourceTab(button)?.scrollIntoView({ block: "center" }));
if (sources.length) addEventListener("load", () => sourceTab(sources[0])?.click());
