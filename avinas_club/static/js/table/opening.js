// Joins what the page has brought to what the phone had stored, perhaps in another language or release.

import { given } from "./given.js";
import { tidy, valuesFor, valuesKey, waitingFor } from "./matches.js";
import { beginMerge } from "./merging.js";
import { labelOf, placeOfNext } from "./queue.js";
import { keep } from "./reading.js";
import { valued } from "./sheet.js";

const AN_EVENING_MS = 6 * 60 * 60 * 1000;
// The Date header, which times what the phone has heard, counts whole seconds.
const CLOCK_GRAIN_MS = 2000;

function takeInNews(state) {
  // Offline, this page comes out of a cache and knows less than the phone does.
  const fresh = given.now > state.heardAt + CLOCK_GRAIN_MS;
  const tonight = given.now - state.heardAt < AN_EVENING_MS;
  for (const match of given.matches) {
    if (fresh) keep(state, match);
    else if (!given.table && !state.matches[match.id]) state.matches[match.id] = match;
    // The page may be served without these values later, while entries still wait.
    state.values[valuesKey(match)] = given.values[valuesKey(match)];
  }
  if (fresh) state.heardAt = given.now;
  if (!given.table) {
    state.current = given.matches[0].id;
    return;
  }
  const { rules, rules_seal, last_result } = given.table;
  state.table = { ...given.table, ...(!fresh && state.table) };
  if (!valuesFor(state, { names: { a: [1], b: [1] }, rules: state.table.rules })) {
    Object.assign(state.table, { rules, rules_seal });
  }
  if (!fresh) return;
  Object.assign(state, { roster: given.roster, closed: null });
  if (!waitingFor(state, state.previous).length) state.previous = last_result;
  const justPlayed = tonight && last_result && state.current === last_result;
  if (!waitingFor(state, state.current).length && !(justPlayed && !given.table.match)) state.current = given.opens_with;
}

/** Release 1.0 asked about one hand at a time, and knew nothing of the match that was in the way. */
function askAnew(state) {
  for (const entry of state.queue.filter(({ question }) => question)) {
    if (entry.type === "start" && !entry.question.rival) entry.question = null;
    if (entry.type !== "add" || entry.before) continue;
    const { hands } = state.matches[entry.match];
    const twin = hands.findIndex(({ id }) => id === entry.question.twin);
    if (twin >= 0) Object.assign(entry, placeOfNext({ hands: hands.slice(0, twin) }));
    beginMerge(state, entry, { duplicate: twin >= 0 });
  }
}

function reword(state) {
  for (const match of Object.values(state.matches)) {
    for (const hand of match.hands) hand.explanation = valued(hand, valuesFor(state, match)).explanation;
  }
  for (const entry of state.queue) entry.label = labelOf(state, entry);
  Object.assign(state, { language: given.language, notice: null });
}

export function takeIn(state) {
  state.path = location.pathname;
  if (given.mode === "score") {
    // On a loose sheet, people are known by their names alone.
    for (const match of Object.values(state.matches)) Object.assign(match, { sides: match.names, began: match.began || Date.now() });
  } else takeInNews(state);
  askAnew(state);
  tidy(state);
  if (state.language !== given.language) reword(state);
}
