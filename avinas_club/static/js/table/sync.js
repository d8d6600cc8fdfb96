// One loop sends the queue in order and follows the match. One request at a time, so answers cannot cross.

import { given } from "./given.js";
import { isOver, tidy, valuesFor, valuesKey, waitingFor } from "./matches.js";
import { accept, clash, drop, giveWay, twinOf } from "./queue.js";
import { call, serverNow, stopReading } from "./server.js";
import { stored, update } from "./store.js";

const POLL_MS = 1200;
const OFFLINE_MS = 2500;
const REFUSED_MS = 10000;
const TABLE_MS = 4000;
const LASTING = ["guest", "start", "add", "correct", "remove"];

const at = (entry, rest = "") => `matches/${entry.match}/${rest}`;
const placeOf = ({ before, after }) => (before ? { before } : { after });
const REQUESTS = {
  guest: (e) => ["POST", `clubs/${given.club}/players/`, { id: e.player, name: e.name }],
  start: ({ match, sides, dealer, after }) => (
    ["POST", `clubs/${given.club}/matches/`, { id: match, sides, dealer, after }]
  ),
  add: (e) => ["POST", at(e, "hands/"), { ...e.facts, id: e.hand, ...placeOf(e) }],
  correct: (e) => ["PUT", at(e, `hands/${e.hand}/`), { ...e.facts, version: e.version }],
  remove: (e) => ["DELETE", at(e, `hands/${e.hand}/`)],
  mend: (e) => ["PATCH", at(e), { sides: e.sides, dealer: e.dealer }],
  end: (e) => ["PUT", at(e, "end/"), { after: e.after }],
  resume: (e) => ["DELETE", at(e, "end/")],
  void: (e) => ["PUT", at(e, "ruling/"), { kind: "void" }],
  confirm: (e) => ["POST", at(e, "confirm/"), { side: e.side, winner: e.winner }],
  dispute: (e) => ["POST", at(e, "dispute/"), { side: e.side, winner: e.winner, note: e.note }],
};

/** `shutOut` is set while the server no longer knows this key or sign-in. */
export const link = { offline: false, serverFailed: false, shutOut: false };

const etags = new Map();
let onChange = () => {};
let timer = null;
let running = false;
let again = false;
let refusedAt = 0;
let tableAt = 0;

class NoAnswer {
  constructor({ wait, stopped, serverFailed }) {
    Object.assign(this, { wait, stopped, serverFailed });
  }
}

async function ask(...request) {
  const answer = await call(...request);
  if (!answer.status) throw new NoAnswer(answer);
  link.offline = false;
  link.shutOut = answer.status === 401;
  return answer;
}

async function fetchValues(match) {
  if (valuesFor(stored(), match)) return;
  const answer = await ask("GET", `matches/${match.id}/penalties/`);
  if (answer.status !== 200) throw new NoAnswer(answer);
  update((state) => { state.values[valuesKey(match)] = answer.body; });
}

function keep(state, match) {
  state.matches[match.id] = match;
  state.heardAt = serverNow();
}

async function readMatch(id) {
  const known = stored().matches[id];
  const answer = await ask("GET", `matches/${id}/`, null, known && etags.get(`${id} ${known.version}`));
  if (answer.status === 200) {
    await fetchValues(answer.body);
    etags.set(`${id} ${answer.body.version}`, answer.etag);
    update((state) => keep(state, answer.body));
  }
  return answer.status;
}

