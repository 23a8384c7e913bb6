// Chooses the screen. The address holds a review's id, so a reload comes back to it.

import { $, complain, showScreen } from "./dom.js";
import { openReview, showReview } from "./review.js";
import { Refusal, forgetKey, get, hasKey, setKey } from "./server.js";
import { openStart, showStart } from "./start.js";
import { say, speak, switchLanguage } from "./words.js";

async function route() {
  const id = location.hash.slice(1);
  complain("");
  await get("whoami");
  $("#sign-out").hidden = !hasKey();
  await (/^[0-9a-f]+$/.test(id) ? openReview(id) : openStart());
}

/** Every failure of a handler ends here. */
async function fail(event) {
  const error = event.reason;
  if (error instanceof Refusal) event.preventDefault();
  $("#entity").close(); // it would cover the message
  if (error.status === 401) {
    complain(hasKey() ? say("wrongKey") : "");
    forgetKey();
    showScreen("login");
    $("#login").elements.key.focus();
    return;
  }
  complain(error.message);
  if (error.status === 404 || !$("#waiting").hidden) {
    history.replaceState(null, "", "#");
    await openStart().catch(() => {});
  }
}

addEventListener("unhandledrejection", fail);
addEventListener("hashchange", route);
$("#trouble button").addEventListener("click", () => complain(""));

$("#language").addEventListener("click", async () => {
  await switchLanguage();
  if (!$("#review").hidden) showReview();
  if (!$("#start").hidden) showStart();
});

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

speak().then(route);
