// Brings a line into view in the source: a drawn page, or the stored copy of a web page or a text.
import { all } from "./page.js";

const drawn = document.getElementById("facsimile");
const frame = document.querySelector("#beside iframe");
const SOUGHT = 24, LINES_OF_A_PAGE = 35;
let latest;

// A line is about as far down its page as it is down that page's lines.
function showPageOf(line) {
  const { page } = line.dataset;
  const neighbours = all(`.line[data-page="${page}"]`);
  const share = neighbours.indexOf(line) / Math.max(neighbours.length, LINES_OF_A_PAGE);
  drawn.scrollTop = share * drawn.scrollHeight - drawn.clientHeight / 3;
  if (drawn.href.endsWith(`/${page}`)) return;
  drawn.href = drawn.dataset.pages + page;
  Object.assign(drawn.firstChild, { src: drawn.href, alt: `Page ${page} of the source` });
}

function* placesOf(words, copy) {
  const texts = copy.createTreeWalker(copy.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = texts.nextNode()); ) {
    for (let at = node.data.indexOf(words); at >= 0; at = node.data.indexOf(words, at + words.length)) {
      const range = copy.createRange();
      range.setStart(node, at), range.setEnd(node, at + words.length);
      yield range.getBoundingClientRect().top + frame.contentWindow.scrollY;
    }
  }
}

// Words may come many times, or not at all in these letters. So the line's number says where to expect them.
function scrollCopyTo(line, words) {
  const copy = frame.contentDocument;
  if (!copy?.body) return;
  const expected = (copy.documentElement.scrollHeight * line.dataset.line) / document.getElementById("lines").dataset.total;
  const [top = expected] = [...placesOf(words.slice(0, SOUGHT), copy)].sort((a, b) => Math.abs(a - expected) - Math.abs(b - expected));
  frame.contentWindow.scrollTo(0, top - frame.clientHeight / 2);
}

export function showInSource(line, words) {
  latest = [line, words];
  if (drawn && line.dataset.page) showPageOf(line);
  if (frame) scrollCopyTo(line, words);
}

frame?.addEventListener("load", () => latest && scrollCopyTo(...latest));
