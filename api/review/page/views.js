// Chooses the visible part: pages or text, and on a phone the document or the findings.

import { $, $$ } from "./dom.js";
import { changes, review } from "./session.js";

export function choose(name, value) {
  $("#review").dataset[name] = value;
  for (const control of $$(`button[data-${name}]`)) control.ariaPressed = String(control.dataset[name] === value);
}

export const showsPages = () => $("#review").dataset.view === "pages";

for (const name of ["view", "pane"]) {
  for (const control of $$(`button[data-${name}]`)) {
    control.addEventListener("click", () => choose(name, control.dataset[name]));
  }
}

$("#enlarge").addEventListener("click", ({ target }) => {
  target.ariaPressed = String($("#document").classList.toggle("enlarged"));
});

changes.addEventListener("open", () => {
  $("#views").hidden = !review.pages.length;
  choose("view", review.pages.length ? "pages" : "text");
  choose("pane", "document");
});
