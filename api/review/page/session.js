// The review that is open. The server works out every result; the page only shows it.

import { $, announce, showError } from "./dom.js";
import { get, post } from "./requests.js";
import { t } from "./i18n.js";

/** The server's preview, with its `id`, `revision`, `letters` (code points, as offsets count) and `byNumber`. */
export let review;
export const changes = new EventTarget();
let pending = Promise.resolve();

export const path = (rest) => `reviews/${review.id}/${rest}`;
export const slice = (start, end) => review.letters.slice(Math.max(start, 0), end).join("");

export async function load(id) {
  setReview(id, await get(`reviews/${id}/preview`));
}

export const correct = (correction) => change("corrections", { correction }, "saved");
export const undo = () => change("undo", {}, "undone");

/**
 * One thing at a time, so that each request names the revision before it. What waits behind a failure fails with it,
 * or a download would lack the correction that was lost.
 */
export async function enqueue(work) {
  const turn = pending.then(async () => {
    showError("");
    $("#review").ariaBusy = "true";
    try {
      return await work();
    } catch (error) {
      if (error.status === 409) await load(review.id);
      throw error;
    } finally {
      $("#review").ariaBusy = "false";
    }
  });
  pending = turn;
  try {
    return await turn;
  } finally {
    if (pending === turn) pending = Promise.resolve();
  }
}

function change(action, body, message) {
  const { id } = review;
  return enqueue(async () => {
    setReview(id, await post(`reviews/${id}/${action}`, { revision: review.revision, ...body }));
    announce(t(message, { count: review.corrections }));
  });
}

function setReview(id, { revision, preview }) {
  if (location.hash !== `#${id}`) return; // the reviewer has gone elsewhere
  const byNumber = new Map(preview.entities.map((entity) => [entity.number, entity]));
  const isNew = id !== review?.id;
  review = { ...preview, id, revision, byNumber, letters: [...preview.text] };
  if (isNew) changes.dispatchEvent(new Event("open"));
  changes.dispatchEvent(new Event("change"));
}
