// Who sits where, and what becomes of a hand when people change seats.

import { SIDES, seatsOf } from "./sheet.js";

/** Lower case without accents, so that "sarunas" finds Šarūnas. */
export const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase().trim();
export const everyone = (sides) => [...sides.a, ...sides.b];
export const sameSeats = (one, two) => SIDES.every((side) => one[side].join() === two[side].join());

/** Where each seat's player now sits, as `seats_moved` in `games/operations/seats.py` has it. */
export function seatsMoved(old, now) {
  const who = (sides, seat) => sides[seat[0]][seat[1] - 1];
  const seats = seatsOf({ names: old });
  const moved = {};
  const move = (fits) => seats.filter((seat) => !moved[seat]).forEach((seat) => {
    const to = seatsOf({ names: now }).find((each) => !Object.values(moved).includes(each) && fits(seat, each));
    if (to) moved[seat] = to;
  });
  move((seat, to) => seat === to && who(old, seat) === who(now, to));
  move((seat, to) => who(old, seat) === who(now, to));
  move((seat, to) => seat === to);
  move(() => true);
  for (const side of SIDES) {
    const [first, ...rest] = seats.filter((seat) => seat[0] === side && moved[seat]).map((seat) => moved[seat][0]);
    if (first && rest.every((each) => each === first)) moved[side] = first;
  }
  return moved;
}

/** The hand with the same declarer, who sat by `old` and sits by `now`. */
export function reseated(hand, old, now) {
  if (!old || !hand.declarer || sameSeats(old, now)) return hand;
  return { ...hand, declarer: seatsMoved(old, now)[hand.declarer] || hand.declarer };
}

/** The sides of `table` under the ids that `match` has for them: two phones give one guest two ids. */
export function sidesAsIn(match, table) {
  const [ids, names] = [everyone(match.sides), everyone(match.names).map(plain)];
  const idOf = (side) => (id, place) => {
    const namesake = ids[names.indexOf(plain(table.names[side][place]))];
    return ids.includes(id) || !namesake || everyone(table.sides).includes(namesake) ? id : namesake;
  };
  return { a: table.sides.a.map(idOf("a")), b: table.sides.b.map(idOf("b")) };
}

/** How many at `table` are not in `match`, in whichever seats. */
export function strangersTo(match, table) {
  const [theirs, ours] = [everyone(match.sides), everyone(sidesAsIn(match, table))];
  return theirs.length === ours.length ? ours.filter((id) => !theirs.includes(id)).length : Infinity;
}
