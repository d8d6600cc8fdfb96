// One loop sends the queue in order and reads the news. One request at a time, so answers cannot cross.

import { overcome, taken } from "./answers.js";
import { given } from "./given.js";
import { waitingFor } from "./matches.js";
import { ageOf, bodyOf, gather, previewed } from "./merging.js";
import { catchUp, keep, peek, readMatch, readTable, readValues } from "./reading.js";
import { NoAnswer, ask, link, stopReading } from "./server.js";
import { meet, setApart, unknownMatches } from "./starting.js";
import { stored, update } from "./store.js";

const OFFLINE_MS = 2500;
const REFUSED_MS = 10000;
const TRIES_IN_A_ROUND = 6;

const at = (entry, rest = "") => `matches/${entry.match}/${rest}`;
const placeOf = ({ before, after }) => (before ? { before } : { after });
const REQUESTS = {
  // Only release 1.0 queues a guest ahead of the match.
  guest: (e) => ["POST", `clubs/${given.club}/players/`, { id: e.player, name: e.name }],
  start: ({ match, sides, dealer, after, guests, seal, rules }) => [
    "POST", `clubs/${given.club}/matches/`,
    { id: match, sides, dealer, after, guests, ...(seal && { rules, rules_seal: seal }) },
  ],
  take_back: (e) => ["DELETE", at(e)],
  add: (e) => ["POST", at(e, "hands/"), { ...e.facts, id: e.hand, ...placeOf(e), age: ageOf(e), sides: e.sides }],
  merge: (e) => ["POST", at(e, "reconcile/"), bodyOf(e)],
  correct: (e) => ["PUT", at(e, `hands/${e.hand}/`), { ...e.facts, version: e.version }],
  remove: (e) => ["DELETE", at(e, `hands/${e.hand}/`)],
  mend: (e) => ["PATCH", at(e), { sides: e.sides, dealer: e.dealer, guests: e.guests, hands_follow: e.follow }],
  end: (e) => ["PUT", at(e, "end/"), { after: e.after }],
  resume: (e) => ["DELETE", at(e, "end/")],
  void: (e) => ["PUT", at(e, "ruling/"), { kind: "void" }],
  confirm: (e) => ["POST", at(e, "confirm/"), { side: e.side, winner: e.winner }],
  dispute: (e) => ["POST", at(e, "dispute/"), { side: e.side, winner: e.winner, note: e.note }],
};

let onChange = () => {};
let timer = null;
let running = false;
let again = false;
let refusedAt = 0;
let quietUntil = 0;
let news = null;

/** The first entry whose match is not held up. One locked match must not stop the next. */
function nextEntry(skipped) {
  const held = new Set();
  let asking = false;
  return stored().queue.find((entry) => {
    asking = asking || Boolean(entry.question && !entry.stale);
    if ((entry.question && !entry.stale) || skipped(entry)) held.add(entry.match);
    // A new match waits for its guests, and for any answer that may end the match before it.
    if (entry.type === "start" && (asking || held.has(undefined))) held.add(entry.match);
    return !held.has(entry.match);
  });
}

/** Changes the entry as it is stored now, unless another tab has settled it meanwhile. */
function settle(id, change) {
  update((state) => {
    const entry = state.queue.find((each) => each.id === id);
    if (entry) change(state, entry);
  });
}

async function lookAt(matchId, { id }) {
  const rival = await peek(matchId);
  settle(id, (state, start) => {
    meet(state, start, rival);
    if (!start.question) setApart(state, start, matchId);
  });
}

async function send(entry) {
  const { id, type } = entry;
  const [unknown] = type === "start" && !entry.tried ? unknownMatches(stored(), entry) : [];
  if (unknown) return lookAt(unknown, entry);
  const previewing = type === "merge" && !entry.version;
  settle(id, previewing ? gather : (state, sent) => { sent.tried = true; });
  if (previewing && waitingFor(stored(), entry.match)[0].id !== id) return undefined;
  const request = REQUESTS[type](stored().queue.find((each) => each.id === id) || entry);
  const { status, body } = await ask(...request);
  if (status < 300 && previewing) return takePreview(id, request[2], body);
  if (status < 300) return settle(id, (state, sent) => taken(state, sent, body));
  const { code, detail } = body.errors[0];
  if (code === "table_busy") await readTable();
  else if ((status === 403 || status === 409) && entry.match && await readMatch(entry.match) === 403) {
    const match = await peek(entry.match);
    if (match) update((state) => keep(state, match));
  }
  return settle(id, (state, sent) => {
    sent.refusal = null;
    if (overcome(state, sent, { status, code, detail })) return;
    Object.assign(sent, { refusal: { status, code, detail }, question: null });
    refusedAt = Date.now();
  });
}

async function takePreview(id, asked, preview) {
  await readValues(preview.match);
  const ageless = (body) => JSON.stringify(body, (name, value) => (name === "age" ? 0 : value));
  settle(id, (state, merge) => {
    keep(state, preview.match);
    // A choice or a hand may have been tapped while this was on its way.
    gather(state, merge);
    const current = waitingFor(state, merge.match)[0] === merge && ageless(bodyOf(merge)) === ageless(asked);
    if (current) previewed(state, merge, preview);
    if (merge.question) merge.refusal = null;
  });
}

async function round() {
  const retry = Date.now() - refusedAt > REFUSED_MS;
  const tries = new Map();
  const skipped = (entry) => {
    // A merge that is tried again takes a preview first.
    const allowed = !entry.refusal ? TRIES_IN_A_ROUND : !retry ? 0 : entry.type === "merge" ? 2 : 1;
    return (tries.get(entry.id) || 0) >= allowed;
  };
  for (let entry = nextEntry(skipped); entry; entry = nextEntry(skipped)) {
    tries.set(entry.id, (tries.get(entry.id) || 0) + 1);
    await send(entry);
    onChange();
  }
  const wanted = news;
  news = null;
  try {
    if (wanted) await catchUp(wanted.table, onChange);
  } catch (error) {
    // The stream will not tell of this change again.
    refresh(wanted.table);
    throw error;
  }
}

async function run() {
  clearTimeout(timer);
  running = true;
  again = false;
  let pause = 0;
  try {
    await round();
    if (link.shutOut) pause = REFUSED_MS;
  } catch (error) {
    if (!(error instanceof NoAnswer)) throw error;
    if (!error.stopped) Object.assign(link, { offline: true, serverFailed: Boolean(error.serverFailed) });
    pause = Math.max(OFFLINE_MS, error.wait || 0);
  } finally {
    running = false;
    quietUntil = again ? 0 : Date.now() + pause;
    if (again || (news && !document.hidden)) timer = setTimeout(run, again ? 0 : pause);
    else if (stored().queue.length) timer = setTimeout(run, pause || OFFLINE_MS);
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

/** The match may have changed, and with `table` the table too. They are read once the queue has been sent. */
export function refresh(table) {
  news = { table: table || Boolean(news && news.table) };
  if (!running && Date.now() >= quietUntil) wake();
}

export function startSync(changed) {
  onChange = changed;
  const resume = () => {
    refresh(true);
    wake();
  };
  window.addEventListener("online", resume);
  document.addEventListener("visibilitychange", resume);
}
