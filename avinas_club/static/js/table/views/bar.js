// The bar that stays in sight: the last hand, whether it has been sent, and Undo, which says what it would undo.

import { button, el } from "../dom.js";
import { given } from "../given.js";
import { isClosed, isFriendly, isOverruled, shownMatch, valuesFor } from "../matches.js";
import { addHand, correctHand, factsOf, placeOfNext, removeHand, resumeMatch } from "../queue.js";
import { closePanels, does, screen } from "../screen.js";
import { link } from "../server.js";
import { last, resultKey, valued } from "../sheet.js";
import { takeBack } from "../starting.js";
import { lastUndone, putBack, undoHand } from "../undone.js";
import { briefly, say, sideName, written } from "../words.js";

function sending({ queue }) {
  if (given.mode === "score") return el("span.sending", null, say("kept_on_phone"));
  const n = queue.reduce((sum, { hands }) => sum + (hands ? hands.length || 1 : 1), 0);
  const waiting = n ? say("waiting", { n }) : "";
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

function revert(state, match, { type, hand }) {
  const { number } = hand;
  const inPlace = match.hands[number - 1];
  if (type === "add") removeHand(state, match, inPlace);
  else if (type === "correct") correctHand(state, match, inPlace, factsOf(hand));
  else addHand(state, match, factsOf(hand), inPlace ? { before: inPlace.id, number } : placeOfNext(match));
  screen.told = { text: say(`reverted_${type}`, { number }), count: shownMatch(state, match.id).hands.length };
}

/** Undo takes back a half-entered hand, a change just saved, the ending, the last hand, or an empty match. */
function undoing(state, match) {
  const [hand, saved, undone] = [last(match.hands), savedChange(match), lastUndone(state, match)];
  if (screen.draft || screen.change) return { what: say("undo_entry"), action() {} };
  if (isClosed(state, match) || isOverruled(match)) return null;
  const result = match.outcome && say(match.confirmed.a && match.confirmed.b ? "both_confirmed" : "result_stands");
  if (saved) return { what: say(`undo_${saved.type}`), notes: [result], action: (latest) => revert(latest, match, saved) };
  if (match.cut_short) {
    return { what: say("undo_ending"), notes: [result, say("would_reopen")], action: (latest) => resumeMatch(latest, match) };
  }
  if (hand) {
    const notes = [undone && say("just_undone", undone), result, result && hand.counted && say("would_reopen")];
    const about = `${written(briefly(match), hand)}.`;
    return { what: say("undo_hand", hand), about, notes, action: (latest) => undoHand(latest, match, hand) };
  }
  if (undone || given.mode === "match" || !isFriendly(match)) return null;
  return { what: say("undo_match"), notes: [say("nothing_entered")], action: (latest) => takeBack(latest, match) };
}

function undoButton(undo) {
  const act = (state) => {
    closePanels();
    undo.action(state);
  };
  const tap = (state) => {
    if (!(undo.notes || []).some(Boolean)) return act(state);
    const question = say("undo_question", undo);
    screen.asking = { label: say("yes_undo"), question, notes: [undo.about, ...undo.notes], action: act };
    return undefined;
  };
  return el("button.button.undo", { type: "button", disabled: !undo, onclick: undo ? does(tap) : null },
    say("undo"), " ", undo && el("small", null, undo.what));
}

/** The amount goes first, so that long names can never push it out. */
function lastLine(match, hand) {
  if (!hand) return say("no_hands_yet");
  // Here "Nothing is written" would read as if the tap had been lost.
  if (!hand.penalty) return hand.kind === "passed" ? say("passed") : written(match, hand);
  const unit = hand.penalty.rams ? "rams" : "marks";
  return say("amount_to", { amount: say(unit, { n: hand.penalty[unit] }), names: sideName(match, hand.penalty.side) });
}

/** While a question is `asked`, the bar only reports. */
export function barView(state, match, asked) {
  const [hand, saved, { told }] = [last(match.hands), savedChange(match), screen];
  const undone = !asked && !isClosed(state, match) && !screen.draft && lastUndone(state, match);
  const news = saved ? say(`saved_${saved.type}`, saved.hand) : told && told.count === match.hands.length && told.text;
  const restore = does((latest) => {
    putBack(latest, match, undone);
    closePanels();
  });
  return el("div.bar", null,
    el("div", { role: "status" }, undone && el("div.bar-undone", null,
      el("p.bar-text", null, el("strong", null, say("undone", undone)), " ",
        el("span.bar-last", null, lastLine(briefly(match), valued(undone.facts, valuesFor(state, match))))),
      button(".small", restore, say("put_back")))),
    el("div.bar-main", null,
      el("div", null, hand && !news && el("span.bar-number", { "aria-hidden": true }, String(hand.number))),
      el("p.bar-text", { role: "status" },
        el("span.bar-last", null, news || lastLine(briefly(match), hand)), " ", sending(state)),
      undoButton(!asked && undoing(state, match))));
}
