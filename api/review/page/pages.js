// Shows a PDF or a scan as pictures. Each is fetched when it comes near the window, and again only if it has changed.

import { drawBox, position } from "./boxes.js";
import { $, $$, button, fill, h } from "./dom.js";
import { openEntity } from "./entities.js";
import { getBlob } from "./requests.js";
import { changes, correct, path, review } from "./session.js";
import { t } from "./i18n.js";

const loads = new WeakMap();
const watcher = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => load(entry.target)),
  { rootMargin: "300px" },
);

export function showPages() {
  const marks = new Map();
  review.doubts.forEach((doubt, number) => {
    const isOpen = ["near miss", "flag"].includes(doubt.kind) && !review.settled.includes(number);
    if (isOpen) marks.set(doubt.start, "doubted");
  });
  const entities = new Map();
  for (const entity of review.entities) {
    for (const { start, hidden } of entity.mentions) {
      marks.set(start, hidden ? "redacted" : "kept");
      entities.set(start, entity.number);
    }
  }
  const spot = ({ start, area }) => {
    const onclick = () => entities.has(start) && openEntity(entities.get(start));
    return position(h("span", { class: `spot ${marks.get(start)}`, "data-start": start, onclick }), area);
  };
  $$("#pages .page").forEach((element, index) => {
    const page = review.pages[index];
    const name = t("page", { number: index + 1 });
    const [original, result] = element.querySelectorAll("img");
    element.querySelector("h3").textContent = name;
    element.querySelector("button").textContent = t("drawBox");
    fill(element.querySelector(".spots"), page.spots.filter(({ start }) => marks.has(start)).map(spot));
    fill(element.querySelector(".regions"), page.regions.map((erased, number) => region(erased, number, index + 1)));
    setPicture(original, path(`pages/${index + 1}`), `${name}, ${t("original")}`);
    setPicture(result, path(`pages/${index + 1}?digest=${page.digest}`), `${name}, ${t("result")}`);
  });
}

/** Erased ink, as a switch that lies over it. Of two that overlap, the smaller is on top. */
function region({ area, is_back }, number, page) {
  const toggle = () => correct({ action: "put back", page, region: number, is_back: !is_back });
  const name = t("putBack", { number: number + 1 });
  const element = button("", `region-${page}-${number}`, toggle, {
    class: "region",
    title: name,
    "aria-label": name,
    "aria-pressed": String(is_back),
  });
  element.style.zIndex = Math.round(1000 * (1 - (area[2] - area[0]) * (area[3] - area[1])));
  return position(element, area);
}

function frame({ size: [width, height] }, index) {
  const sheet = (...more) => h("div", { class: "sheet" }, h("img", { width, height, draggable: "false" }), ...more);
  const original = sheet(h("div", { class: "regions" }), h("div", { class: "spots", "aria-hidden": "true" }));
  const draw = async ({ target }) => {
    if (original.querySelector(".drawing")) return;
    const area = await drawBox(original);
    target.focus({ preventScroll: true });
    if (area) await correct({ action: "black out", page: index + 1, ...area });
  };
  return h(
    "div",
    { id: `page-${index + 1}`, class: "page" },
    h("div", { class: "tools" }, h("h3"), button("", `draw-${index}`, draw)),
    h("div", { class: "pair" }, original, sheet()),
  );
}

/** Until the new picture is there, the old one is marked as stale. */
function setPicture(image, address, alt) {
  image.alt = alt;
  if (image.dataset.address === address) return;
  loads.get(image)?.abort();
  image.dataset.address = address;
  image.ariaBusy = "true";
  watcher.observe(image);
}

async function load(image) {
  const loading = new AbortController();
  loads.set(image, loading);
  watcher.unobserve(image);
  try {
    const blob = await getBlob(image.dataset.address, loading.signal);
    URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(blob);
    image.ariaBusy = "false";
  } catch (error) {
    if (loading.signal.aborted) return;
    delete image.dataset.address;
    if (error.status !== 409) throw error; // a correction is on its way, and brings another address
  }
}

changes.addEventListener("open", () => {
  watcher.disconnect();
  for (const image of $$("#pages img")) {
    loads.get(image)?.abort();
    URL.revokeObjectURL(image.src);
  }
  fill($("#pages"), review.pages.map(frame));
});
