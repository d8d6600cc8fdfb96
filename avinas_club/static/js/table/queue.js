// The entries that wait to be sent, and what becomes of them.
//
// An entry has an `id` of its own, a `type`, its `match`, and a `label` that says it in words. While it is
// `tried` the server may have it, so it is only ever sent again unchanged. A `question` stops its match's
// queue until a person answers; a `refusal` stops it until the server relents or a person discards it.

import { given } from "./given.js";
import { shownMatch, valuesFor, waitingFor, withEntries } from "./matches.js";
import { reseated } from "./seats.js";
import { serverNow } from "./server.js";
import { last, resultKey, sameEntry, valued } from "./sheet.js";
import { newId } from "./store.js";
import { briefly, handReason, matchName, say, sideName, written } from "./words.js";

const RECENT_MS = 2 * 60 * 1000;
const OWN_IDS_KEPT = 200;
const FACTS = [
  "kind", "declarer", "sevens", "knock", "won", "margin", "declarer_points", "defender_points", "false_bid",
  "bid", "trump",
];

export function factsOf(hand) {
  return Object.assign({}, ...FACTS.filter((name) => hand[name] !== undefined).map((name) => ({ [name]: hand[name] })));
}

/** The entry in words, a line for each hand that the server lacks. */
export function labelOf(state, entry) {
  const { type, number } = entry;
  if (type === "guest") return say("add_guest", entry);
  if (entry.names) return say(`entry_${type}`, { match: matchName(entry) });
  const match = shownMatch(state, entry.match);
  const inWords = (phrase, place, facts) => {
    const hand = valued(reseated(facts, entry.sides, match.sides), valuesFor(state, match));
    return `${say(phrase, { number: place })} ${written(briefly(match), hand)}. ${handReason(briefly(match), hand)}`;
  };
  if (type === "merge") {
    const missing = withEntries(state, entry.match, [entry]).hands.filter((hand) => hand.waiting);
    return missing.map((hand) => inWords("entry_add", hand.number, entry.hands.find(({ id }) => id === hand.id).facts))
      .join("\n");
  }
  if (!entry.hand) return `${say(`entry_${type}`, { names: entry.side && sideName(match, entry.side) })} ${entry.note || ""}`.trim();
  const phrase = `entry_${entry.undone ? "remove" : type === "add" && entry.before ? "insert" : type}`;
  // Release 1.0 kept only the words of a hand to be removed.
  return entry.facts ? inWords(phrase, number, entry.facts) : entry.label;
}

export function enqueue(state, entry) {
  const [first] = waitingFor(state, entry.match);
  if (first && first.type === "merge" && first.question) first.stale = true;
  const queued = { id: newId(), ...entry };
  state.queue.push(queued);
  queued.label = labelOf(state, queued);
  if (given.mode === "score") {
    // This sheet lives on the phone alone, so an entry takes effect for good at once.
    const match = shownMatch(state, entry.match);
    const hands = match.hands.map((hand) => ({ ...hand, waiting: false }));
    state.matches[match.id] = { began: Date.now(), ...match, hands };
    state.queue = [];
  }
}

export function drop(state, entry) {
  state.queue = state.queue.filter((each) => each.id !== entry.id);
}

export function putAhead(state, entry, later) {
  drop(state, entry);
  state.queue.splice(state.queue.indexOf(later), 0, entry);
}

/** Notes that a hand or a match was tapped on this phone. */
export function ownId(state, id = newId()) {
  state.own = [...state.own.slice(-OWN_IDS_KEPT), id];
  return id;
}

export const lastHandId = (match) => (match.hands.length ? last(match.hands).id : null);
export const placeOfNext = (match) => ({ after: lastHandId(match), number: match.hands.length + 1 });

/** `place` is `{after}` or `{before}`, with the `number` that the hand would have. */
export function addHand(state, match, facts, place, tappedAt = Date.now()) {
  enqueue(state, { type: "add", match: match.id, hand: ownId(state), facts, sides: match.sides, ...place, tappedAt });
}

