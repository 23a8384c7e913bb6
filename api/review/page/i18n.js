// Translates the interface. `t` returns the text for a key in the chosen language.

import { $, $$ } from "./dom.js";

const NAMES = { am: "አማርኛ", en: "English" };
const STORED = "sewir.language";
let words = {};

export function t(key, values = {}) {
  return words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** For a word that the server gives. One that is not in the table stays as it is. */
export function term(table, name) {
  return Object.hasOwn(words[table], name) ? words[table][name] : name;
}

/** For reasons and notes, which may be lists: "confidential: health". */
export function terms(text) {
  return text.replace(/[^,: ][^,:]*/g, (name) => term("terms", name));
}

export function placeName(place) {
  return place.replace(/^page (\d+)|^.+$/, (whole, number) => (number ? t("page", { number }) : term("terms", whole)));
}

export async function loadLanguage(code = preferred()) {
  words = await (await fetch(`review/${code}.json`)).json();
  document.documentElement.lang = code;
  for (const element of $$("[data-i18n]")) element.textContent = t(element.dataset.i18n);
  for (const element of $$("[data-label]")) {
    element.ariaLabel = t(element.dataset.label);
    if (element.matches("input")) element.placeholder = element.ariaLabel;
  }
  Object.assign($("#language"), { textContent: NAMES[other()], lang: other() });
}

export async function switchLanguage() {
  localStorage.setItem(STORED, other());
  await loadLanguage();
}

function other() {
  return document.documentElement.lang === "am" ? "en" : "am";
}

function preferred() {
  const codes = [localStorage.getItem(STORED), ...navigator.languages.map((tag) => tag.slice(0, 2))];
  return codes.find((code) => Object.hasOwn(NAMES, code)) ?? "en";
}
