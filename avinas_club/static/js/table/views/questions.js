// When another phone has started the same match or changed the same hand, a person sees both and chooses.

import { button, el } from "../dom.js";
import { shownMatch, valuesFor, waitingFor } from "../matches.js";
import { discard, giveWay, overrule, rivalOf, sendAsNew } from "../queue.js";
import { valued } from "../sheet.js";
import { join, setApart } from "../starting.js";
import { briefly, matchName, say, verdict } from "../words.js";
import { carefulButton, onEntry, panel } from "./panel.js";
import { handLine, handText } from "./sheet.js";

const linesOf = (entries) => entries.map(({ label }) => label).join("\n").split("\n").filter(Boolean);

export const entryList = (entries) => el("ul.entries", null, linesOf(entries).map((line) => el("li", null, line)));

export function discardButton(state, { match }) {
  const lines = linesOf(waitingFor(state, match));
  return carefulButton(say("discard"), say("discard_question"), (latest) => discard(latest, match), lines);
}

function busyView(state, entry, choice) {
  const { rival } = entry.question;
  const ours = shownMatch(state, entry.match);
  const otherRules = ["target_marks", "hand_limit", "false_bid"].some((name) => rival.rules[name] !== ours.rules[name]);
  const summary = (match) => el("dd", null,
    el("strong", null, matchName(briefly(match))), " ",
    el("small", null, `${say("hands_count", { n: match.hands.length })}. ${verdict(briefly(match))[0]}`));
  return panel({ key: `${entry.id} ${rival.id}`, title: say("table_busy"), urgent: true },
    el("dl.versions", null,
      el("dt", null, say("on_the_sheet")), summary(rival), el("dt", null, say("on_this_phone")), summary(ours)),
    otherRules && el("p.notice.warning", null, say("other_rules", { target: rival.rules.target_marks })),
    el("div.stack", null,
      choice(".primary", "same_match", (latest, start) => join(latest, start, rival)),
      choice("", "another_match", (latest, start) => setApart(latest, start, rival.id))));
}

export function questionView(state, entry) {
  const choice = (classes, phrase, action) => button(`.block${classes}`, onEntry(entry, action), say(phrase));
  if (entry.type === "start") return busyView(state, entry, choice);
  const match = shownMatch(state, entry.match);
  const rival = rivalOf(state, entry);
  const keep = (latest, mine) => giveWay(latest, mine, rival);
  const duplicate = entry.question.kind === "duplicate";
  const choices = duplicate ? [choice(".primary", "same_hand", keep), choice("", "new_hand", sendAsNew)] : [
    choice("", "keep_theirs", keep),
    rival ? choice("", "keep_mine", (latest, mine) => overrule(latest, mine, rival)) : choice("", "add_mine", sendAsNew),
  ];
  const note = match.id !== state.current && matchName(match);
  return panel({ key: entry.id, note, title: say(duplicate ? "already_entered" : "phones_disagree"), urgent: true },
    el("dl.versions", null,
      el("dt", null, say("on_the_sheet")),
      el("dd", null, rival ? el("ol.hands", null, handLine(match, rival)) : say("hand_is_gone")),
      el("dt", null, say("on_this_phone")),
      el("dd", null, handText(match, valued(entry.facts, valuesFor(state, match))))),
    el("div.stack", null, choices));
}
