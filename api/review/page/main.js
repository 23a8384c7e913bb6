// Chooses the screen. The address holds a review's id, so a reload comes back to it.

import { $, showError, showScreen } from "./dom.js";
import { openReview, showReview } from "./review.js";
import { RequestError, forgetKey, get, hasKey, setKey } from "./requests.js";
import { openStart, showStart } from "./start.js";
import { t, loadLanguage } from "./i18n.js";

async function route() {
  const id = location.hash.slice(1);
  showError("");
  await get("whoami");
  $("#sign-out").hidden = !hasKey();
  await (/^[0-9a-f]+$/.test(id) ? openReview(id) : openStart());
}

function redraw() {
  if (!$("#review").hidden) showReview();
  if (!$("#start").hidden) showStart();
}

/** Every failure of a handler ends here. */
async function fail(event) {
  const error = event.reason;
  if (error instanceof RequestError) event.preventDefault();
  $("#entity").close(); // it would cover the message
  if (error.status === 401) {
    showError(hasKey() ? t("wrongKey") : "");
    forgetKey();
    showScreen("login");
    $("#login").elements.key.focus();
    return;
  }
  showError(error.message);
  if (error.status === 404 || !$("#waiting").hidden) {
    history.replaceState(null, "", "#");
    await openStart().catch(() => {});
  }
}

addEventListener("unhandledrejection", fail);
addEventListener("hashchange", route);
$("#error button").addEventListener("click", () => showError(""));

$("#login").addEventListener("submit", async (event) => {
  event.preventDefault();
  // A header can hold nothing else, and no key does.
  setKey(event.target.elements.key.value.trim().replace(/[^ -~]/g, "?"));
  event.target.reset();
  await route();
});

$("#sign-out").addEventListener("click", () => {
  forgetKey();
  location.reload();
});

loadLanguage(redraw).then(route);
