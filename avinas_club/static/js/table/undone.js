// The hands that were just undone, on this phone or another, and that can be put back.

import { waitingFor } from "./matches.js";
import { addHand, factsOf, placeOfNext, removeHand } from "./queue.js";
import { sameSeats } from "./seats.js";
import { serverNow } from "./server.js";
import { last } from "./sheet.js";

/** `count` is how many hands were left. Once the sheet has moved on from there, the offer lapses. */
function remember(state, match, hand, count) {
  const tappedAt = hand.tappedAt || Date.now() - (serverNow() - Date.parse(hand.entered_at) || 0);
  const undone = { match: match.id, sides: match.sides, facts: factsOf(hand), number: hand.number, count, tappedAt };
  state.undone = [...state.undone.filter((each) => each.count > count), undone];
}

export function undoHand(state, match, hand) {
  removeHand(state, match, hand);
  remember(state, match, hand, match.hands.length - 1);
}

/** Notes the hands that another phone has taken off, between two of the server's copies of a match. */
export function noteUndone(state, before, after) {
  const missingFrom = (match) => (hand) => !match.hands.some(({ id }) => id === hand.id);
  const ours = waitingFor(state, after.id);
  if (after.hands.some(missingFrom(before))) return;
  before.hands.filter(missingFrom(after)).reverse().forEach((hand, index) => {
    const own = ours.some((entry) => entry.hand === hand.id || (entry.remove || []).includes(hand.id));
    if (!own) remember(state, before, hand, before.hands.length - index - 1);
  });
}

export function lastUndone(state, match) {
  const undone = last(state.undone);
  return undone && undone.match === match.id && undone.count === match.hands.length
    && sameSeats(undone.sides, match.sides) && undone;
}

export function putBack(state, match, { facts, number, tappedAt }) {
  const next = match.hands[number - 1];
  addHand(state, match, facts, next ? { before: next.id, number } : placeOfNext(match), tappedAt);
  state.undone.pop();
}
