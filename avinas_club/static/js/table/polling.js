// The one place that decides when to look for news from the server.

import { refresh } from "./sync.js";

const POLL_MS = 1200;
const TABLE_EVERY = 3;

export function poll(count = 0) {
  if (!document.hidden) refresh(count % TABLE_EVERY === 0);
  setTimeout(() => poll(count + 1), POLL_MS);
}
