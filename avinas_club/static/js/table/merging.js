// When another phone has kept the same match, all of this phone's waiting hands become one `merge` entry.
//
// The server lines the two runs up (`reconcile/`). A person sees its `lines`, may mark hands as `separate`,
// `dropped` or to `remove`, and agrees. It is then carried out at the `version` that they saw.

import { handsBefore, isOverruled, valuesFor, waitingFor } from "./matches.js";
import { drop, labelOf, lastHandId, ownId, putAhead, rechain } from "./queue.js";
import { reseated, sameSeats } from "./seats.js";
import { sameEntry } from "./sheet.js";
import { newId } from "./store.js";

export const ageOf = ({ tappedAt }) => tappedAt && Math.max(0, Date.now() - tappedAt) / 1000;

export function newMerge(match, sides, { after, number }, hands) {
  return { id: newId(), type: "merge", match, sides, after, number, hands, separate: [], dropped: [], remove: [] };
}

/** In place of a hand that could not simply follow the last. */
export function beginMerge(state, entry, { duplicate } = {}) {
  // The server has tied a duplicate's id to the first hand like it, which need not be the right one.
  const id = duplicate ? ownId(state) : entry.hand;
  rechain(state, entry, id);
  const hands = entry.undone ? [] : [{ id, facts: entry.facts, tappedAt: entry.tappedAt }];
  const merge = newMerge(entry.match, entry.sides || state.matches[entry.match].sides, entry, hands);
  state.queue[state.queue.indexOf(entry)] = Object.assign(merge, { label: entry.label });
}

/** Takes in what was entered later. Changes to hands that the server has go ahead, so that the preview shows them. */
export function gather(state, merge) {
  const waiting = waitingFor(state, merge.match);
  const placeOf = (id) => merge.hands.findIndex((hand) => hand.id === id);
  for (const entry of waiting.slice(waiting.indexOf(merge) + 1)) {
    if (entry.type === "mend" || entry.type === "merge" || entry.tried) break;
    if (!entry.hand) continue;
    const place = entry.type !== "add" ? placeOf(entry.hand) : entry.before ? placeOf(entry.before) : merge.hands.length;
    const facts = entry.facts && reseated(entry.facts, entry.sides, merge.sides);
    // No answer given so far was about this entry.
    merge.agreed = merge.onlyNew = null;
    if (place < 0) {
      putAhead(state, entry, merge);
      continue;
    }
    if (entry.type === "add") merge.hands.splice(place, 0, { id: entry.hand, facts, tappedAt: entry.tappedAt });
    else if (entry.type === "correct") merge.hands[place].facts = facts;
    else merge.hands.splice(place, 1);
    drop(state, entry);
  }
  merge.label = labelOf(state, merge);
}

/** Returns whether the seats had changed since the entry was made. Its hands stay with their names. */
export function followSeats(entry, { sides }) {
  if (!entry.sides || sameSeats(entry.sides, sides)) return false;
  for (const hand of entry.hands || [entry]) hand.facts = reseated(hand.facts, entry.sides, sides);
  return Object.assign(entry, { sides, tried: false });
}

export function bodyOf(merge) {
  const hands = merge.hands.filter(({ id }) => !merge.dropped.includes(id));
  return {
    after: merge.after,
    hands: hands.map((hand) => ({ ...hand.facts, id: hand.id, age: ageOf(hand) })),
    separate: hands.map(({ id }) => id).filter((id) => merge.separate.includes(id)),
    remove: merge.remove,
    version: merge.version || undefined,
  };
}

export function agree(state, merge) {
  for (const { stored, sent } of merge.lines) {
    if (stored && sent) ownId(state, stored);
  }
  Object.assign(merge, { agreed: merge.lines, version: merge.seen, question: null });
  merge.label = labelOf(state, merge);
}

/** Puts a hand on one of the lists of choices, or takes it off. */
export function choose(merge, list, id) {
  merge[list] = merge[list].includes(id) ? merge[list].filter((each) => each !== id) : [...merge[list], id];
  merge.stale = true;
}

/** A hand was called separate from those then in view. It may well be one that has arrived since. */
function reopenSeparate(state, merge, lines, match) {
  const onlyStored = (id) => lines.some(({ stored, sent }) => stored === id && !sent);
  const arrived = match.hands.filter(({ id }) => onlyStored(id) && !merge.lines.some(({ stored }) => stored === id));
  const doubtful = merge.hands.filter(({ id, facts }) => (
    merge.separate.includes(id) && arrived.some((hand) => sameEntry(hand, facts, valuesFor(state, match)))
  ));
  for (const { id } of doubtful) choose(merge, "separate", id);
  return doubtful.length > 0 && Object.assign(merge, { lines, agreed: null });
}

/** A person is asked unless the preview holds nothing that they have not seen. */
export function previewed(state, merge, { version, lines, sheet, match }) {
  if (followSeats(merge, match) || (merge.lines && reopenSeparate(state, merge, lines, match))) return;
  const { agreed } = merge;
  Object.assign(merge, { lines, seen: version, stale: false, agreed: null });
  const uncounted = sheet.hands.some((hand) => !hand.counted) && !match.locked && !isOverruled(match);
  const allOwn = !merge.asked && !uncounted && lines.every(({ stored, sent }) => !stored || stored === sent);
  const asAgreed = agreed && JSON.stringify(lines.slice(0, agreed.length)) === JSON.stringify(agreed)
    && lines.slice(agreed.length).every(({ sent }) => !sent);
  if (!merge.hands.length && !merge.remove.length) drop(state, merge);
  else if (allOwn || asAgreed || merge.onlyNew === version) agree(state, merge);
  else Object.assign(merge, { question: { kind: "sheets" }, asked: true });
}

/** Returns whether another preview may get further, after the server has refused this with `code`. */
export function tryAnew(state, merge, code) {
  const previewing = !merge.version;
  Object.assign(merge, { version: null, tried: false });
  if (code === "id_reused") {
    for (const hand of merge.hands) hand.id = ownId(state);
  } else if (code === "does_not_exist") {
    merge.remove = [];
  } else if (code === "hand_conflict" && previewing) {
    // The server lacks the hand that these follow, as after a backup is restored.
    merge.after = lastHandId({ hands: handsBefore(state.matches[merge.match], merge) });
  }
  return ["id_reused", "does_not_exist", "hand_conflict"].includes(code);
}
