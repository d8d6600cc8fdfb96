// When two phones have entered the same place, a person sees both versions and chooses.

import { button, el } from "../dom.js";
import { shownMatch, valuesFor, waitingFor } from "../matches.js";
import { giveWay, join, overrule, rivalsOf, sendAsNew } from "../queue.js";
import { does } from "../screen.js";
import { SIDES, valued } from "../sheet.js";
import { matchName, say } from "../words.js";
import { carefulButton, panel } from "./panel.js";
import { handLine, handText } from "./sheet.js";

/** Another tab may have answered already, so the entry is looked up again. */
function onEntry(entry, action) {
  return (state) => {
    const latest = state.queue.find(({ id }) => id === entry.id);
    if (latest) action(state, latest);
  };
}

export function discardButton(entry) {
  const question = say(entry.type === "start" ? "discard_match_question" : "discard_question", { entry: entry.label });
  return carefulButton(say("discard"), question, onEntry(entry, (state, latest) => giveWay(state, latest)));
}

export const entryList = (entries) => el("ul.entries", null, entries.map(({ label }) => el("li", null, label)));

function busyView(state, entry, choice) {
  const rival = state.matches[state.table.match];
  const samePlayers = rival && SIDES.every((side) => rival.sides[side].join() === entry.sides[side].join());
  const again = (latest, start) => Object.assign(start, { after: latest.table.last_match, question: null });
  return panel({ key: entry.id, title: say("table_busy"), urgent: true },
    el("dl.versions", null,
      rival && [el("dt", null, say("on_the_sheet")), el("dd", null, matchName(rival))],
      el("dt", null, say("on_this_phone")), el("dd", null, entryList(waitingFor(state, entry.match)))),
    el("div.stack", null,
      samePlayers && choice(".primary", "same_match", (latest, start) => join(latest, start, rival.id)),
      choice("", "another_match", again),
      discardButton(entry)));
}

export function questionView(state, entry) {
  const choice = (classes, phrase, action) => button(`.block${classes}`, does(onEntry(entry, action)), say(phrase));
  if (entry.question.kind === "busy") return busyView(state, entry, choice);
  const match = shownMatch(state, entry.match);
  const rivals = rivalsOf(state, entry);
  const [rival] = rivals;
  const keep = (latest, mine) => giveWay(latest, mine, rival);
  const duplicate = entry.question.kind === "duplicate";
  const choices = duplicate ? [choice(".primary", "same_hand", keep), choice("", "new_hand", sendAsNew)] : [
    choice("", "keep_theirs", keep),
    rival && choice("", "keep_mine", (latest, mine) => overrule(latest, mine, rival)),
    !(rival && entry.type === "correct") && choice("", rival ? "keep_both" : "add_mine", sendAsNew),
  ];
  const note = match.id !== state.current && matchName(match);
  return panel({ key: entry.id, note, title: say(duplicate ? "already_entered" : "phones_disagree"), urgent: true },
    el("dl.versions", null,
      el("dt", null, say("on_the_sheet")),
      el("dd", null, rival ? el("ol.hands", null, rivals.map((hand) => handLine(match, hand))) : say("hand_is_gone")),
      el("dt", null, say("on_this_phone")),
      el("dd", null, handText(match, valued(entry.facts, valuesFor(state, match))))),
    el("div.stack", null, choices));
}
