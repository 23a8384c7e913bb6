// Lets the reviewer select missed words with a pointer, with the arrow keys, or by a search.

import { $, announce, showError, fill, options } from "./dom.js";
import { openEntity } from "./entities.js";
import { offsetOf, rangeOf } from "./rows.js";
import { changes, correct, review, slice } from "./session.js";
import { choose } from "./views.js";
import { t, term } from "./i18n.js";

const rows = $("#rows");
const bar = $("#selection");
const LETTER = /[\p{L}\p{M}\p{N}]/u;
let chosen = null;
let words = [];
let anchor = -1;
let cursor = -1;

function showSelectionBar(start, end) {
  if (chosen?.start === start && chosen?.end === end) return;
  chosen = { start, end };
  const isNumber = !/\p{L}/u.test(slice(start, end));
  const type = entityAt(start, end)?.type ?? (isNumber ? "ID_NUMBER" : "PERSON");
  fill(bar.elements.type, options(review.types, (name) => term("types", name), type));
  $("#selected").textContent = slice(start, Math.min(end, start + 80));
  bar.hidden = false;
  announce($("#selected").textContent);
}

function hideSelectionBar() {
  if (bar.contains(document.activeElement)) rows.focus({ preventScroll: true });
  chosen = null;
  bar.hidden = true;
}

function select(start, end) {
  choose("view", "text");
  const range = rangeOf(start, end);
  getSelection().setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  range.endContainer.parentElement.scrollIntoView({ block: "nearest" });
  showSelectionBar(start, end);
}

function entityAt(start, end) {
  return review.entities.find((entity) => entity.mentions.some((span) => span.start < end && start < span.end));
}

function wordsOf(letters) {
  const spans = [];
  letters.forEach((letter, at) => {
    if (!LETTER.test(letter)) return;
    if (spans.at(-1)?.[1] === at) spans.at(-1)[1]++;
    else spans.push([at, at + 1]);
  });
  return spans;
}

/** Up and down go to the first word of a line. */
function moved(key) {
  const beginsLine = (n) => n === 0 || slice(words[n - 1][1], words[n][0]).includes("\n");
  const targets = {
    ArrowRight: () => Math.min(cursor + 1, words.length - 1),
    ArrowLeft: () => Math.max(cursor - 1, 0),
    ArrowDown: () => words.findIndex((_, n) => n > cursor && beginsLine(n)),
    ArrowUp: () => words.findLastIndex((_, n) => n < cursor && beginsLine(n)),
    Home: () => 0,
    End: () => words.length - 1,
  };
  return targets[key]?.() ?? -1;
}

rows.addEventListener("keydown", (event) => {
  const next = words.length && !event.altKey ? moved(event.key) : -1;
  if (next >= 0) {
    cursor = next;
    if (!event.shiftKey || anchor < 0) anchor = cursor;
    select(words[Math.min(anchor, cursor)][0], words[Math.max(anchor, cursor)][1]);
  } else if (event.key === "Enter" && chosen) {
    const entity = anchor === cursor && entityAt(chosen.start, chosen.end);
    if (entity) openEntity(entity.number);
    else bar.elements.hide.focus();
  } else return;
  event.preventDefault();
});

rows.addEventListener("click", ({ target }) => {
  if (!getSelection().isCollapsed) return;
  const start = Number(target.dataset.start);
  if (target.dataset.entity) openEntity(Number(target.dataset.entity));
  else if (target.matches(".doubted")) select(start, start + [...target.textContent].length);
});

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  const node = selection.anchorNode;
  if (!node || !rows.contains(node)) return;
  if (selection.isCollapsed || node.parentElement.closest(".result")) {
    if (!bar.contains(document.activeElement)) hideSelectionBar();
    return;
  }
  const range = selection.getRangeAt(0);
  const start = offsetOf(range.startContainer, range.startOffset);
  const end = offsetOf(range.endContainer, range.endOffset);
  if (start >= end || (chosen?.start === start && chosen?.end === end)) return;
  anchor = cursor = words.findIndex((word) => word[1] > start);
  showSelectionBar(start, end);
});

$("#find").addEventListener("submit", (event) => {
  event.preventDefault();
  const wanted = new RegExp(event.target.elements.words.value.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "giu");
  const found = [...review.text.matchAll(wanted)].slice(0, 500).map((match) => {
    const start = [...review.text.slice(0, match.index)].length;
    return [start, start + [...match[0]].length];
  });
  const isHidden = ([start, end]) => review.edits.some((edit) => edit.start <= start && end <= edit.end);
  const isWord = ([start, end]) => ![start - 1, end].some((at) => LETTER.test(review.letters[at] ?? ""));
  const open = found.filter((span) => span[0] < span[1] && !isHidden(span));
  showError(open.length ? "" : t("notFound"));
  if (!open.length) return;
  select(...(open.find(isWord) ?? open[0]));
  bar.elements.hide.focus();
});

bar.addEventListener("submit", (event) => {
  event.preventDefault();
  correct({ action: "hide", ...chosen, type: bar.elements.type.value });
  $("#find").reset();
  bar.reset();
});

bar.addEventListener("reset", () => {
  hideSelectionBar();
  getSelection().removeAllRanges();
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && chosen) bar.reset();
});

changes.addEventListener("change", hideSelectionBar);
changes.addEventListener("open", () => {
  words = wordsOf(review.letters);
  anchor = cursor = -1;
  $("#find").reset();
});
