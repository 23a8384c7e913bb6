// Lists the findings by entity, and shows the dialog that edits an entity.

import { $, button, fill, h, options } from "./dom.js";
import { goTo, quoted } from "./spans.js";
import { correct, review } from "./session.js";
import { t, term, terms } from "./i18n.js";

const dialog = $("#entity");
let opened;

export function showEntities() {
  const byType = review.types.map((type) => [type, review.entities.filter((entity) => entity.type === type)]);
  const groups = byType
    .filter(([, entities]) => entities.length)
    .flatMap(([type, entities]) => [h("h3", {}, term("types", type)), h("ul", {}, entities.map(entry))]);
  fill($("#entities"), groups.length ? groups : [h("p", {}, t("nothingFound"))]);
  if (dialog.open) showDialog();
}

export function openEntity(number) {
  opened = number;
  showDialog();
  dialog.showModal();
}

function entry(entity) {
  const { number, value } = entity;
  const name = button(value, `open-${number}`, () => openEntity(number), { class: "value", "aria-haspopup": "dialog" });
  return h("li", {}, h("div", {}, name, facts(entity)), hideOrKeepSwitch(entity));
}

function facts({ number, reason, detail, mentions, is_wrong }) {
  const replacement = review.edits.find((edit) => edit.entity === number)?.text;
  const why = is_wrong ? [t("wrong")] : [terms(reason), terms(detail)];
  const parts = [replacement && `→ ${replacement}`, `${mentions.length}×`, ...why];
  return h("small", {}, parts.filter(Boolean).join(" · "));
}

function hideOrKeepSwitch({ number: entity, value, hidden }) {
  const choice = (label, action, isChosen) =>
    button(t(label), `${action}-${entity}`, () => correct({ action, entity }), { "aria-pressed": String(isChosen) });
  const attributes = { class: "switch", role: "group", "aria-label": value };
  return h("div", attributes, choice("hide", "accept", hidden), choice("keep", "reject", !hidden));
}

function showDialog() {
  const entity = review.byNumber.get(opened);
  if (!entity) return dialog.close();
  const reject = () => correct({ action: "reject", entity: opened, is_wrong: true });
  fill(dialog, [
    h("div", {}, h("h2", { id: "entity-title" }, entity.value), facts(entity)),
    h("div", { class: "buttons" }, hideOrKeepSwitch(entity), button(t("wrong"), "wrong", reject)),
    retyping(entity),
    review.entities.length > 1 && merging(entity),
    splitting(entity),
    button(t("close"), "close", () => dialog.close(), { class: "primary" }),
  ]);
}

/** Arrow keys change a closed list at every step, so a choice waits for its button. */
function choosing(label, action, choices, correction) {
  const list = h("select", { "data-key": label }, choices);
  const apply = button(t(action), action, () => correct({ action, entity: opened, ...correction(list.value) }));
  return h("div", { class: "choosing" }, h("label", {}, h("span", {}, t(label)), list), apply);
}

function retyping(entity) {
  const types = options(review.types, (type) => term("types", type), entity.type);
  return choosing("type", "retype", types, (type) => ({ type }));
}

function merging(entity) {
  const others = review.entities.filter((other) => other !== entity);
  const numbers = others.toSorted((a, b) => (b.type === entity.type) - (a.type === entity.type)).map((other) => other.number);
  const choices = options(numbers, (number) => review.byNumber.get(number).value);
  return choosing("sameAs", "merge", choices, (into) => ({ into: Number(into) }));
}

function splitting({ mentions }) {
  const canSplit = mentions.length > 1;
  const boxes = mentions.map(({ start }) => h("input", { type: "checkbox", value: start }));
  const starts = () => boxes.filter((box) => box.checked).map((box) => Number(box.value));
  const split = button(t("split"), "split", () => correct({ action: "split", entity: opened, starts: starts() }));
  const show = (mention) => {
    dialog.close();
    goTo(mention);
  };
  const items = mentions.map((mention, n) =>
    h(
      "li",
      {},
      h("label", {}, canSplit && boxes[n], quoted(mention.start, mention.end)),
      h("div", { class: "links" }, button(t("show"), `show-${n}`, () => show(mention))),
    ),
  );
  const onchange = () => (split.disabled = starts().length % mentions.length === 0);
  onchange();
  return h("fieldset", { onchange }, h("legend", {}, t("mentions")), h("ul", {}, items), canSplit && split);
}

dialog.addEventListener("close", () => {
  // The control that opened it has been made anew if anything was corrected.
  const isLost = document.activeElement === document.body || dialog.contains(document.activeElement);
  if (isLost) ($(`[data-key="open-${opened}"]`) ?? $("#entities button"))?.focus({ preventScroll: true });
});
