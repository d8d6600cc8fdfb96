// A match as the phone shows it: the server's last word, with the waiting entries laid over it.

import { given } from "./given.js";
import { reseated } from "./seats.js";
import { replay } from "./sheet.js";

export const valuesKey = ({ names, rules }) => `${names.a.length}-${names.b.length}-${rules.false_bid}`;
export const valuesFor = (state, match) => given.values[valuesKey(match)] || state.values[valuesKey(match)];
export const waitingFor = (state, id) => state.queue.filter((entry) => entry.match === id);
export const isOverruled = (match) => Boolean(match.ruling || match.result);
export const isOver = (match) => Boolean(match.outcome) || match.status === "void";
export const isFriendly = (match) => !match.season && !match.event;
/** Locked to this caller, or out of the table's reach since the next match has a hand. */
export const isClosed = (state, match) => (match.locked && !given.may_overrule) || state.closed === match.id;

const UNCONFIRMED = { confirmed: { a: false, b: false }, dispute: null };
const withHands = (match, hands) => ({ ...match, ...UNCONFIRMED, hands });
const placeOf = (hands, id) => hands.findIndex((hand) => hand.id === id);
const voided = (match) => ({ ...match, status: "void", ruling: { kind: "void" } });

function waitingHand(match, { sides }, { id, facts, tappedAt }) {
  return { ...reseated(facts, sides, match.sides), id, tappedAt, version: 1, waiting: true };
}

/** The hands that an entry follows. Any others may be the same as this phone's, so the two are never added up. */
export function handsBefore({ hands }, { after, number }) {
  const place = placeOf(hands, after);
  return hands.slice(0, after && place < 0 ? Math.max(0, number - 2) : place + 1);
}

const EFFECTS = {
  start: (match, entry) => match || {
    id: entry.match, sides: entry.sides, names: entry.names, dealer: entry.dealer, rules: entry.rules,
    status: "playing", hands: [], ...UNCONFIRMED,
  },
  add(match, entry) {
    if (entry.undone) return EFFECTS.remove(match, entry);
    if (placeOf(match.hands, entry.hand) >= 0) return match;
    const hands = entry.before ? match.hands.slice() : handsBefore(match, entry);
    const place = placeOf(hands, entry.before);
    hands.splice(place < 0 ? hands.length : place, 0, waitingHand(match, entry, { ...entry, id: entry.hand }));
    return withHands(match, hands);
  },
  merge(match, entry) {
    const own = entry.hands.map((hand) => waitingHand(match, entry, hand));
    if (!entry.agreed) return withHands(match, [...handsBefore(match, entry), ...own]);
    const hands = match.hands.filter(({ id }) => !entry.remove.includes(id));
    let place = hands.length;
    for (const { stored, sent } of entry.agreed.slice().reverse()) {
      const hand = own[placeOf(own, sent)];
      if (placeOf(hands, stored || sent) >= 0) place = placeOf(hands, stored || sent);
      else if (!stored && hand) hands.splice(place, 0, hand);
    }
    return withHands(match, hands);
  },
  correct: (match, entry) => withHands(match, match.hands.map((hand) => (
    hand.id === entry.hand ? { ...waitingHand(match, entry, { ...hand, facts: entry.facts }), version: hand.version + 1 }
      : hand
  ))),
  remove: (match, entry) => withHands(match, match.hands.filter((hand) => hand.id !== entry.hand)),
  mend(match, { sides, names, dealer, follow }) {
    const hands = match.hands.map((hand) => {
      const moved = follow === "names" ? reseated(hand, match.sides, sides) : hand;
      return moved.declarer === hand.declarer ? hand : { ...moved, version: hand.version + 1 };
    });
    return { ...match, sides, names, dealer, hands };
  },
  end: (match) => ({ ...match, ...UNCONFIRMED, cut_short: true }),
  resume: (match) => ({ ...match, ...UNCONFIRMED, cut_short: false }),
  void: voided,
  take_back: voided,
  confirm(match, entry) {
    const confirmed = { ...match.confirmed, [entry.side]: true };
    return { ...match, confirmed, dispute: confirmed.a && confirmed.b ? null : match.dispute };
  },
  dispute: (match, { side, note }) => (
    { ...match, confirmed: { ...match.confirmed, [side]: false }, dispute: { side, note } }
  ),
};

function statusOf(match) {
  if (!match.outcome) return "playing";
  if (match.dispute) return "disputed";
  return given.require_confirmation && !(match.confirmed.a && match.confirmed.b) ? "unconfirmed" : "finished";
}

/** The server's copy of a match, as these entries would leave it. */
export function withEntries(state, id, entries) {
  if (!entries.length) return state.matches[id];
  const match = entries.reduce((before, entry) => EFFECTS[entry.type](before, entry), state.matches[id]);
  const sheet = replay(match, valuesFor(state, match));
  return isOverruled(match) ? { ...match, hands: sheet.hands } : { ...sheet, status: statusOf(sheet) };
}

/** `more` are entries not made yet, to see what they would do. A single hand that is in question does nothing. */
export function shownMatch(state, id, ...more) {
  return withEntries(state, id, [...waitingFor(state, id).filter((entry) => !(entry.question && entry.hand)), ...more]);
}

/** The match in play that the table offers, unless it is the one on the screen. */
export function offeredMatch(state) {
  const starts = state.queue.filter(({ type }) => type === "start").map(({ match }) => match).reverse();
  return (given.mode === "score" ? Object.keys(state.matches) : [...starts, state.table && state.table.match])
    .filter((id) => id && id !== state.current).map((id) => shownMatch(state, id))
    .find((match) => match && !isOver(match));
}

/** Puts another match on the screen. The result that it follows stays in view. */
export function showMatch(state, id) {
  const last = state.current && shownMatch(state, state.current);
  if (last && last.outcome && !isClosed(state, last)) state.previous = last.id;
  Object.assign(state, { current: id, undone: [] });
  tidy(state);
}

/** Forgets the matches that nothing refers to any more. A loose sheet has the only copy of its own. */
export function tidy(state) {
  const { current, previous, table, queue } = state;
  const needed = [current, previous, table && table.match, ...queue.map((entry) => entry.match)];
  for (const id of given.mode === "score" ? [] : Object.keys(state.matches)) {
    if (!needed.includes(id)) delete state.matches[id];
  }
}