/** A hand like one that another phone has just entered asks for that one's place, and so is compared with it. */
export function enterHand(state, match, facts, place) {
  const justEntered = (hand) => !state.own.includes(hand.id) && serverNow() - Date.parse(hand.entered_at) < RECENT_MS;
  let index = place.after === lastHandId(match) ? match.hands.length - 1 : -1;
  for (; index >= 0 && justEntered(match.hands[index]); index--) {
    if (sameEntry(match.hands[index], facts, valuesFor(state, match))) {
      return addHand(state, match, facts, placeOfNext({ hands: match.hands.slice(0, index) }));
    }
  }
  return addHand(state, match, facts, place);
}

export function correctHand(state, match, { id, version, number }, facts) {
  enqueue(state, { type: "correct", match: match.id, hand: id, version, number, facts, sides: match.sides });
}

export function removeHand(state, match, hand) {
  const entry = last(waitingFor(state, match.id));
  if (!entry || entry.type !== "add" || entry.hand !== hand.id) {
    enqueue(state, { type: "remove", match: match.id, hand: hand.id, number: hand.number, facts: factsOf(hand) });
  } else if (entry.tried) {
    // Only the server knows whether this became a hand, or a name for another phone's hand that must stay.
    entry.undone = true;
    entry.label = labelOf(state, entry);
  } else {
    drop(state, entry);
  }
}

/** Goes ahead of a hand that was refused because the match had been ended. */
export function resumeMatch(state, match) {
  enqueue(state, { type: "resume", match: match.id });
  const [first] = waitingFor(state, match.id);
  if (first && first.refusal && first.refusal.code === "match_over") {
    first.refusal = null;
    putAhead(state, last(state.queue), first);
  }
}

/** Points the entries after this one at another hand. None of them has been tried yet. */
export function rechain(state, entry, id, fields = ["after", "before", "hand"]) {
  for (const later of state.queue.slice(state.queue.indexOf(entry) + 1)) {
    for (const name of fields) {
      if (later[name] === entry.hand) later[name] = id;
    }
  }
}

/** The server has taken the entry, and `match` is its answer. */
export function accept(state, entry, match) {
  const hand = match.hands.find((each) => each.id === entry.hand);
  if (entry.undone && !match.duplicate_of) {
    Object.assign(entry, { id: newId(), type: "remove", undone: false });
  } else {
    const next = state.queue.find((later) => later !== entry && later.type === "correct" && later.hand === entry.hand);
    if (next && hand && entry.facts && resultKey(hand) === resultKey(entry.facts)) next.version = hand.version;
    drop(state, entry);
  }
}

/** Gives up all that waits for a match. */
export function discard(state, id) {
  state.queue = state.queue.filter((entry) => entry.match !== id);
  if (state.previous === id && !state.matches[id]) state.previous = null;
  if (state.current === id && !state.matches[id]) state.current = null;
}

// An insert or a correction that meets another phone's is a question about that one hand.

/** The hand that the server has where this entry wanted to go. */
export function rivalOf(state, entry) {
  return state.matches[entry.match].hands.find((hand) => hand.id === (entry.question.twin || entry.hand));
}

/** The sheet's version stands. What was entered after this hand now follows `rival`, if there is one. */
export function giveWay(state, entry, rival) {
  if (entry.type === "add" || !rival) {
    // Undoing or correcting one's own entry must not touch the other phone's hand unasked.
    const removed = state.queue.some((later) => later.type === "remove" && later.hand === entry.hand);
    if (removed || !rival) state.queue = state.queue.filter((later) => later === entry || later.hand !== entry.hand);
    if (rival) rechain(state, entry, rival.id);
  }
  drop(state, entry);
}

/** This phone's version takes the place of `rival`. */
export function overrule(state, entry, rival) {
  Object.assign(entry, { id: newId(), version: rival.version, question: null });
}

/** It was a hand of its own: it goes again under a fresh id, and the queue is chained to that. */
export function sendAsNew(state, entry) {
  const match = state.matches[entry.match];
  const next = match.hands[entry.number - 1];
  // An inserted hand goes in front of its twin, or the server would take it for that twin again.
  const before = entry.question.twin || (next && next.id);
  const hand = ownId(state);
  rechain(state, entry, hand);
  Object.assign(entry, { id: newId(), type: "add", hand, before, after: lastHandId(match), question: null, tried: false });
}