async function readTable() {
  const { status, body } = await ask("GET", `tables/${given.table.id}/`);
  if (status !== 200) return;
  if (body.match && body.match !== stored().current) await readMatch(body.match);
  tableAt = Date.now();
  update((state) => {
    state.table = { match: body.match, last_match: body.last_match, open: body.open };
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
  onChange();
}

/** The first entry whose match is not held up. One locked match must not stop the next. */
function nextEntry(skipped) {
  const held = new Set();
  return stored().queue.find((entry) => {
    if (entry.question || skipped(entry)) held.add(entry.match);
    // A match may seat a guest, who must be known first.
    return !held.has(entry.match) && !(entry.type === "start" && held.has(undefined));
  });
}

/** Changes the entry as it is stored now, unless another tab has settled it meanwhile. */
function settle(id, change) {
  update((state) => {
    const entry = state.queue.find((each) => each.id === id);
    if (entry) change(state, entry);
  });
}

async function send(entry) {
  const { id } = entry;
  settle(id, (state, sent) => { sent.tried = true; });
  const { status, body } = await ask(...REQUESTS[entry.type](entry));
  if (status < 300) return settle(id, (state, sent) => taken(state, sent, body));
  const { code, detail } = body.errors[0];
  if (code === "table_busy") await readTable();
  else if ((status === 403 || status === 409) && entry.match) await readMatch(entry.match);
  refusedAt = Date.now();
  return settle(id, (state, sent) => refused(state, sent, { status, code, detail }));
}

function refused(state, entry, refusal) {
  const { status, code, detail } = refusal;
  // An ending or an agreement was meant for the sheet as it stood, and must not be tried on a later one.
  const outdated = !LASTING.includes(entry.type) && (status === 400 || status === 409);
  const twin = twinOf(state, entry);
  entry.refusal = null;
  // After a 409 the server is known not to have the hand, so its undoing is complete.
  if (entry.undone && status === 409) drop(state, entry);
  else if (code === "hand_conflict" && entry.facts) clash(state, entry);
  else if (twin) entry.question = { kind: "duplicate", twin: twin.id };
  else if (code === "table_busy" && waitingFor(state, entry.match).length > 1) entry.question = { kind: "busy" };
  else if (code === "table_busy" || outdated) {
    giveWay(state, entry);
    state.notice = { label: entry.label, detail };
  } else entry.refusal = refusal;
}

function taken(state, entry, answer) {
  entry.refusal = null;
  if (entry.type === "guest") {
    if (!state.roster.some(({ id }) => id === answer.id)) state.roster.push({ id: answer.id, name: answer.name });
    return drop(state, entry);
  }
  keep(state, answer);
  if (state.table && answer.status !== "scheduled" && (entry.type === "start" || state.table.match === answer.id)) {
    Object.assign(state.table, { match: isOver(answer) ? null : answer.id, last_match: answer.id });
  }
  return accept(state, entry, answer);
}

async function follow() {
  const { current, matches } = stored();
  const status = matches[current] ? await readMatch(current) : 0;
  if (!given.table || link.shutOut) return;
  const match = stored().matches[current];
  const moved = match && !isOver(match) && (status === 403 || status === 404 || match.table !== given.table.id);
  if (moved && !waitingFor(stored(), current).length) {
    update((state) => { state.current = null; });
  }
  if (moved || !match || isOver(match) || Date.now() - tableAt > TABLE_MS) await readTable();
}

async function round() {
  const retry = Date.now() - refusedAt > REFUSED_MS;
  const sent = new Set();
  const skipped = (entry) => sent.has(entry.id) || (entry.refusal && !retry);
  for (let entry = nextEntry(skipped); entry; entry = nextEntry(skipped)) {
    sent.add(entry.id);
    await send(entry);
    onChange();
  }
  if (!document.hidden) await follow();
}

async function run() {
  clearTimeout(timer);
  running = true;
  again = false;
  let pause = POLL_MS;
  try {
    await round();
    if (link.shutOut) pause = REFUSED_MS;
  } catch (error) {
    if (!(error instanceof NoAnswer)) throw error;
    if (!error.stopped) Object.assign(link, { offline: true, serverFailed: Boolean(error.serverFailed) });
    pause = Math.max(OFFLINE_MS, error.wait || 0);
  } finally {
    running = false;
    timer = setTimeout(run, again ? 0 : pause);
    onChange();
  }
}

/** Sends what is new at once. With `retry`, also what the server has refused. */
export function wake(retry) {
  if (given.mode === "score") return;
  if (retry) refusedAt = 0;
  if (running) {
    again = true;
    stopReading();
  } else {
    clearTimeout(timer);
    timer = setTimeout(run);
  }
}

export function startSync(changed) {
  onChange = changed;
  window.addEventListener("online", () => wake());
  document.addEventListener("visibilitychange", () => wake());
  wake();
}
