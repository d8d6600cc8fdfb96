// The one question when two phones kept the same match: the sheet as it would be, and is it right?

import { button, el } from "../dom.js";
import { valuesFor, withEntries } from "../matches.js";
import { agree, choose } from "../merging.js";
import { does, screen } from "../screen.js";
import { link } from "../server.js";
import { valued } from "../sheet.js";
import { briefly, matchName, say } from "../words.js";
import { onEntry, panel } from "./panel.js";
import { handLine, handText, sheetView } from "./sheet.js";

const sourceOf = ({ stored, sent }) => (stored && sent ? "both" : sent ? "mine" : "theirs");
const badge = (line) => el(`span.badge.${sourceOf(line) === "both" ? "success" : "warning"}`, null, say(`from_${sourceOf(line)}`));

function lineView(merge, match, { hand, line }) {
  const close = () => { screen.line = null; };
  const choice = (classes, phrase, ...choices) => button(`.block${classes}`, onEntry(merge, (state, latest) => {
    for (const [list, id] of choices.filter((each) => each[1])) choose(latest, list, id);
    close();
  }), say(phrase));
  return panel({ key: `line ${hand.id}`, title: say("hand_number", hand), back: close },
    el("p", null, handText(match, hand, badge(line))),
    el("div.stack", null,
      line.stored && line.sent && line.stored !== line.sent && choice("", "played_twice", ["separate", line.sent]),
      merge.separate.includes(line.sent) && choice("", "same_after_all", ["separate", line.sent]),
      choice(".danger", "not_played", ["remove", line.stored], ["dropped", line.sent])));
}

/** The hands that a person has said were not played. */
function leftOut(state, merge, match) {
  const row = (list) => (hand) => el("li.hand.uncounted", null,
    handText(match, valued(hand.facts || hand, valuesFor(state, match))),
    button(".small", onEntry(merge, (_, latest) => choose(latest, list, hand.id)), say("put_back")));
  const rows = [
    ...state.matches[merge.match].hands.filter(({ id }) => merge.remove.includes(id)).map(row("remove")),
    ...merge.hands.filter(({ id }) => merge.dropped.includes(id)).map(row("dropped")),
  ];
  return rows.length > 0 && [el("h3", null, say("left_out")), el("ol.hands", null, rows)];
}

export function compareView(state, merge) {
  const match = briefly(withEntries(state, merge.match, [{ ...merge, agreed: merge.lines }]));
  const rows = match.hands
    .map((hand) => ({ hand, line: merge.lines.find(({ stored, sent }) => (stored || sent) === hand.id) }))
    .filter(({ line }) => line);
  const open = rows.find(({ hand }) => hand.id === screen.line);
  if (open) return lineView(merge, match, open);

  const chosen = merge.separate.length + merge.dropped.length + merge.remove.length > 0;
  const alone = rows.filter(({ line }) => sourceOf(line) !== "both").length;
  const equal = !alone && !chosen;
  const single = equal && rows.length === 1;
  const uncounted = match.hands.filter((hand) => !hand.counted).length;
  const asNew = (_, latest) => {
    choose(latest, "separate", rows[0].line.sent);
    latest.onlyNew = latest.seen;
  };
  const answer = (classes, phrase, action) => el(`button.button.block${classes}`,
    { type: "button", disabled: merge.stale, onclick: onEntry(merge, action) }, say(phrase));
  const answers = el("div.stack.answers", null,
    merge.stale && link.offline && el("p.notice.warning", null, say("no_signal")),
    answer(".large.primary", single ? "same_hand" : "sheet_is_right", agree),
    single && answer("", "new_hand", asNew));
  const change = (hand) => !single && button(".quiet.small", does(() => { screen.line = hand.id; }),
    say("change"), el("span.visually-hidden", null, ` ${hand.number}`));
  const lines = el("ol.hands.compared", null, rows.map(({ hand, line }) => {
    const row = handLine(match, hand, change(hand), badge(line));
    row.classList.add(sourceOf(line));
    return row;
  }));
  const sheet = [el("h3", null, say("sheet_would_be")), sheetView(match)];
  const later = () => { screen.later.push(merge.id); };
  const note = match.id !== state.current && matchName(match);
  const title = say(single ? "already_entered" : "is_sheet_right");
  return panel({ key: merge.id, note, title, stepBack: later, urgent: true },
    !single && el("p", null, equal ? say("all_alike", { n: rows.length }) : say("check_the_marked")),
    single && [lines, answers, sheet],
    equal && !single && [answers, sheet, lines],
    !equal && [
      lines, leftOut(state, merge, match), sheet,
      uncounted > 0 && el("p.notice.warning", null, say("would_not_count", { n: uncounted })), answers,
    ],
    el("div.others", null, button(".quiet", does(later), say("decide_later"))));
}
