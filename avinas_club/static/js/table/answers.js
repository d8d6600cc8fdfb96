// What each of the server's answers does to the queue.

import { given } from "./given.js";
import { isFriendly, isOver, isOverruled, tidy, withEntries } from "./matches.js";
import { beginMerge, followSeats, tryAnew } from "./merging.js";
import { accept, discard, drop, sendAsNew } from "./queue.js";
import { keep } from "./reading.js";
import { hasNoHands, setApart, startAgain, unknownMatches } from "./starting.js";

const LASTING = ["guest", "start", "add", "merge", "correct", "remove"];
const NO_MORE_HANDS = ["hand_conflict", "locked", "key_expired", "match_over"];

/** Returns whether the entry has been dealt with, or can go on in another way. */
export function overcome(state, entry, { status, code, detail }) {
  const { type } = entry;
  const match = state.matches[entry.match];
  const giveUp = () => { state.notice = { label: entry.label, detail }; };
  if (code === "table_busy") {
    const offered = state.matches[state.table.match];
    const unknown = unknownMatches(state, entry);
    setApart(state, entry, null);
    Object.assign(entry, { tried: false, after: state.table.last_match });
    if (unknown.length || !offered || offered.status !== "playing") return true;
    if (!hasNoHands(state, entry)) return false;
    discard(state, entry.match);
    giveUp();
  } else if (type === "start" && code === "id_reused") {
    // It arrived, and was played out on another phone before this one heard.
    state.matches[entry.match] = withEntries(state, entry.match, [entry]);
    drop(state, entry);
  } else if (status === 404 && (type === "take_back" || type === "remove" || entry.undone)) {
    drop(state, entry);
  } else if (status === 404 && (type === "add" || type === "merge") && given.table && isFriendly(match)) {
    startAgain(state, entry);
  } else if (type === "merge") {
    return tryAnew(state, entry, code);
  } else if (entry.undone && status === 409) {
    // The server is known not to have the hand, so its undoing is complete.
    drop(state, entry);
  } else if (type === "remove" && NO_MORE_HANDS.includes(code) && match.hands.every(({ id }) => id !== entry.hand)) {
    drop(state, entry);
  } else if (code === "hand_conflict" && entry.hand && followSeats(entry, match)) {
    return true;
  } else if (type === "add" && !entry.before && NO_MORE_HANDS.includes(code)) {
    if (code === "match_over" && (match.cut_short || isOverruled(match))) return false;
    beginMerge(state, entry);
  } else if (code === "hand_conflict" && entry.hand) {
    entry.question = { kind: "conflict" };
  } else if (!LASTING.includes(type) && (status === 400 || status === 404 || status === 409)) {
    // An ending or an agreement was meant for the sheet as it stood, and must not be tried on a later one.
    drop(state, entry);
    giveUp();
  } else return false;
  return true;
}

export function taken(state, entry, answer) {
  entry.refusal = null;
  for (const { id, name } of entry.type === "guest" ? [answer] : entry.guests || []) {
    if (!state.roster.some((player) => player.id === id)) state.roster.push({ id, name });
  }
  if (entry.type === "take_back") {
    if (state.table.match === entry.match) state.table.match = null;
    drop(state, entry);
    return tidy(state);
  }
  if (entry.type === "guest") return drop(state, entry);
  keep(state, answer);
  if (state.table && answer.status !== "scheduled" && (entry.type === "start" || state.table.match === answer.id)) {
    Object.assign(state.table, { match: isOver(answer) ? null : answer.id, last_match: answer.id });
  }
  if (!answer.duplicate_of || entry.undone) return accept(state, entry, answer);
  if (!entry.before) return beginMerge(state, entry, { duplicate: true });
  entry.question = { kind: "duplicate", twin: answer.duplicate_of };
  return state.own.includes(answer.duplicate_of) && sendAsNew(state, entry);
}
