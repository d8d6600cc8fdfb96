// Who sits where and who deals first: for a new match, or to mend the one in play.

import { button, el, field, toggle } from "../dom.js";
import { given } from "../given.js";
import { isFriendly, tidy } from "../matches.js";
import { enqueue, lastMatchId } from "../queue.js";
import { adjusts, closePanels, does, screen } from "../screen.js";
import { SIDES, isDummy, seatsOf } from "../sheet.js";
import { newId } from "../store.js";
import { readRoster } from "../sync.js";
import { briefly, matchName, say, seatName } from "../words.js";
import { panel } from "./panel.js";

const SEATS = ["a1", "b1", "a2", "b2"];
const MOST_NAMES_SHOWN = 40;

/** Lower case without accents, so that "sarunas" finds Šarūnas. */
const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

/** Starts from the players of `match`, if given. With `mending`, it changes that match and starts none. */
export function openSetup(match, mending) {
  closePanels();
  const seated = {};
  for (const side of match ? SIDES : []) {
    match.names[side].forEach((name, index) => { seated[side + (index + 1)] = { id: match.sides[side][index], name }; });
  }
  const rules = { ...(match || given).rules };
  screen.setup = { seated, rules, search: "", dealer: mending ? match.dealer : "a1", mending: mending && match };
  if (given.table) readRoster();
}

export function startMatch(state, { sides, names }, dealer, rules) {
  const match = newId();
  const label = say("entry_start", { match: matchName({ names }) });
  enqueue(state, { type: "start", match, sides, names, dealer, rules, label, after: given.table && lastMatchId(state) });
  state.current = match;
  state.notice = null;
  tidy(state);
  closePanels();
}

function lineUp({ seated }) {
  const of = (side, what) => [1, 2].map((place) => seated[side + place])
    .filter((player) => player && player.name.trim()).map((player) => player[what].trim());
  return { sides: { a: of("a", "id"), b: of("b", "id") }, names: { a: of("a", "name"), b: of("b", "name") } };
}

const nextSeat = (setup) => SEATS.find((seat) => !setup.seated[seat]);

function seatButton(setup, seat, complete) {
  const player = setup.seated[seat];
  if (!player) {
    const next = !complete && seat === nextSeat(setup);
    return el(next ? "p.place.next" : "p.place", null, say(next ? "next_name_here" : "empty_seat"));
  }
  const label = say("unseat", { name: player.name });
  const onclick = adjusts(() => {
    delete setup.seated[seat];
    setup.nobodyElse = false;
  });
  return el("button.button.seat.taken", { type: "button", "aria-label": label, onclick },
    el("span", null, player.name), "×");
}

function seatInput(setup, seat) {
  const oninput = adjusts((event) => { setup.seated[seat] = { id: seat, name: event.target.value }; });
  const value = setup.seated[seat] ? setup.seated[seat].name : "";
  return field(seat, say(seat[1] === "1" ? "player" : "partner"), { maxlength: 100, value, oninput });
}

function rosterView(state, setup) {
  const { mending, search } = setup;
  const anyone = given.table && (!mending || isFriendly(mending));
  const guests = state.queue.filter((entry) => entry.type === "guest").map(({ player, name }) => ({ id: player, name }));
  const atTable = (side) => mending.sides[side].map((id, index) => ({ id, name: mending.names[side][index] }));
  const seatedIds = Object.values(setup.seated).map((player) => player.id);
  const found = (anyone ? [...state.roster, ...guests] : [...atTable("a"), ...atTable("b")])
    .filter(({ name }) => plain(search).split(/\s+/).every((word) => plain(name).includes(word)));
  const seat = (player) => Object.assign(setup, { seated: { [nextSeat(setup)]: player, ...setup.seated }, search: "" });
  const addGuest = (latest) => {
    const [player, name] = [newId(), search.trim()];
    enqueue(latest, { type: "guest", player, name, label: say("entry_guest", { name }) });
    seat({ id: player, name });
  };
  // A name keeps its place once chosen, so the list does not move under the finger.
  const choice = (player) => el("button.button.seat",
    { type: "button", disabled: seatedIds.includes(player.id), onclick: does(() => seat(player)) },
    el("span", null, player.name));
  const oninput = adjusts((event) => { setup.search = event.target.value; });
  return el("div", null,
    anyone && field("search", say("find_name"), { type: "search", maxlength: 100, value: search, oninput }),
    el("div.pair.roster", null, found.slice(0, MOST_NAMES_SHOWN).map(choice)),
    found.length > MOST_NAMES_SHOWN && el("p.muted.small", null, say("more_names")),
    search.trim() && button(".block.seat", does(addGuest), el("span", null, say("add_guest", { name: search.trim() }))));
}

function rulesView({ rules }) {
  const number = (name, limits) => field(name, say(name), {
    type: "number", required: true, ...limits, value: rules[name],
    oninput: (event) => { rules[name] = event.target.value; },
  });
  const money = { min: 0, max: 9999, step: 0.01 };
  return el("fieldset.house-rules", null, el("legend", null, say("house_rules")),
    number("target_marks", { min: 1, max: given.most_marks }),
    number("stake_fixed", money), number("stake_per_ram", money));
}

function dealerView(setup, table) {
  const { mending } = setup;
  const dealers = seatsOf(table).filter((seat) => mending || !isDummy(table, seat));
  const dealer = dealers.includes(setup.dealer) ? setup.dealer : "a1";
  const choice = (seat) => (
    toggle(".seat", seat === dealer, adjusts(() => { setup.dealer = seat; }),
      el("span", null, seatName(briefly(table), seat)))
  );
  const onsubmit = does((state) => {
    const label = say("entry_mend", { match: matchName(table) });
    if (mending) enqueue(state, { type: "mend", match: mending.id, ...table, dealer, label });
    else startMatch(state, table, dealer, { ...setup.rules, target_marks: Number(setup.rules.target_marks) });
    closePanels();
  });
  return el("form", { onsubmit },
    el("h3", { id: "dealer" }, say("who_deals_first")),
    el("div.pair", { role: "group", "aria-labelledby": "dealer" }, dealers.map(choice)),
    el("button.button.large.block.primary.start", null, say(mending ? "save_change" : "start")),
    given.mode === "score" && !mending && rulesView(setup));
}

export function setupView(state, canGoBack) {
  const { setup } = screen;
  const { mending } = setup;
  const typed = given.mode === "score";
  const table = lineUp(setup);
  const count = table.names.a.length + table.names.b.length;
  const playable = SIDES.every((side) => (
    mending ? table.names[side].length === mending.names[side].length : table.names[side].length
  ));
  // The list of names stays where it is until the table is full, or says that nobody else is coming.
  const complete = playable && (typed || mending || count === SEATS.length || setup.nobodyElse);
  const side = (name) => el("div.results", { role: "group", "aria-labelledby": `side-${name}` },
    el("h3", { id: `side-${name}` }, say(`side_${name}`)),
    [1, 2].map((place) => (typed ? seatInput : seatButton)(setup, name + place, complete)));
  const nobodyElse = el("button.button.block.start",
    { type: "button", disabled: !playable, onclick: does(() => { setup.nobodyElse = true; }) },
    say(count === 3 ? "only_three" : "only_two"));
  return panel({ key: "setup", title: say(mending ? "seats_and_dealer" : "who_plays"), back: canGoBack && closePanels },
    el("p.muted.small", null, say(typed ? "type_names" : mending ? "mend_names" : "tap_names")),
    el("div.pair", null, SIDES.map(side)),
    complete ? dealerView(setup, table) : !typed && el("div", null, !mending && nobodyElse, rosterView(state, setup)));
}
