// The whole page, from what is stored and what is open on the screen.

import { awake, keepAwake } from "../awake.js";
import { button, el, list, toggle } from "../dom.js";
import { given } from "../given.js";
import { isClosed, isFriendly, isOver, isOverruled, valuesFor } from "../matches.js";
import { enqueue, enterHand, placeOfNext } from "../queue.js";
import { adjusts, closePanels, does, screen } from "../screen.js";
import { briefly, say } from "../words.js";
import { barView } from "./bar.js";
import { changeView } from "./change.js";
import { compareView } from "./compare.js";
import { countdownView } from "./countdown.js";
import { endingView } from "./ending.js";
import { entryView } from "./entry.js";
import { eveningsView } from "./evening.js";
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
  if (isOver(match) && !screen.draft) return endingView(state, match);
  const place = placeOfNext(match);
  const done = (latest, facts, seenPlace) => {
    enterHand(latest, match, facts, seenPlace);
    latest.undone = [];
    closePanels();
  };
  return entryView({ match, values: valuesFor(state, match), number: place.number, place, done });
}

function handsView(match, closed) {
  const change = (hand) => !closed && button(".quiet.small",
    does(() => { closePanels(); screen.change = { hand }; }),
    say("change"), el("span.visually-hidden", null, ` ${hand.number}`));
  const table = JSON.stringify([match.names, closed]);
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
    enqueue(state, { type: "void", match: match.id });
    closePanels();
  };
  return el("div.row.other-actions", null,
    match.status !== "void" && button(".small", does(() => openSetup(match, true)), say("seats_and_dealer")),
    given.table && match.status === "scheduled" && button(".small", does(() => openSetup()), say("friendly_instead")),
    awake.offered && toggle(".small", awake.wanted, adjusts(() => keepAwake(!awake.wanted)), say("stay_awake")),
    inPlay && given.may_end && !match.time_called
      && button(".small", does((state) => endMatch(state, match)), say("end_match")),
    inPlay && given.mode !== "match" && isFriendly(match)
      && carefulButton(say("abandon"), say("abandon_question"), abandon));
}

/** Which event and round the phone is scoring, so that nobody fills in the wrong sheet. */
function occasion(state, { event, round }) {
  const name = { ...given.event_names, ...(state.table && state.table.event_names) }[event];
  return event && el("p.occasion", null, [name, round && say("round", { number: round })].filter(Boolean).join(" · "));
}

export function pageView(state, match) {
  const question = state.queue.find((entry) => entry.question && !screen.later.includes(entry.id));
  const asked = Boolean(screen.asking || question);
  const urgent = screen.asking ? askingView(screen.asking)
    : question && (question.type === "merge" ? compareView : questionView)(state, question);
  const evenings = given.mode === "score" && eveningsView(state);
  // A second sheet beside the one in question would only confuse.
  if (screen.setup || question) {
    return el("div", null, el("div.seating", { "data-key": "seating" },
      el("div.play-panel", null, noticesView(state, null, asked), urgent || setupView(state, Boolean(match))),
      !match && evenings));
  }
  const closed = isClosed(state, match);
  return el("div", null, el("div", { "data-key": match.id },
    el("div.play", null,
      el("section.play-sheet", { "aria-label": say("the_sheet") },
        el("div", null, occasion(state, match), countdownView(state, match)), sheetView(briefly(match))),
      el("div.play-panel", null, noticesView(state, match, asked), urgent || matchPanel(state, match)),
      el("div.play-hands", null,
        el("div", null, isOver(match) && evenings),
        handsView(match, closed), !closed && otherActions(match), !isOver(match) && evenings)),
    barView(state, match, asked)));
}
