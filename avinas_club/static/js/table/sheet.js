// Adds up a sheet. What each hand is worth comes from the server, in `values`: nothing here prices a hand.

export const SIDES = ["a", "b"];
export const other = (side) => (side === "a" ? "b" : "a");
export const last = (list) => list[list.length - 1];

/** Clockwise, the dummy's seat included. */
export function seatsOf({ names }) {
  return names.a.length + names.b.length > 2 ? ["a1", "b1", "a2", "b2"] : ["a1", "b1"];
}

export const isDummy = (match, seat) => seat[1] === "2" && match.names[seat[0]].length === 1;

export function dealerOf(match, number) {
  const seats = seatsOf(match);
  return seats[(seats.indexOf(match.dealer) + number - 1) % seats.length];
}

export function marginOf(points, values) {
  const margins = Object.entries(values.margins).sort((one, two) => two[1] - one[1]);
  return margins.find(([, least]) => points >= least)[0];
}

/** A hand with `won` and `margin` filled in, where it gives only the points. */
export function inWords(hand, values) {
  if (hand.kind === "passed" || hand.false_bid) return hand;
  const pack = 4 * Object.values(values.card_points).reduce((sum, points) => sum + points);
  const points = hand.declarer_points === undefined ? pack - hand.defender_points : hand.declarer_points;
  const won = hand.won === undefined ? points >= values.points_to_win : hand.won;
  if (hand.kind === "sevens" || hand.margin) return { ...hand, won };
  return { ...hand, won, margin: marginOf(won ? hand.defender_points : points, values) };
}

export function resultKey({ kind, declarer, sevens, knock, won, margin, false_bid }) {
  return [kind, declarer && declarer[0], sevens, knock || "none", won, margin, Boolean(false_bid)].join();
}

const indexes = new WeakMap();

/** The hand with its `penalty`, `loses_match` and `explanation`, looked up in the server's list. */
export function valued(hand, values) {
  if (!indexes.has(values)) indexes.set(values, new Map(values.results.map((row) => [resultKey(row.hand), row])));
  const worded = inWords(hand, values);
  const { penalty, loses_match, explanation } = indexes.get(values).get(resultKey(worded));
  return { ...worded, penalty, loses_match, explanation, counted: true };
}

/** Whether two hands put the same thing on the sheet, as when two phones enter one hand. */
export function sameEntry(one, two, values) {
  const entry = (hand) => JSON.stringify([hand.kind, hand.declarer && hand.declarer[0], valued(hand, values).penalty]);
  return entry(one) === entry(two);
}

function defeat(losers, reason, rams, rules) {
  const cents = Math.round(rules.stake_fixed * 100) + Math.round(rules.stake_per_ram * 100) * rams[losers];
  return { winner: other(losers), reason, stake: (cents / 100).toFixed(2) };
}

function decide(rams, marks, rules) {
  const catted = SIDES.find((side) => marks[side] >= rules.target_marks && !marks[other(side)]);
  const rammed = SIDES.find((side) => rams[side]);
  if (catted) return defeat(catted, "cat", rams, rules);
  if (rammed) return defeat(rammed, "rams", rams, rules);
  if (marks.a !== marks.b) return defeat(marks.a > marks.b ? "a" : "b", "marks", rams, rules);
  return { winner: null, reason: "draw", stake: "0.00" };
}

/** The match with its totals, lines and outcome worked out from its hands. */
export function replay(match, values) {
  const { rules } = match;
  const [rams, struck, marks] = [{ a: 0, b: 0 }, { a: 0, b: 0 }, { a: 0, b: 0 }];
  let outcome = null;
  let played = 0;
  const hands = match.hands.map((hand, index) => {
    const line = { ...valued(hand, values), number: index + 1, dealer: dealerOf(match, index + 1) };
    if (outcome) return { ...line, counted: false, penalty: null };
    if (line.loses_match) outcome = defeat(line.loses_match, "false_bid", rams, rules);
    if (line.penalty) {
      const { side } = line.penalty;
      const wonBack = Math.min(line.penalty.rams, rams[other(side)]);
      rams[other(side)] -= wonBack;
      struck[other(side)] += wonBack;
      rams[side] += line.penalty.rams - wonBack;
      marks[side] += line.penalty.marks;
      played += 1;
      if (marks[side] >= rules.target_marks || played === rules.hand_limit) outcome = decide(rams, marks, rules);
    }
    return line;
  });
  const asItStands = outcome || decide(rams, marks, rules);
  if (match.cut_short) outcome = asItStands;
  const next_dealer = outcome ? null : dealerOf(match, hands.length + 1);
  return { ...match, hands, rams, rams_struck: struck, marks, outcome, leader: asItStands.winner, next_dealer };
}
