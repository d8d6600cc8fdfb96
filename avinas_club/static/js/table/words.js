// Fills in the server's phrases, as `avinas_club/pages/sheet/words.py` does.

import { given } from "./given.js";
import { other } from "./sheet.js";

const LONG_NAME = 12;

// A counted phrase comes as it reads for 1, 2 and 10.
function formFor(n) {
  if (given.language !== "lt") return n === 1 ? 0 : 1;
  if (n % 10 === 0 || (n % 100 > 10 && n % 100 < 20)) return 2;
  return n % 10 === 1 ? 0 : 1;
}

export function say(name, values = {}) {
  const phrase = given.phrases[name];
  // A name such as "Ona B." lends its full stop to the sentence that it ends.
  const fill = (_, key, stop) => values[key] + (String(values[key]).endsWith(".") ? "" : stop);
  return (Array.isArray(phrase) ? phrase[formFor(values.n)] : phrase).replace(/%\((\w+)\)s(\.?)/g, fill);
}

export function sideName(match, side) {
  const names = match.names[side];
  if (names.length === 1 && match.names[other(side)].length === 1) return names[0];
  return say("pair", { first: names[0], second: seatName(match, `${side}2`) });
}

export function seatName(match, seat) {
  return seat.length === 1 ? sideName(match, seat) : match.names[seat[0]][seat[1] - 1] || say("dummy");
}

/** The match with first names only, where whole names are long. Namesakes keep an initial, or else all. */
export function briefly(match) {
  const everyone = [...match.names.a, ...match.names.b];
  if (everyone.every((name) => name.length <= LONG_NAME)) return match;
  const firstName = (name) => name.split(" ")[0];
  const withInitial = (name) => name.replace(/^(\S+ \S)\S\S.*/, "$1.");
  const brief = (name) => {
    const first = firstName(name);
    const tellsApart = (form) => everyone.filter((each) => form(each) === form(name)).length === 1;
    const form = first.length >= 3 && !first.endsWith(".") && [firstName, withInitial].find(tellsApart);
    return form ? form(name) : name;
  };
  return { ...match, names: { a: match.names.a.map(brief), b: match.names.b.map(brief) } };
}

/** The class that lets the longest word of a text fit half a narrow screen whole. */
export function fitting(text) {
  const longest = Math.max(...text.split(/[\s-]/).map((word) => word.length));
  return longest > 14 ? ".longest" : longest > 11 ? ".longer" : longest > 9 ? ".long" : "";
}

export const money = (amount) => Number(amount).toFixed(2).replace(".", given.language === "lt" ? "," : ".");

export const matchName = (match) => say("against", { a: sideName(match, "a"), b: sideName(match, "b") });

export function verdict(match) {
  if (match.status === "void") return [say("void"), say("reason_void")];
  const { outcome, leader } = match;
  if (!outcome) return ["", leader ? say("leading", { names: sideName(match, leader) }) : say("level")];
  const reason = `reason_${outcome.reason}`;
  if (!outcome.winner) return [say("no_winner"), say(reason)];
  return [
    say("won", { names: sideName(match, outcome.winner) }),
    say(reason, { names: sideName(match, other(outcome.winner)) }),
  ];
}

export function written(match, hand) {
  const { penalty } = hand;
  if (hand.counted === false) return say("uncounted");
  if (penalty) {
    const unit = penalty.rams ? "rams" : "marks";
    return say(`${unit}_to`, { n: penalty[unit], names: sideName(match, penalty.side) });
  }
  return hand.false_bid ? say("match_lost", { names: sideName(match, hand.declarer[0]) }) : say("nothing_written");
}

export function handReason(match, hand) {
  const parts = hand.declarer ? [say("declared_by", { names: seatName(match, hand.declarer) })] : [];
  if (hand.counted !== false) parts.push(hand.explanation);
  for (const name of ["declarer_points", "defender_points"]) {
    if (hand[name] !== undefined) parts.push(say(name, { points: hand[name] }));
  }
  return parts.join(" ");
}
