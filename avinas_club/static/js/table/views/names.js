// Finding a name in the club's list, or else adding a guest. A like name is offered first.

import { button, el, field } from "../dom.js";
import { given } from "../given.js";
import { isFriendly } from "../matches.js";
import { adjusts, does, screen } from "../screen.js";
import { everyone, plain } from "../seats.js";
import { waitingGuests } from "../starting.js";
import { newId } from "../store.js";
import { say } from "../words.js";
import { nameView } from "./sheet.js";

const MOST_NAMES_SHOWN = 40;

export const isDummyName = (name) => plain(name) === plain(say("dummy"));

/** Whether one letter added, left out, changed or swapped with the next would make one word the other. */
function nearly(one, two) {
  let same = 0;
  while (same < one.length && one[same] === two[same]) same++;
  const [x, y] = [one.slice(same), two.slice(same)];
  return x.slice(1) === y || x === y.slice(1) || x.slice(1) === y.slice(1) || x === y[1] + y[0] + y.slice(2);
}

/** Those who have every word typed, then those whom a slip or a fuller name may mean. */
function search(players, typed) {
  const words = plain(typed).split(/\s+/);
  const has = ({ name }) => words.every((word) => plain(name).includes(word));
  const within = (some, all) => some.every((word) => all.some((each) => word.length > 2 && nearly(word, each)));
  const like = ({ name }) => within(words, plain(name).split(/\s+/)) || within(plain(name).split(/\s+/), words);
  return [...players.filter(has), ...players.filter((player) => !has(player) && like(player))];
}

function guestButton(name, found, seat) {
  if (isDummyName(name) && !found.length) return el("p.notice", null, say("dummy_is_no_guest"));
  const add = () => seat({ id: newId(), name, guest: true });
  const namesake = found.find((player) => plain(player.name) === plain(name));
  const askFirst = () => {
    screen.asking = { label: say("someone_else"), question: say("namesake_question", namesake), action: add };
  };
  if (namesake) return el("div.others", null, button(".quiet.small", does(askFirst), say("namesake")));
  return button(found.length ? ".block.seat.quiet" : ".block.seat", does(add),
    el("span", null, say(found.length ? "add_other_guest" : "add_guest", { name })));
}

export function rosterView(state, setup, seat) {
  const { mending } = setup;
  const typed = setup.search.trim();
  const anyone = given.table && (!mending || isFriendly(mending));
  const seated = Object.values(setup.seated);
  const atTable = mending ? everyone(mending.sides).map((id, index) => ({ id, name: everyone(mending.names)[index] })) : [];
  const all = anyone ? [...state.roster, ...waitingGuests(state), ...atTable, ...seated] : atTable;
  const found = search(Array.from(new Map(all.map((player) => [player.id, player])).values()), typed);
  // A name keeps its place once chosen, so the list does not move under the finger.
  const choice = (player) => el("button.button.seat",
    { type: "button", disabled: seated.some(({ id }) => id === player.id), onclick: does(() => seat(player)) },
    nameView(player.name));
  const oninput = adjusts((event) => { setup.search = event.target.value; });
  return el("div", null,
    anyone && field("search", say("find_name"), { type: "search", maxlength: 100, value: setup.search, oninput }),
    el("div.pair.roster", null, found.slice(0, MOST_NAMES_SHOWN).map(choice)),
    found.length > MOST_NAMES_SHOWN && el("p.muted.small", null, say("more_names")),
    typed && guestButton(typed, found, seat));
}
