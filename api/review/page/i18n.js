// Translates the interface. `t` returns the text for a key in the chosen language.

import { $, $$, button, fill } from "./dom.js";

const DEFAULT = document.documentElement.lang;
const STORED = "sewir.language";
let words = {};

export function t(key, values = {}) {
  return words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** Translates a word that the server sends. A word that the table lacks is returned as it is. */
export function term(table, name) {
  return Object.hasOwn(words[table], name) ? words[table][name] : name;
}

/** Translates a reason or a note, which may be a list: "confidential: health", "patient, from line 7". */
export function terms(text) {
  return text.replace(/[^,: ][^,:]*/g, (name) => {
    const number = name.match(/^from line (\d+)$/)?.[1];
    return number ? t("fromLine", { number }) : term("terms", name);
  });
}

export function placeName(place) {
  return place.replace(/^page (\d+)|^.+$/, (whole, number) => (number ? t("page", { number }) : term("terms", whole)));
}

/** Translates the page into the preferred language, and offers a button for each of the others. */
export async function loadLanguage(onChange) {
  const names = await (await fetch("review/languages.json")).json();
  const wanted = [localStorage.getItem(STORED), ...navigator.languages.map((tag) => tag.split("-")[0])];
  const code = wanted.find((candidate) => Object.hasOwn(names, candidate)) ?? DEFAULT;
  words = await (await fetch(`review/${code}.json`)).json();
  document.documentElement.lang = code;
  for (const element of $$("[data-i18n]")) element.textContent = t(element.dataset.i18n);
  for (const element of $$("[data-label]")) {
    element.ariaLabel = t(element.dataset.label);
    if (element.matches("input")) element.placeholder = element.ariaLabel;
  }
  const choose = (other) => async () => {
    localStorage.setItem(STORED, other);
    await loadLanguage(onChange);
    onChange();
  };
  const others = Object.keys(names).filter((other) => other !== code);
  fill($("#languages"), others.map((other) => button(names[other], other, choose(other), { lang: other })));
}
