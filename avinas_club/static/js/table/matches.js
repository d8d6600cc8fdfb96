// A match as the phone shows it: the server's last word, with the waiting entries laid over it.

import { given } from "./given.js";
import { replay } from "./sheet.js";

export const valuesKey = ({ names, rules }) => `${names.a.length}-${names.b.length}-${rules.false_bid}`;
export const valuesFor = (state, match) => given.values[valuesKey(match)] || state.values[valuesKey(match)];
export const waitingFor = (state, id) => state.queue.filter((entry) => entry.match === id);
export const isOverruled = (match) => Boolean(match.ruling || match.result);
export const isOver = (match) => Boolean(match.outcome) || match.status === "void";
export const isFriendly = (match) => !match.season && !match.event;

const UNCONFIRMED = { confirmed: { a: false, b: false }, dispute: null };
const withHands = (match, hands) => ({ ...match, ...UNCONFIRMED, hands });

const EFFECTS = {
  start: (match, entry) => match || {
    id: entry.match, sides: entry.sides, names: entry.names, dealer: entry.dealer, rules: entry.rules,
    status: "playing", hands: [], ...UNCONFIRMED,
  },
  add(match, entry) {
    const hands = match.hands.filter((hand) => hand.id !== entry.hand);
    const place = hands.findIndex((hand) => hand.id === entry.before);
    const hand = { ...entry.facts, id: entry.hand, version: 1, waiting: true };
    if (!entry.undone) hands.splice(place < 0 ? hands.length : place, 0, hand);
    return withHands(match, hands);
  },
  correct: (match, entry) => withHands(match, match.hands.map((hand) => (
    hand.id === entry.hand ? { ...entry.facts, id: hand.id, version: hand.version + 1, waiting: true } : hand
  ))),
  remove: (match, entry) => withHands(match, match.hands.filter((hand) => hand.id !== entry.hand)),
  mend: (match, { sides, names, dealer }) => ({ ...match, sides, names, dealer }),
  end: (match) => ({ ...match, ...UNCONFIRMED, cut_short: true }),
  resume: (match) => ({ ...match, ...UNCONFIRMED, cut_short: false }),
  void: (match) => ({ ...match, status: "void", ruling: { kind: "void" } }),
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

/** `more` are entries not made yet, to see what they would do. One that awaits a person's choice does nothing. */
export function shownMatch(state, id, ...more) {
  const entries = [...waitingFor(state, id).filter((entry) => !entry.question || entry.type === "start"), ...more];
  if (!entries.length) return state.matches[id];
  const match = entries.reduce((before, entry) => EFFECTS[entry.type](before, entry), state.matches[id]);
  const sheet = replay(match, valuesFor(state, match));
  return isOverruled(match) ? { ...match, hands: sheet.hands } : { ...sheet, status: statusOf(sheet) };
}

/** Forgets the matches that nothing refers to any more. */
export function tidy(state) {
  const needed = [state.current, state.table && state.table.match, ...state.queue.map((entry) => entry.match)];
  for (const id of Object.keys(state.matches)) {
    if (!needed.includes(id)) delete state.matches[id];
  }
}
