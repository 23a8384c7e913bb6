// Shows a span: quoted with the words around it, or where it stands in the document.

import { $, $$, h } from "./dom.js";
import { rangeOf } from "./rows.js";
import { review, slice } from "./session.js";
import { choose, showsPages } from "./views.js";

const AROUND = 45; // characters

export function quoted(start, end) {
  const before = slice(start - AROUND, start).replace(/^.*\n/s, "");
  const after = slice(end, end + AROUND).replace(/\n.*$/s, "");
  const opening = before.length < AROUND ? before : before.replace(/^\S*\s*/, "…");
  const closing = after.length < AROUND ? after : after.replace(/\s*\S*$/, "…");
  return h("span", { lang: review.language }, opening, h("b", {}, slice(start, end)), closing);
}

/** Quotes a span as it will be released, which is what the reviewer has to judge. */
export function rewritten(start, end) {
  const parts = [];
  let at = start;
  for (const edit of review.edits.filter((span) => span.start < end && start < span.end)) {
    parts.push(slice(at, edit.start), h("ins", {}, edit.text));
    at = edit.end;
  }
  return h("span", { lang: review.language }, parts, slice(at, end));
}

export function unmark() {
  CSS.highlights?.delete("current");
  for (const element of $$(".current")) element.classList.remove("current");
}

/** Shows a span in the document, and returns the visible element that holds it. */
export function mark({ start, end, place }) {
  unmark();
  if (start === end) return $(`#page-${/^page (\d+)/.exec(place)?.[1]}`);
  const range = rangeOf(start, end);
  const row = range.startContainer.parentElement.closest(".row");
  const page = review.pages.findIndex((span) => span.start <= start && start < span.end) + 1;
  const spots = $$(".spot").filter((spot) => start <= spot.dataset.start && spot.dataset.start < end);
  CSS.highlights?.set("current", new Highlight(range));
  for (const element of [row, ...spots]) element.classList.add("current");
  return showsPages() && page ? (spots[0] ?? $(`#page-${page}`)) : row;
}

export function goTo(span) {
  const element = mark(span);
  choose("pane", "document");
  if (element) choose("view", element.matches(".row") ? "text" : "pages");
  element?.scrollIntoView({ block: "center" });
}
