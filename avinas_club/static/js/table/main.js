// Takes over from the plain forms, and keeps the page in step with what is stored.

import { allowStepBack, catchBack } from "./back.js";
import { patch } from "./dom.js";
import { followChanges } from "./following.js";
import { given } from "./given.js";
import { keepForOffline } from "./install.js";
import { offeredMatch, showMatch, shownMatch } from "./matches.js";
import { takeIn } from "./opening.js";
import { closePanels, screen } from "./screen.js";
import { stored, update } from "./store.js";
import { refresh, startSync, wake } from "./sync.js";
import { pageView } from "./views/page.js";
import { openSetup } from "./views/setup.js";

const MARGIN = 4;

const root = document.getElementById("table");
let shownId = null;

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

/** `cause` is "tap" or "back" when a person brought this about. */
screen.render = (cause) => {
  const idle = !screen.setup || !(screen.setup.search || Object.keys(screen.setup.seated).length);
  const offered = !stored().current && idle && offeredMatch(stored());
  if (offered) update((state) => showMatch(state, offered.id));
  const state = stored();
  const match = state.current && shownMatch(state, state.current);
  // Another tab, or the organiser, may have put another match here.
  if ((match ? match.id : null) !== shownId) {
    closePanels();
    if (shownId) refresh(true);
  }
  shownId = match ? match.id : null;
  if (!match && !screen.setup) openSetup();
  const before = root.querySelector(".panel");
  const notices = () => root.querySelectorAll(".notices > *, .bar-undone").length;
  const noticesBefore = notices();
  patch(root, pageView(state, match));
  const panel = root.querySelector(".panel");
  if (cause === "tap") allowStepBack();
  if (panel !== before && (cause || panel.matches(".urgent"))) showPanel(panel);
  else if (notices() > noticesBefore) bringIntoView();
};

update(takeIn);
screen.render();
root.classList.remove("plain");
window.addEventListener("storage", () => screen.render());
catchBack();
if (given.mode !== "score") {
  startSync(() => screen.render());
  if (stored().queue.length) wake();
  followChanges();
}
if (given.offline_files) keepForOffline();
