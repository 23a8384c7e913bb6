// The first screen: a new review, and those that the key has already.

import { $, announce, button, showError, fill, h, options, showScreen } from "./dom.js";
import { get, post, request } from "./requests.js";
import { t, term } from "./i18n.js";

const form = $("#new");
let choices;
let reviews;

export async function openStart() {
  [choices, { reviews }] = await Promise.all([get("reviews/choices"), get("reviews")]);
  showStart();
  showScreen("start");
}

export function showStart() {
  const { policy, style, knowledge } = form.elements;
  fill(policy, options(choices.policies, (name) => term("policies", name), policy.value || "default"));
  fill(style, options(["", ...choices.styles], (name) => term("styles", name), style.value));
  fill(knowledge, options(["", ...choices.indexes], (name) => name || "—", knowledge.value));
  $("#indexes").hidden = !choices.indexes.length;
  $("#earlier").hidden = !reviews.length;
  fill($("#earlier ul"), reviews.map(entry));
}

function entry(review) {
  const name = review.name || t("pasted");
  const time = new Date(review.expires).toLocaleString(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return h(
    "li",
    {},
    h("div", {}, h("a", { href: `#${review.id}` }, name), h("small", {}, review.cause ?? t("expires", { time }))),
    button(t("delete"), review.id, () => remove(review, name), { "aria-label": `${t("delete")}: ${name}` }),
  );
}

async function remove(review, name) {
  if (!confirm(t("reallyDelete", { name }))) return;
  await request(`reviews/${review.id}`, { method: "DELETE" });
  await openStart();
}

/** Each file is a review of its own, and the first one is opened. */
async function begin(files) {
  const ids = [];
  const failures = [];
  showError("");
  announce(t("reading"));
  form.inert = true;
  for (const file of files) {
    const body = new FormData(form);
    body.set("file", file, file.name || " ");
    await post("reviews", body).then(
      (review) => ids.push(review.id),
      (error) => failures.push([file.name, error.message].filter(Boolean).join(": ")),
    );
  }
  form.inert = false;
  if (failures.length) {
    showError(failures.join("\n"));
    await openStart();
  } else if (ids.length) {
    $("#text").value = "";
    location.hash = ids[0];
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  begin([new Blob([$("#text").value])]);
});

$("#files").addEventListener("change", (event) => {
  begin([...event.target.files]);
  event.target.value = "";
});

for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault(); // or the browser would leave the page for the file
    $("#drop").classList.toggle("over", name === "dragover");
    if (name === "drop" && !$("#start").hidden) begin([...event.dataTransfer.files]);
  });
}
