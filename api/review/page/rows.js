// The text, a line a row: the original with its findings beside the result.

import { $, fill, h } from "./dom.js";
import { review, slice } from "./session.js";
import { placeName, t, term } from "./i18n.js";

/** The original's elements in order. Each holds one text node, and knows the offset at which that begins. */
let pieces = [];

export function showRows() {
  const mentions = review.entities.flatMap((entity) => entity.mentions.map((mention) => ({ ...mention, entity })));
  const misses = review.doubts.filter((doubt, n) => doubt.kind === "near miss" && !review.settled.includes(n));
  const boxed = review.blacked_out.map(([start, end]) => ({ start, end }));
  const marks = spanFinder([...mentions, ...misses]);
  const edits = spanFinder([...review.edits, ...boxed]);
  let place = "";
  pieces = [];
  const rows = review.paragraphs.flatMap((paragraph) =>
    linesOf(paragraph).map(([start, end]) => {
      const label = paragraph.place !== place && (!paragraph.is_shown || /^page|^sheet/.test(paragraph.place));
      place = paragraph.place;
      return h(
        "div",
        { class: "pair row" },
        label && h("small", { class: "place" }, placeName(place), paragraph.is_shown ? "" : ` · ${t("unshown")}`),
        h("p", { class: "original", lang: review.language }, cut(start, end, marks, originalPiece)),
        h("p", { class: "result", lang: review.language }, cut(start, end, edits, resultPiece)),
      );
    }),
  );
  fill($("#rows"), rows);
}

/** A browser counts UTF-16 units, and the server code points. */
export function offsetOf(node, units) {
  const caret = new Range();
  caret.setStart(node, units);
  const piece = pieces.findLast((element) => caret.comparePoint(element.firstChild, 0) <= 0);
  if (!piece) return 0;
  const text = piece.firstChild;
  return Number(piece.dataset.start) + [...text.data.slice(0, text === node ? units : undefined)].length;
}

export function rangeOf(start, end) {
  const point = (offset, isEnd) => {
    const piece = pieces.findLast((element) => Number(element.dataset.start) + isEnd <= offset) ?? pieces[0];
    const text = piece.firstChild;
    return [text, Math.min(slice(Number(piece.dataset.start), offset).length, text.length)];
  };
  const range = new Range();
  range.setStart(...point(start, 0));
  range.setEnd(...point(end, 1));
  return range;
}

/** No line ends inside a replacement. */
function linesOf({ start, end }) {
  const lines = [];
  for (let first = start, at = start; at <= end; at++) {
    const isBreak = review.letters[at] === "\n";
    if (at === end || (isBreak && !review.edits.some((edit) => edit.start <= at && at < edit.end))) {
      if (slice(first, at).trim()) lines.push([first, at]);
      first = at + 1;
    }
  }
  return lines;
}

/** Returns the spans that touch each of a series of ranges. */
function spanFinder(spans) {
  const sorted = spans.toSorted((a, b) => a.start - b.start);
  let first = 0;
  return function* (start, end) {
    while (first < sorted.length && sorted[first].end <= start) first++;
    for (let n = first; n < sorted.length && sorted[n].start < end; n++) yield sorted[n];
  };
}

function cut(start, end, spansIn, piece) {
  const made = [];
  let at = start;
  for (const span of spansIn(start, end)) {
    if (span.end <= at) continue;
    if (at < span.start) made.push(piece(at, span.start));
    made.push(piece(Math.max(at, span.start), (at = Math.min(span.end, end)), span));
  }
  return at < end ? [...made, piece(at, end)] : made;
}

function originalPiece(start, end, mark) {
  const kind = mark && (mark.entity ? (mark.hidden ? "redacted" : "kept") : "doubted");
  const title = mark && `${term("types", mark.type ?? mark.entity.type)} · ${t(kind)}`;
  const attributes = { class: kind, title, "data-start": start, "data-entity": mark?.entity.number };
  pieces.push(h(mark ? "mark" : "span", attributes, slice(start, end)));
  return pieces.at(-1);
}

function resultPiece(start, end, edit) {
  if (!edit) return slice(start, end);
  return h("ins", { "data-entity": edit.entity }, edit.text ?? "█".repeat(end - start));
}
