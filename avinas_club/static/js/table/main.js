// Takes over from the plain forms, and keeps the page in step with what is stored.

import { patch } from "./dom.js";
import { given } from "./given.js";
import { keepForOffline } from "./install.js";
import { shownMatch, tidy, valuesKey, waitingFor } from "./matches.js";
import { closePanels, screen } from "./screen.js";
import { stored, update } from "./store.js";
import { startSync } from "./sync.js";
import { offeredMatch, openMatch } from "./views/notices.js";
import { pageView } from "./views/page.js";
import { openSetup } from "./views/setup.js";

const AN_EVENING_MS = 6 * 60 * 60 * 1000;
// The Date header, which times what the phone has heard, counts whole seconds.
const CLOCK_GRAIN_MS = 2000;
const MARGIN = 4;

const root = document.getElementById("table");
let shownId = null;

function takeIn(state) {
  state.path = location.pathname;
  if (given.mode === "score") return;
  // Offline, this page comes out of a cache and knows less than the phone does.
  const fresh = given.now > state.heardAt + CLOCK_GRAIN_MS;
  for (const match of given.matches) {
    if (fresh) state.matches[match.id] = match;
    // The page may be served without these values later, while entries still wait.
    state.values[valuesKey(match)] = given.values[valuesKey(match)];
  }
  const tonight = given.now - state.heardAt < AN_EVENING_MS;
  if (fresh) Object.assign(state, { heardAt: given.now, table: given.table, roster: given.roster });
  if (!given.table) state.current = given.matches[0].id;
  else if (fresh && !waitingFor(state, state.current).length) {
    const justPlayed = tonight && state.current === given.table.last_match;
    const known = given.matches.some(({ id }) => id === state.current);
    state.current = justPlayed && known && !given.table.match ? state.current : given.opens_with;
  }
  tidy(state);
}

/** Scrolls as little as shows the notices and the whole panel above the bar. */
function bringIntoView() {
  const bar = root.querySelector(".bar");
  const { top, bottom } = root.querySelector(".play-panel").getBoundingClientRect();
  const hidden = bottom + MARGIN - (window.innerHeight - (bar ? bar.offsetHeight : 0));
  window.scrollTo(0, Math.max(0, window.pageYOffset + Math.min(hidden, top - MARGIN)));
}

function showPanel(panel) {
  // This tells a screen reader what is asked next.
  document.getElementById("question").focus();
  // When a match ends, the sheet has the news.
  if (panel.matches("[data-key^='ending']")) window.scrollTo(0, 0);
  else bringIntoView();
}

screen.render = (tapped) => {
  const idle = !screen.setup || !(screen.setup.search || Object.keys(screen.setup.seated).length);
  if (!stored().current && idle && offeredMatch(stored())) update((state) => openMatch(state, state.table.match));
  const state = stored();
  const match = state.current && shownMatch(state, state.current);
  // Another tab, or the organiser, may have put another match here.
  if ((match ? match.id : null) !== shownId) closePanels();
  shownId = match ? match.id : null;
  if (!match && !screen.setup) openSetup();
  const before = root.querySelector(".panel");
  const notices = root.querySelectorAll(".notices > *").length;
  patch(root, pageView(state, match));
  const panel = root.querySelector(".panel");
  if (panel !== before && (tapped || panel.matches(".urgent"))) showPanel(panel);
  else if (root.querySelectorAll(".notices > *").length > notices) bringIntoView();
};

update(takeIn);
screen.render();
root.classList.remove("plain");
window.addEventListener("storage", () => screen.render());
startSync(screen.render);
if (given.offline_files) keepForOffline();
