// The entries that wait to be sent, and what becomes of them.
//
// An entry has an `id` of its own, a `type`, its `match`, and a `label` that says it in words. While it is
// `tried` the server may have it, so it is only ever sent again unchanged. A `question` stops its match's
// queue until a person answers; a `refusal` stops it until the server relents or a person discards the entry.

import { given } from "./given.js";
import { shownMatch, valuesFor, waitingFor } from "./matches.js";
import { last, resultKey, sameEntry, valued } from "./sheet.js";
import { newId } from "./store.js";
import { briefly, handReason, say, written } from "./words.js";

const RECENT_MS = 2 * 60 * 1000;
const OWN_HANDS_KEPT = 100;
const FACTS = [
  "kind", "declarer", "sevens", "knock", "won", "margin", "declarer_points", "defender_points", "false_bid",
  "bid", "trump",
];

export function factsOf(hand) {
  return Object.assign({}, ...FACTS.filter((name) => hand[name] !== undefined).map((name) => ({ [name]: hand[name] })));
}

export function enqueue(state, entry) {
  state.queue.push({ id: newId(), ...entry });
  if (given.mode === "score") {
    // This sheet lives on the phone alone, so an entry takes effect for good at once.
    const match = shownMatch(state, entry.match);
    state.matches = { [match.id]: { ...match, hands: match.hands.map((hand) => ({ ...hand, waiting: false })) } };
    state.queue = [];
  }
}

export function drop(state, entry) {
  state.queue = state.queue.filter((each) => each.id !== entry.id);
}

function labelOf(state, match, phrase, number, facts) {
  const hand = valued(facts, valuesFor(state, match));
  return `${say(phrase, { number })} ${written(briefly(match), hand)}. ${handReason(briefly(match), hand)}`;
}

function ownId(state) {
  state.own = [...state.own.slice(-OWN_HANDS_KEPT), newId()];
  return last(state.own);
}

/** `place` is `{after}` or `{before}`, with the `number` that the hand would have. `now` is the server's time. */
export function addHand(state, match, facts, place, now) {
  const twin = place.before ? null : match.hands.slice().reverse().find((hand) => (
    !state.own.includes(hand.id) && now - Date.parse(hand.entered_at) < RECENT_MS
    && sameEntry(hand, facts, valuesFor(state, match))
  ));
  enqueue(state, {
    type: "add", match: match.id, hand: ownId(state), facts, ...place,
    label: labelOf(state, match, place.before ? "entry_insert" : "entry_add", place.number, facts),
    question: twin ? { kind: "duplicate", twin: twin.id } : undefined,
  });
}

export function correctHand(state, match, hand, facts) {
  const label = labelOf(state, match, "entry_correct", hand.number, facts);
  const { id, version, number } = hand;
  enqueue(state, { type: "correct", match: match.id, hand: id, version, number, facts, label });
}

export function removeHand(state, match, hand) {
  const label = labelOf(state, match, "entry_remove", hand.number, hand);
  const entry = last(waitingFor(state, match.id));
  if (!entry || entry.type !== "add" || entry.hand !== hand.id) {
    enqueue(state, { type: "remove", match: match.id, hand: hand.id, label });
  } else if (entry.tried) {
    // Only the server knows whether this became a hand, or a name for another phone's hand that must stay.
    Object.assign(entry, { undone: true, label });
  } else {
    drop(state, entry);
  }
}

/** Goes ahead of a hand that was refused because the match had been ended. */
export function resumeMatch(state, match) {
  enqueue(state, { type: "resume", match: match.id, label: say("entry_resume") });
  const [first] = waitingFor(state, match.id);
  if (first && first.refusal && first.refusal.code === "match_over") {
    first.refusal = null;
    state.queue.splice(state.queue.indexOf(first), 0, state.queue.pop());
  }
}

/** Points the entries after this one at another hand. None of them has been tried yet. */
function rechain(state, entry, id, fields = ["after", "before", "hand"]) {
  for (const later of state.queue.slice(state.queue.indexOf(entry) + 1)) {
    for (const name of fields) {
      if (later[name] === entry.hand) later[name] = id;
    }
  }
}

export const lastHandId = (match) => (match.hands.length ? last(match.hands).id : null);

