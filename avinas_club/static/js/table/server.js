// Calls the API. XMLHttpRequest, because Chrome 61 can neither time out nor abort a fetch.

import { given } from "./given.js";

const TIMEOUT_MS = 8000;
export const CREDENTIALS = { "X-Requested-With": "XMLHttpRequest", ...(given.key && { Authorization: `Bearer ${given.key}` }) };
let clockOffset = 0;
let reading = null;
const etags = new Map();

/** A write's answer has one too, so the phone that entered a hand does not fetch its sheet again. */
export const etagOf = ({ id, version }) => etags.get(`${id} ${version}`);

/** The server's time: an old phone's clock may be far out. */
export const serverNow = () => Date.now() + clockOffset;
export const clockSkew = () => clockOffset;

/** Resolves to `{status, body}`. Status 0 is any answer that is not the API's own, or none at all. */
export function call(method, path, body, etag) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open(method, given.api + path);
    request.timeout = TIMEOUT_MS;
    const headers = {
      Accept: "application/json",
      "Accept-Language": given.language,
      ...CREDENTIALS,
      "X-CSRFToken": given.csrf_token,
      "Content-Type": body && "application/json",
      "If-None-Match": etag,
    };
    for (const [name, value] of Object.entries(headers)) {
      if (value) request.setRequestHeader(name, value);
    }
    request.onloadend = () => resolve(answerOf(request));
    reading = method === "GET" ? request : null;
    request.send(body ? JSON.stringify(body) : null);
  });
}

/** `shutOut` is set while the server no longer knows this key or sign-in. */
export const link = { offline: false, serverFailed: false, shutOut: false };

export class NoAnswer {
  constructor({ wait, stopped, serverFailed }) {
    Object.assign(this, { wait, stopped, serverFailed });
  }
}

/** As `call`, but throws when there is no answer. */
export async function ask(...request) {
  const answer = await call(...request);
  if (!answer.status) throw new NoAnswer(answer);
  Object.assign(link, { offline: false, shutOut: answer.status === 401 });
  return answer;
}

/** An entry should not wait behind a poll that hangs. */
export function stopReading() {
  if (reading && reading.readyState !== XMLHttpRequest.DONE) {
    reading.stopped = true;
    reading.abort();
  }
}

function answerOf(request) {
  const { status, stopped } = request;
  if (status === 204 || status === 304) return { status };
  if (status >= 500) return { status: 0, serverFailed: true };
  let body;
  try {
    body = JSON.parse(request.responseText);
  } catch (error) {
    // A wifi's sign-in page answers 200 too.
    return { status: 0, stopped };
  }
  if (status === 429) return { status: 0, wait: 1000 * request.getResponseHeader("Retry-After") };
  if (!body || !(status < 400 ? body.id || body.results || body.lines : body.errors)) return { status: 0 };
  // The header drops the fraction of a second, so an offset that agrees with it is kept, and a countdown runs evenly.
  const offset = Date.parse(request.getResponseHeader("Date")) + 500 - Date.now();
  if (Math.abs(offset - clockOffset) > 1000) clockOffset = offset;
  if (body.version) etags.set(`${body.id} ${body.version}`, request.getResponseHeader("ETag"));
  return { status, body };
}
