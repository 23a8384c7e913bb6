// The review screen: its toolbar, and its downloads.

import { $, $$, announce, save, showScreen } from "./dom.js";
import { showDoubts } from "./doubts.js";
import { showEntities } from "./entities.js";
import { showPages } from "./pages.js";
import { showRows } from "./rows.js";
import "./selection.js";
import { RequestError, get, getBlob, post } from "./requests.js";
import { changes, enqueue, load, path, review, undo } from "./session.js";
import { t } from "./i18n.js";

export async function openReview(id) {
  const isWanted = () => location.hash === `#${id}`;
  let state = await get(`reviews/${id}`);
  if (state.state !== "done") showScreen("waiting");
  while (isWanted() && ["queued", "running"].includes(state.state)) state = await get(`reviews/${id}?wait=20`);
  if (!isWanted()) return;
  if (state.cause) throw new RequestError(422, state.cause);
  await load(id);
  if (isWanted()) showScreen("review");
}

export function showReview() {
  $("#name").textContent = review.file_name || t("pasted");
  $("#undo").ariaDisabled = String(!review.corrections);
  $("#copy").hidden = Boolean(review.file_name) || !navigator.clipboard;
  showRows();
  showPages();
  showEntities();
  showDoubts();
}

/** The server releases exactly what this preview shows, or refuses. */
function released(deliver) {
  return enqueue(async () => {
    announce(t("checking"));
    $("#download").textContent = t("checking");
    try {
      await deliver(await post(path("release"), { revision: review.revision, digest: review.digest }));
    } finally {
      $("#download").textContent = t("download");
    }
    announce(t("checked"));
  });
}

function undoIfAny() {
  if (review.corrections) undo();
}

changes.addEventListener("change", showReview);
$("#undo").addEventListener("click", undoIfAny);
addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && event.code === "KeyZ" && !event.shiftKey;
  if (isUndo && !$("#review").hidden && !event.target.matches("input, textarea")) undoIfAny();
  if (event.key === "Escape") $("#more").open = false;
});
addEventListener("click", (event) => {
  if (!event.target.closest("#more summary") && event.target.isConnected) $("#more").open = false;
});

$("#download").addEventListener("click", () => released(async ({ name }) => save(await getBlob(path("result")), name)));
$("#report").addEventListener("click", () =>
  released(async () => save(await getBlob(path("report?format=html")), `${review.output_stem}-report.html`)),
);
$("#copy").addEventListener("click", () =>
  released(async () => navigator.clipboard.writeText(await (await getBlob(path("result"))).text())),
);
for (const control of $$("[data-export]")) {
  const name = control.dataset.export;
  control.addEventListener("click", () => enqueue(async () => save(await getBlob(path(`exports/${name}`)), name)));
}
$("#more div").addEventListener("click", () => $("#more summary").focus());
