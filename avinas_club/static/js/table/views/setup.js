// Who sits where and who deals first: for a new match, or to mend the one in play.

import { el, field, toggle } from "../dom.js";
import { given } from "../given.js";
import { enqueue } from "../queue.js";
import { readRoster } from "../reading.js";
import { adjusts, closePanels, does, screen } from "../screen.js";
import { sameSeats } from "../seats.js";
import { SIDES, isDummy, other, seatsOf } from "../sheet.js";
import { guestsAt, startMatch } from "../starting.js";
import { briefly, say, seatName } from "../words.js";
import { isDummyName, rosterView } from "./names.js";
import { panel } from "./panel.js";
import { reseatingView } from "./reseating.js";
import { nameView } from "./sheet.js";

const SEATS = ["a1", "b1", "a2", "b2"];
const typed = given.mode === "score";

/** Starts from the players of `match`, if given. With `mending`, it changes that match and starts none. */
export function openSetup(match, mending) {
  closePanels();
  const seated = {};
  for (const side of match ? SIDES : []) {
    match.names[side].forEach((name, index) => { seated[side + (index + 1)] = { id: match.sides[side][index], name }; });
  }
  const rules = { ...(match || given).rules };
  screen.setup = { seated, rules, search: "", dealer: mending ? match.dealer : "a1", mending: mending && match };
  if (given.table) readRoster().then(() => screen.render());
}

/** Typed names stand for their own ids, and "Jonelis" for the dummy's empty seat. */
function lineUp({ seated }) {
  const players = (side) => [1, 2].map((place) => seated[side + place])
    .filter((player) => player && player.name.trim() && !(typed && isDummyName(player.name)));
  const of = (what) => ({ a: players("a").map((each) => each[what].trim()), b: players("b").map((each) => each[what].trim()) });
  const guests = Object.values(seated).filter(({ guest }) => guest).map(({ id, name }) => ({ id, name }));
  return { sides: of(typed ? "name" : "id"), names: of("name"), guests };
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
    nameView(player.name), "×");
}

function seatInput(setup, seat) {
  const oninput = adjusts((event) => { setup.seated[seat] = { id: seat, name: event.target.value }; });
  const value = setup.seated[seat] ? setup.seated[seat].name : "";
  return field(seat, say(seat[1] === "1" ? "player" : "partner"), { maxlength: 100, value, oninput });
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
      nameView(seatName(briefly(table), seat)))
  );
  const onsubmit = does((state) => {
    const entry = mending && { type: "mend", match: mending.id, ...table, guests: guestsAt(state, table), dealer };
    if (mending && mending.hands.length && !sameSeats(mending.sides, table.sides)) {
      setup.entry = entry;
      return;
    }
    if (mending) enqueue(state, entry);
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
  if (setup.entry) return reseatingView(state, setup);
  const table = lineUp(setup);
  const count = table.names.a.length + table.names.b.length;
  const dummies = typed ? SEATS.filter((seat) => setup.seated[seat] && isDummyName(setup.seated[seat].name)) : [];
  const playable = dummies.every((seat) => table.names[other(seat[0])].length === 2) && SIDES.every((side) => (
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
  const seat = (player) => Object.assign(setup, { seated: { ...setup.seated, [nextSeat(setup)]: player }, search: "" });
  const lastSeated = !typed && !mending && Object.keys(setup.seated).pop();
  const unseat = () => {
    if (!setup.nobodyElse) delete setup.seated[lastSeated];
    setup.nobodyElse = false;
  };
  const title = say(mending ? "seats_and_dealer" : "who_plays");
  return panel({ key: "setup", title, back: canGoBack && closePanels, stepBack: lastSeated && unseat },
    el("p.muted.small", null, say(typed ? "type_names" : mending ? "mend_names" : "tap_names")),
    el("div.pair", null, SIDES.map(side)),
    dummies.length > 0 && el("p.notice", null, say("dummy_typed")),
    complete ? dealerView(setup, table)
      : !typed && el("div", null, !mending && nobodyElse, rosterView(state, setup, seat)));
}
