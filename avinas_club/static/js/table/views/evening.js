// On a loose sheet: the evening's matches, the running score, and who owes what.

import { button, el } from "../dom.js";
import { given } from "../given.js";
import { showMatch } from "../matches.js";
import { adjusts, does, screen } from "../screen.js";
import { SIDES } from "../sheet.js";
import { matchName, money, say, sideName, verdict } from "../words.js";
import { stakeText } from "./ending.js";
import { carefulButton } from "./panel.js";

const EVENING_ENDS_MS = 5 * 60 * 60 * 1000;

const eveningOf = ({ began }) => new Date(began - EVENING_ENDS_MS).toLocaleDateString(given.language, { day: "numeric", month: "long", year: "numeric" });

/** A line for each two sides that met, in whichever seats, and one for what is owed between them. */
function reckoning(matches) {
  const meetings = new Map();
  for (const match of matches) {
    const keyOf = (side) => JSON.stringify(match.names[side].slice().sort());
    const key = SIDES.map(keyOf).sort().join();
    const sides = meetings.get(key) || SIDES.map((side) => ({ key: keyOf(side), names: sideName(match, side), wins: 0, cents: 0 }));
    const { winner, stake } = match.outcome;
    const winners = winner && sides.find((side) => side.key === keyOf(winner));
    if (winners) Object.assign(winners, { wins: winners.wins + 1, cents: winners.cents + Math.round(stake * 100) });
    meetings.set(key, sides);
  }
  return [].concat(...Array.from(meetings.values(), ([a, b]) => {
    const [losers, winners] = a.cents > b.cents ? [b, a] : [a, b];
    const amount = money((winners.cents - losers.cents) / 100);
    const score = `${a.names} ${a.wins} : ${b.wins} ${b.names}`;
    return a.cents === b.cents ? [score] : [score, say("owes", { losers: losers.names, winners: winners.names, amount })];
  }));
}

function resultLine(match) {
  const { winner } = match.outcome;
  const [headline, reason] = verdict(match);
  return [winner ? headline : matchName(match), `${reason} ${stakeText(match)}`.trim()];
}

/** Where the phone can neither share nor copy, as on plain HTTP, the text is shown to be copied by hand. */
function share(day, text) {
  const { share: canShare, clipboard } = navigator;
  screen.shared = { day, text };
  if (canShare) canShare.call(navigator, { text }).catch(() => {});
  else if (clipboard) clipboard.writeText(text).then(adjusts(() => { screen.shared = { day, text, copied: true }; }), () => {});
}

function eveningView(state, day, matches) {
  const totals = reckoning(matches);
  const text = [`Avinas, ${day}`, ...totals, "", ...matches.map((match, index) => `${index + 1}. ${resultLine(match).join(" ")}`)];
  const shared = screen.shared && screen.shared.day === day && screen.shared;
  const row = (match, index) => el("li.hand", null,
    el("span.hand-number", null, String(index + 1)),
    el("span.hand-text", null, el("strong", null, resultLine(match)[0]), " ", el("small", null, resultLine(match)[1])),
    match.id !== state.current && button(".quiet.small", does((latest) => showMatch(latest, match.id)),
      say("see_it"), el("span.visually-hidden", null, ` ${index + 1}`)));
  const forget = (latest) => {
    for (const { id } of matches) delete latest.matches[id];
    if (!latest.matches[latest.current]) latest.current = null;
  };
  return el("section.card.evening", null,
    el("h2", null, say("evening", { day })),
    totals.map((line) => el("p.stake", null, line)),
    el("ol.hands", null, matches.map(row)),
    shared && [shared.copied && el("p", { role: "status" }, say("copied")), el("pre.shared", null, shared.text)],
    el("div.row", null,
      button("", adjusts(() => share(day, text.join("\n"))), say("share")),
      carefulButton(say("forget"), say("forget_question", { day }), forget)));
}

/** The latest evening first. One ends at five in the morning. */
export function eveningsView(state) {
  const evenings = new Map();
  for (const match of Object.values(state.matches).filter(({ outcome }) => outcome)) {
    evenings.set(eveningOf(match), [...(evenings.get(eveningOf(match)) || []), match]);
  }
  return Array.from(evenings, ([day, matches]) => eveningView(state, day, matches)).reverse();
}
