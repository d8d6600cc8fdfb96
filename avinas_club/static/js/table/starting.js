// Starting a match, taking it back, and meeting one that another phone has started at the same table.

import { given } from "./given.js";
import { isOver, shownMatch, showMatch, valuesFor, valuesKey, waitingFor, withEntries } from "./matches.js";
import { newMerge } from "./merging.js";
import { discard, enqueue, factsOf, labelOf, ownId, putAhead } from "./queue.js";
import { everyone, reseated, seatsMoved, sidesAsIn, strangersTo } from "./seats.js";
import { last } from "./sheet.js";

export const waitingGuests = (state) => [].concat(...state.queue.map((entry) => entry.guests || []));

/** Those seated whom the server may not know yet. It makes them with the match, or not at all. */
export function guestsAt(state, { sides, guests = [] }) {
  const known = [...guests, ...waitingGuests(state)];
  return everyone(sides).map((id) => known.find((guest) => guest.id === id)).filter(Boolean);
}

/** `apart` are the table's matches that this one is known not to be, among them all that it `follows` on this phone. */
function startEntry(state, match, { sides, names }, dealer, rules) {
  const entry = { type: "start", match, sides, names, dealer, rules };
  if (!given.table) return entry;
  const { table } = state;
  const earlier = last(state.queue.filter((each) => each.type === "start" && each.match !== match));
  const follows = [...((earlier && earlier.follows) || []), state.current];
  const apart = [...follows, ...table.recent_matches.filter((id) => id !== table.match && id !== table.last_match)];
  // The last match may be reopened by an Undo, and then be the one that is being played after all.
  const ended = table.last_match !== table.match && { id: table.last_match, by: table.heardAt || given.now };
  const seal = JSON.stringify(rules) === JSON.stringify(table.rules) ? table.rules_seal : undefined;
  return { ...entry, follows, apart, ended, seal, after: earlier ? earlier.match : table.last_match };
}

/** At a club's table, the rules are the club's as this phone last heard them. */
export function startMatch(state, table, dealer, ownRules) {
  const entry = startEntry(state, ownId(state), table, dealer, given.table ? state.table.rules : ownRules);
  // The page may be served without these values later, while the entry still waits.
  if (given.table) state.values[valuesKey(entry)] = valuesFor(state, entry);
  enqueue(state, { ...entry, guests: guestsAt(state, table) });
  state.notice = null;
  showMatch(state, entry.match);
}

export function takeBack(state, { id }) {
  const [first] = waitingFor(state, id);
  if (given.mode === "score") delete state.matches[id];
  else if (first && first.type === "start" && !first.tried) discard(state, id);
  else enqueue(state, { type: "take_back", match: id });
  state.current = null;
  showMatch(state, state.previous === id ? null : state.previous);
}

/** Another phone took the match back as empty, while this one had hands for it. */
export function startAgain(state, entry) {
  const match = state.matches[entry.match];
  enqueue(state, startEntry(state, match.id, match, match.dealer, match.rules));
  putAhead(state, last(state.queue), entry);
}

/** The table's matches, oldest first, of which any may be the one that `start` begins. */
export function unknownMatches(state, start) {
  const recent = state.table.recent_matches;
  const apart = start.apart || (recent.includes(start.after) ? recent.slice(recent.indexOf(start.after)) : []);
  return recent.filter((id) => id !== start.match && !apart.includes(id) && !state.own.includes(id)).reverse();
}

export function setApart(state, start, id) {
  const others = unknownMatches(state, start).filter((each) => each !== id);
  Object.assign(start, { apart: state.table.recent_matches.filter((each) => !others.includes(each)), question: null });
}

export const hasNoHands = (state, start) => !shownMatch(state, start.match).hands.length;

/** Only a person can tell the same match from the next one of the same people. One name may be a slip. */
export function meet(state, start, rival) {
  const ours = shownMatch(state, start.match);
  const stillOver = ({ id, by }) => id === rival.id && isOver(rival)
    && !(ours.hands.length && rival.hands.some((hand) => Date.parse(hand.entered_at) > by));
  const strangers = !rival || rival.status === "void" || stillOver(start.ended || {}) ? Infinity : strangersTo(rival, ours);
  if (!ours.hands.length && ours.status === "void") discard(state, start.match);
  else if (!ours.hands.length && !strangers) join(state, start, rival);
  else if (ours.hands.length && strangers <= 1) start.question = { kind: "busy", rival };
}

/** It is the same match: this phone's hands are to be compared with that sheet, whoever was named first. */
export function join(state, start, rival) {
  const entries = waitingFor(state, start.match);
  const ours = withEntries(state, start.match, entries);
  const sides = sidesAsIn(rival, ours);
  const moved = seatsMoved(sides, rival.sides);
  const hands = ours.hands.map((hand) => (
    { id: hand.id, facts: reseated(factsOf(hand), sides, rival.sides), tappedAt: hand.tappedAt }
  ));
  const merge = newMerge(rival.id, rival.sides, { after: null, number: 1 }, hands);
  const endings = entries.filter(({ type }) => ["end", "resume", "confirm", "dispute"].includes(type)).map((entry) => (
    { ...entry, match: rival.id, side: moved[entry.side] || entry.side, winner: entry.winner && moved[entry.winner] }
  ));
  state.matches[rival.id] = rival;
  state.queue.splice(state.queue.indexOf(start), 0, ...(hands.length ? [merge, ...endings] : []));
  merge.label = labelOf(state, merge);
  for (const name of ["current", "previous"]) {
    if (state[name] === start.match) state[name] = rival.id;
  }
  discard(state, start.match);
  ownId(state, rival.id);
  // The guests of this phone's later matches are those whom the other phone has added.
  for (const later of state.queue.filter((entry) => entry.type === "start" && !entry.tried)) {
    const known = sidesAsIn(rival, later);
    for (const entry of waitingFor(state, later.match).filter((each) => each.sides)) {
      if (everyone(entry.sides).join() === everyone(later.sides).join() && entry !== later) entry.sides = known;
    }
    later.sides = known;
  }
}
