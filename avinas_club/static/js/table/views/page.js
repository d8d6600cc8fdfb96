// The whole page, from what is stored and what is open on the screen.

import { awake, keepAwake } from "../awake.js";
import { button, el, list, toggle } from "../dom.js";
import { given } from "../given.js";
import { isFriendly, isOver, isOverruled, valuesFor } from "../matches.js";
import { addHand, enqueue } from "../queue.js";
import { adjusts, closePanels, does, screen } from "../screen.js";
import { serverNow } from "../server.js";
import { briefly, say } from "../words.js";
import { barView, placeOfNext } from "./bar.js";
import { changeView } from "./change.js";
import { endingView } from "./ending.js";
import { entryView } from "./entry.js";
import { endMatch, noticesView } from "./notices.js";
import { askingView, carefulButton } from "./panel.js";
import { questionView } from "./questions.js";
import { openSetup, setupView } from "./setup.js";
import { handLine, sheetView } from "./sheet.js";

const LINE = [
  "id", "version", "number", "counted", "waiting", "explanation", "declarer", "declarer_points", "defender_points",
];

function matchPanel(state, match) {
  if (screen.change) return changeView(state, match);
  // A hand half entered when another phone ended the match is finished, and then compared.
  if (isOver(match) && !screen.draft) return endingView(match);
  const place = placeOfNext(match);
  const done = (latest, facts, seenPlace) => {
    addHand(latest, match, facts, seenPlace, serverNow());
    closePanels();
  };
  return entryView({ match, values: valuesFor(state, match), number: place.number, place, done });
}

function handsView(match) {
  const change = (hand) => !match.locked && button(".quiet.small",
    does(() => { closePanels(); screen.change = { hand }; }),
    say("change"), el("span.visually-hidden", null, ` ${hand.number}`));
  const table = JSON.stringify([match.names, match.locked]);
  const rows = match.hands.map((hand) => ({
    stamp: [table, ...LINE.map((name) => hand[name] || "")].join(),
    build: () => handLine(briefly(match), hand, change(hand)),
  }));
  return match.hands.length > 0 && [
    el("h2", null, say("hands")),
    isOverruled(match) && el("p.muted.small", null, say("hands_overruled")),
    list("ol.hands", { reversed: true }, rows.reverse()),
  ];
}

function otherActions(match) {
  const inPlay = !isOver(match);
  const abandon = (state) => {
    enqueue(state, { type: "void", match: match.id, label: say("entry_void") });
    closePanels();
  };
  return !match.locked && el("div.row.other-actions", null,
    match.status !== "void" && button(".small", does(() => openSetup(match, true)), say("seats_and_dealer")),
    given.table && match.status === "scheduled" && button(".small", does(() => openSetup()), say("friendly_instead")),
    awake.offered && toggle(".small", awake.wanted, adjusts(() => keepAwake(!awake.wanted)), say("stay_awake")),
    inPlay && given.may_end && !match.time_called
      && button(".small", does((state) => endMatch(state, match)), say("end_match")),
    inPlay && given.mode !== "match" && isFriendly(match)
      && carefulButton(say("abandon"), say("abandon_question"), abandon));
}

export function pageView(state, match) {
  const question = state.queue.find((entry) => entry.question);
  const urgent = screen.asking ? askingView(screen.asking) : question && questionView(state, question);
  if (screen.setup) {
    return el("div", null, el("div.seating.play-panel", { "data-key": "seating" },
      noticesView(state, null), urgent || setupView(state, Boolean(match))));
  }
  return el("div", null, el("div", { "data-key": match.id },
    el("div.play", null,
      el("section.play-sheet", { "aria-label": say("the_sheet") }, sheetView(briefly(match))),
      el("div.play-panel", null, noticesView(state, match), urgent || matchPanel(state, match)),
      el("div.play-hands", null, handsView(match), otherActions(match))),
    barView(state, match)));
}
