// The one place that decides when to look for news: when the stream tells of a change, or else by polling.

import { follow } from "../stream.js";
import { given } from "./given.js";
import { CREDENTIALS } from "./server.js";
import { stored } from "./store.js";
import { refresh } from "./sync.js";

const POLL_MS = 1200;
const TABLE_EVERY = 3;
// No change tells of a key running out, or of tonight becoming yesterday.
const QUIET_POLLS = 500;

/** Such a change leaves the table as it is, unless reading the match shows otherwise. */
const isOfOurMatch = ({ type, match }) => type === "match.changed" && match === stored().current;

export function followChanges() {
  const stream = follow({
    address: `${given.api}clubs/${given.club}/changes/?about=${(given.table || given.matches[0]).id}`,
    headers: CREDENTIALS,
    onChange: (changes) => refresh(!changes || !changes.every(isOfOurMatch)),
    onLost() {},
  });
  const poll = (count) => {
    if (!document.hidden && !stream.live) refresh(count % TABLE_EVERY === 0);
    else if (!document.hidden && count % QUIET_POLLS === 0) refresh(true);
    setTimeout(() => poll(count + 1), POLL_MS);
  };
  // The stream is given time to open, which brings a look of its own.
  setTimeout(() => poll(0), POLL_MS);
}
