// Sends requests to the server. The key is kept until the tab is closed.

import { t } from "./i18n.js";

const STORED = "sewir.key";
const MOST_TRIES = 120;

export class RequestError extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const hasKey = () => sessionStorage.getItem(STORED) !== null;
export const setKey = (key) => sessionStorage.setItem(STORED, key);
export const forgetKey = () => sessionStorage.removeItem(STORED);

/** Sends a request, and repeats it if the server is busy and asks for that. */
export async function request(path, { method = "GET", body, signal } = {}) {
  const headers = hasKey() ? { Authorization: `Bearer ${sessionStorage.getItem(STORED)}` } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  for (let tries = 1; ; tries++) {
    const reply = await fetch(`v1/${path}`, { method, headers, body, signal }).catch((error) => {
      throw signal?.aborted ? error : new RequestError(0, t("unreachable"));
    });
    if (reply.ok) return reply;
    const seconds = Number(reply.headers.get("Retry-After"));
    if (!seconds || seconds > 5 || tries === MOST_TRIES) {
      const problem = await reply.json().catch(() => ({}));
      throw new RequestError(reply.status, problem.detail ?? `${reply.status} ${reply.statusText}`);
    }
    await new Promise((resume) => setTimeout(resume, 1000 * seconds));
  }
}

export const get = async (path) => (await request(path)).json();
export const post = async (path, body) => (await request(path, { method: "POST", body })).json();
export const getBlob = async (path, signal) => (await request(path, { signal })).blob();