/** The server has taken the entry, and `match` is its answer. */
export function accept(state, entry, match) {
  const hand = match.hands.find((each) => each.id === entry.hand);
  if (match.duplicate_of && !entry.undone) {
    entry.question = { kind: "duplicate", twin: match.duplicate_of };
  } else if (entry.undone && !match.duplicate_of) {
    Object.assign(entry, { id: newId(), type: "remove", undone: false, refusal: null });
  } else {
    const next = state.queue.find((later) => later !== entry && later.type === "correct" && later.hand === entry.hand);
    if (next && hand && entry.facts && resultKey(hand) === resultKey(entry.facts)) next.version = hand.version;
    drop(state, entry);
  }
}

/** The server has another hand in this place. A person compares it with this phone's last word on its own. */
export function clash(state, entry) {
  const changes = state.queue.filter((later) => later !== entry && later.hand === entry.hand && entry.type === "add");
  const latest = last(changes) || entry;
  if (latest.type === "remove") return giveWay(state, entry);
  changes.forEach((change) => drop(state, change));
  return Object.assign(entry, { facts: latest.facts, label: latest.label, question: { kind: "conflict" } });
}

/** Another phone's equal hand in this entry's place. A match that takes no more hands does not point it out. */
export function twinOf(state, entry) {
  const match = state.matches[entry.match];
  if (!match || entry.type !== "add" || entry.before || entry.undone) return null;
  const place = match.hands.findIndex((hand) => hand.id === entry.after);
  const next = (place >= 0 || !entry.after) && match.hands[place + 1];
  return next && !state.own.includes(next.id) && sameEntry(next, entry.facts, valuesFor(state, match)) ? next : null;
}

/** The hands that the server has where this entry wanted to go. */
export function rivalsOf(state, entry) {
  const { hands } = state.matches[entry.match];
  if (entry.question.twin) return hands.filter((hand) => hand.id === entry.question.twin);
  if (entry.type === "correct") return hands.filter((hand) => hand.id === entry.hand);
  if (entry.before) return [];
  const place = hands.findIndex((hand) => hand.id === entry.after);
  return hands.slice(entry.after && place < 0 ? Math.max(0, entry.number - 2) : place + 1);
}

/** The sheet's version stands. What was entered after this hand now follows `rival`, if there is one. */
export function giveWay(state, entry, rival) {
  if (entry.type === "add" && rival) {
    // Undoing or correcting one's own entry must not touch the other phone's hand unasked.
    const removed = state.queue.some((later) => later.type === "remove" && later.hand === entry.hand);
    state.queue = state.queue.filter((later) => later === entry || !removed || later.hand !== entry.hand);
    rechain(state, entry, rival.id);
  } else if (entry.type === "add") {
    state.queue = state.queue.filter((later) => later === entry || later.hand !== entry.hand);
    rechain(state, entry, entry.after || null, ["after"]);
  } else if (entry.type === "start") {
    state.queue = state.queue.filter((later) => later.match !== entry.match);
    if (state.current === entry.match) state.current = null;
  }
  drop(state, entry);
}

/** This phone's version takes the place of `rival`. */
export function overrule(state, entry, rival) {
  rechain(state, entry, rival.id);
  Object.assign(entry, { id: newId(), type: "correct", hand: rival.id, version: rival.version, question: null });
}

/** It was a hand of its own: it goes again under a fresh id, and the queue is chained to that. */
export function sendAsNew(state, entry) {
  const match = shownMatch({ ...state, queue: state.queue.slice(0, state.queue.indexOf(entry)) }, entry.match);
  const next = match.hands[entry.number - 1];
  const inserted = entry.before || entry.type === "correct";
  // An inserted hand goes in front of its twin, or the server would take it for that twin again.
  const before = inserted && (entry.question.twin || (next && next.id));
  const hand = ownId(state);
  rechain(state, entry, hand);
  const place = { before, after: lastHandId(match) };
  Object.assign(entry, { id: newId(), type: "add", hand, ...place, question: null, tried: false });
}

/** Another phone started the same match: what was entered here goes on to that sheet. */
export function join(state, entry, id) {
  drop(state, entry);
  for (const later of waitingFor(state, entry.match)) later.match = id;
  state.current = id;
}

/** The table's last match, counting those that the server has not heard of yet. */
export function lastMatchId(state) {
  const entry = last(state.queue.filter((each) => each.type === "start" || each.type === "add"));
  return entry ? entry.match : state.table.last_match;
}
