// The bar that stays in sight: the last hand, whether it has been sent, and Undo.

import { button, el } from "../dom.js";
import { given } from "../given.js";
import { isOverruled } from "../matches.js";
import { addHand, correctHand, factsOf, lastHandId, removeHand, resumeMatch } from "../queue.js";
import { closePanels, does, screen } from "../screen.js";
import { last, resultKey } from "../sheet.js";
import { link } from "../sync.js";
import { briefly, say, written } from "../words.js";

export const placeOfNext = (match) => ({ after: lastHandId(match), number: match.hands.length + 1 });

function sending({ queue }) {
  if (given.mode === "score") return el("span.sending", null, say("kept_on_phone"));
  const waiting = queue.length ? say("waiting", { n: queue.length }) : "";
  if (queue.some((entry) => entry.refusal)) return el("span.sending.behind", null, `${say("not_taken")} ${waiting}`);
  const trouble = link.serverFailed ? "server_failed" : "no_signal";
  if (link.offline) return el("span.sending.behind", null, `${say(trouble)} ${waiting}`);
  return waiting ? el("span.sending.behind", null, waiting) : el("span.sending", null, `✓ ${say("all_sent")}`);
}

/** The change just made to an earlier hand, unless another phone has changed the sheet since. */
function savedChange({ hands }) {
  const { saved } = screen;
  if (!saved || saved.count !== hands.length) return null;
  return !saved.facts || resultKey(hands[saved.hand.number - 1]) === resultKey(saved.facts) ? saved : null;
}

function takeBack(state, match, { type, hand }) {
  const { number } = hand;
  const inPlace = match.hands[number - 1];
  if (type === "add") removeHand(state, match, inPlace);
  else if (type === "correct") correctHand(state, match, inPlace, factsOf(hand));
  else addHand(state, match, factsOf(hand), inPlace ? { before: inPlace.id, number } : placeOfNext(match));
  closePanels();
}

/** What Undo would take back: a half-entered hand, a change just saved, the match's ending, the last hand. */
function undoing(state, match) {
  const hand = last(match.hands);
  if (screen.draft || screen.change) return closePanels;
  if (match.locked || isOverruled(match) || state.queue.some((entry) => entry.question)) return null;
  const saved = savedChange(match);
  if (saved) return (latest) => takeBack(latest, match, saved);
  if (match.cut_short) return (latest) => resumeMatch(latest, match);
  return hand && ((latest) => {
    removeHand(latest, match, hand);
    const undone = [...screen.undone, hand];
    closePanels();
    screen.undone = undone;
  });
}

function lastLine(match, hand) {
  if (!hand) return say("no_hands_yet");
  // Here "Nothing is written" would read as if the tap had been lost.
  return hand.kind === "passed" ? say("passed") : written(briefly(match), hand);
}

export function barView(state, match) {
  const hand = last(match.hands);
  const undo = undoing(state, match);
  const saved = savedChange(match);
  const undone = !match.outcome && screen.undone.slice(-1).find(({ number }) => number === match.hands.length + 1);
  const putBack = (latest) => {
    addHand(latest, match, factsOf(undone), placeOfNext(match));
    const others = screen.undone.slice(0, -1);
    closePanels();
    screen.undone = others;
  };
  const news = undone ? say("undone", { number: undone.number })
    : saved && say(`saved_${saved.type}`, { number: saved.hand.number });
  return el("div.bar", null,
    el("div", null, hand && !news && el("span.bar-number", { "aria-hidden": true }, String(hand.number))),
    el("p.bar-text", { role: "status" },
      el("span.bar-last", null, news || lastLine(match, hand)), " ", sending(state)),
    el("div", null, undone && button(".quiet.small", does(putBack), say("put_back"))),
    el("button.button.undo", { type: "button", disabled: !undo, onclick: undo ? does(undo) : null }, say("undo")));
}
