// Leads through the doubtful places, one at a time.

import { $, button, fill, h } from "./dom.js";
import { goTo, mark, quoted, rewritten, unmark } from "./spans.js";
import { changes, correct, review } from "./session.js";
import { showsPages } from "./views.js";
import { placeName, t, term, terms } from "./i18n.js";

const SHORTCUTS = { KeyH: "hide", KeyK: "keep", KeyN: "next" };
const isWide = matchMedia("(min-width: 60rem)");
let current = 0;
let shown = null;
let before = [];

export function showDoubts() {
  const open = review.doubts.map((_, number) => number).filter((number) => !review.settled.includes(number));
  const reopened = open.find((number) => before.includes(number));
  current = reopened ?? open.find((number) => number >= current) ?? open[0] ?? 0;
  before = review.settled;
  $("#doubts-left").textContent = open.length ? t("left", { count: open.length }) : "";
  Object.assign($("#doubts-done"), { max: review.doubts.length || 1, value: open.length ? review.settled.length : 1e9 });
  if (!open.length) {
    unmark();
    fill($("#doubt"), [h("p", {}, t("noDoubts"))]);
    fill($("#answers"), [button(t("readOn"), "read", readOn)]);
    return;
  }
  const doubt = review.doubts[current];
  fill($("#doubt"), description(doubt));
  fill($("#answers"), answers(doubt, open));
  const element = mark(doubt);
  if (isWide.matches && shown !== null && shown !== current) element?.scrollIntoView({ block: "center" });
  shown = current;
}

function description({ kind, start, end, score, type, entity, detail, place }) {
  const facts = [
    place && placeName(place),
    type && term("types", type),
    terms(detail),
    score && `${Math.round(100 * score)}%`,
    entity && t(review.byNumber.get(entity).hidden ? "redacted" : "kept"),
  ];
  const text = kind === "sensitive sentence" ? rewritten(start, end) : quoted(start, end);
  return [
    h("h3", {}, term("kinds", kind)),
    start < end && h("blockquote", { tabindex: end - start > 200 ? 0 : undefined }, text),
    h("small", {}, facts.filter(Boolean).join(" · ")),
  ];
}

function answers(doubt, open) {
  const { kind, start, end, entity } = doubt;
  const alike = open.filter((number) => review.doubts[number].kind === kind);
  const hide = entity ? { action: "accept", entity } : { action: "hide", start, end, type: doubt.type || "OTHER" };
  const keep = entity ? { action: "reject", entity } : { action: "dismiss", doubts: [current] };
  const answer = (key, label, correction, attributes) =>
    button(label, key, () => $("#review").ariaBusy !== "true" && correct(correction), attributes);
  const isPassage = kind === "sensitive sentence" || kind === "note";
  const hiding = { class: !isPassage && "primary", "aria-keyshortcuts": "H" };
  const keeping = { class: isPassage && "primary", "aria-keyshortcuts": "K" };
  const next = () => {
    current++;
    showDoubts();
  };
  return [
    kind !== "note" && answer("hide", t(isPassage ? "hideSentence" : "hide"), hide, hiding),
    answer("keep", t(isPassage ? "fine" : "keep"), keep, keeping),
    open.length > 1 && button(t("next"), "next", next, { "aria-keyshortcuts": "N" }),
    h(
      "div",
      { class: "links" },
      entity && answer("wrong", t("wrong"), { ...keep, is_wrong: true }),
      button(t("show"), "show", () => goTo(doubt)),
      alike.length > 1 && answer("all", t("allSeen", { count: alike.length }), { action: "dismiss", doubts: alike }),
    ),
  ];
}

function readOn() {
  goTo({ start: 0, end: 0, place: "page 1" });
  $(showsPages() ? "#pages button" : "#rows").focus();
}

$("#doubts").addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey || event.altKey)) $(`#answers [data-key="${SHORTCUTS[event.code]}"]`)?.click();
});

changes.addEventListener("open", () => {
  [current, shown, before] = [0, null, []];
});
