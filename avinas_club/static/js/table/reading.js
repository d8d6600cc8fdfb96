// Bringing the phone's copies of its match, its table and the club's names up to date.

import { given } from "./given.js";
import { isOver, tidy, valuesFor, valuesKey, waitingFor } from "./matches.js";
import { NoAnswer, ask, call, clockSkew, etagOf, link, serverNow } from "./server.js";
import { stored, update } from "./store.js";
import { noteUndone } from "./undone.js";

/** Takes in the server's word on a match. */
export function keep(state, match) {
  const before = state.matches[match.id];
  if (before && before.version < match.version && match.id === state.current) noteUndone(state, before, match);
  for (const entry of waitingFor(state, match.id)) {
    if (entry.type === "merge" && entry.question && entry.seen !== match.version) entry.stale = true;
  }
  state.matches[match.id] = match;
  state.heardAt = serverNow();
}

export async function readValues({ names, rules }) {
  const known = valuesFor(stored(), { names, rules });
  if (known && known.language === given.language) return;
  const players = { a: names.a.length, b: names.b.length };
  const answer = await ask("POST", "penalties/", { players, rules: { false_bid: rules.false_bid } });
  if (answer.status !== 200) throw new NoAnswer(answer);
  update((state) => { state.values[valuesKey({ names, rules })] = { ...answer.body, language: given.language }; });
}

export async function readMatch(id) {
  const known = stored().matches[id];
  const answer = await ask("GET", `matches/${id}/`, null, known && etagOf(known));
  if (answer.status === 200 || answer.status === 304) await readValues(answer.body || known);
  if (answer.status === 200) update((state) => keep(state, answer.body));
  return answer.status;
}

/** A match of this table, if it can be seen. A preview shows it for longer than the key may read it. */
export async function peek(id) {
  const { status, body } = await ask("POST", `matches/${id}/reconcile/`, { after: null, hands: [] });
  if (status === 200) await readValues(body.match);
  return body.match;
}

export async function readTable() {
  const { status, body: table } = await ask("GET", `tables/${given.table.id}/`);
  if (status !== 200) return;
  const { current, matches } = stored();
  const copy = matches[current];
  const wanted = [table.match, !(copy && copy.hands.length) && table.last_result];
  for (const id of wanted.filter((each) => each && each !== current)) await readMatch(id);
  // New rules are taken up only once every table can be scored by them offline.
  for (const a of [[1], [1, 2]]) {
    for (const b of [[1], [1, 2]]) await readValues({ names: { a, b }, rules: table.rules });
  }
  update((state) => {
    state.skew = clockSkew();
    table.heardAt = serverNow();
    Object.assign(state, { table, closed: copy && isOver(copy) && current !== table.last_result ? current : null });
    if (!waitingFor(state, state.previous).length) state.previous = state.matches[table.last_result] ? table.last_result : null;
    tidy(state);
  });
}

export async function readRoster() {
  let roster = [];
  for (let path = `clubs/${given.club}/players/?page_size=500`; path;) {
    const { status, body } = await call("GET", path);
    if (status !== 200) return;
    roster = roster.concat(body.results.filter((player) => !player.erased).map(({ id, name }) => ({ id, name })));
    path = body.next && body.next.slice(body.next.indexOf(given.api) + given.api.length);
  }
  update((state) => { state.roster = roster; });
}

/** Reads the match on the screen, and the table too if asked to, or if that match is not in play there or has only just begun. */
export async function catchUp(tableToo, show) {
  const { current, matches } = stored();
  const status = matches[current] ? await readMatch(current) : 0;
  if (!given.table || link.shutOut) return;
  if (status === 200) show();
  const match = stored().matches[current];
  const gone = match && (status === 404 || (!isOver(match) && (status === 403 || match.table !== given.table.id)));
  if (tableToo || gone || !match || isOver(match) || match.hands.length < 2) await readTable();
  // Last, so that no tap can land on a match that is still on the screen but no longer the current one.
  update((state) => {
    if (!gone || state.current !== current || waitingFor(state, current).length) return;
    state.current = status === 404 && state.previous !== current ? state.previous : null;
  });
}
