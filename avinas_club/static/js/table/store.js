// What the phone remembers. localStorage, because it is written before the tap returns and works on plain HTTP.

import { given } from "./given.js";

// The number is the stored format. The name holds the table's id and not its key, so a new card finds the queue.
const NAME = `avinas:1:${given.scope}`;
const EMPTY = {
  queue: [], matches: {}, values: {}, own: [], undone: [], roster: [],
  table: null, current: null, previous: null, heardAt: 0,
};

let text = null;
let state = JSON.parse(JSON.stringify(EMPTY));
let unsaved = false;

/** Read anew each time: scanning the card again opens a second tab on the same queue. */
export function stored() {
  try {
    const latest = unsaved ? text : localStorage.getItem(NAME);
    if (latest && latest !== text) {
      state = { ...state, ...JSON.parse(latest) };
      text = latest;
    }
  } catch (error) {
    unsaved = true;
  }
  return state;
}

/** Returns whether anything changed. */
export function update(change) {
  change(stored());
  const latest = JSON.stringify(state);
  const changed = latest !== text;
  if (!changed && !unsaved) return false;
  text = latest;
  try {
    localStorage.setItem(NAME, text);
    unsaved = false;
  } catch (error) {
    unsaved = true;
  }
  return changed;
}

export const storageFails = () => unsaved;

let askedToKeep = false;

/** Without this a browser may clear the storage when it is short of room. Firefox asks, so it follows a tap. */
export function askToKeepStorage() {
  if (!askedToKeep && navigator.storage && navigator.storage.persist) navigator.storage.persist().catch(() => {});
  askedToKeep = true;
}

/** `crypto.randomUUID` is missing on plain HTTP. */
export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  bytes[6] = (bytes[6] & 15) | 64;
  bytes[8] = (bytes[8] & 63) | 128;
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
