// Turns the projector page's sections into slides. The browser flows each list into columns; a page is a screenful of them.
(function () {
  "use strict";

  const stage = document.getElementById("stage");
  const byId = (id) => document.getElementById(id);
  const sections = () => Array.from(stage.querySelectorAll(".slide"));
  const listOf = (section) => section.querySelector(".flow");
  // Sizes of type, each with the screens that a list may take at it.
  const FITS = [1.4, 1.25, 1.12, 1, 0.9].map((size) => [size, 1])
    .concat([1, 0.9, 0.8, 0.72, 0.64, 0.56, 0.5].map((size) => [size, 4]));
  // Where the score is kept on paper, no table is ever seen to begin.
  const LONGEST_SEATING = 10 * 60 * 1000;
  let place = { id: "", page: 0 }, firstId = "", called = [], seatingUntil = 0, held = false, timer;

  function pagesOf(section) {
    const list = listOf(section);
    if (!list || !list.lastElementChild) return 1;
    const first = list.firstElementChild.getBoundingClientRect(), last = list.lastElementChild.getBoundingClientRect();
    return Math.floor((last.left - first.left + 2) / stepOf(list)) + 1;
  }

  function stepOf(list) {
    return list.getBoundingClientRect().width + parseFloat(getComputedStyle(list).columnGap);
  }

  const overflows = (section) => Array.from(section.querySelectorAll(".seat-line, .rank-line, .table-line p"))
    .some((line) => line.scrollWidth > line.clientWidth + 1);

  // The largest size at which the whole list fits one screen, or else a few, with every word whole.
  function fit(section) {
    const body = section.querySelector(".fill, .window");
    if (!body) return;
    for (const [size, screens] of FITS) {
      body.style.fontSize = `${size}em`;
      if (pagesOf(section) <= screens && !overflows(section)) return;
    }
  }

  // Which names are on this screen, so that nobody need read it to know.
  function lettersOn(section) {
    const { left, right } = section.getBoundingClientRect();
    const letters = Array.from(section.querySelectorAll(".seat-line"))
      .filter((line) => line.getBoundingClientRect().left > left - 2 && line.getBoundingClientRect().left < right)
      .map((line) => line.textContent.trim()[0]);
    return letters.length ? `${letters[0]}–${letters[letters.length - 1]} · ` : "";
  }

  function draw() {
    const all = sections();
    const current = all.find((section) => section.id === place.id) || all[0];
    all.forEach((section) => section.classList.toggle("current", section === current));
    fit(current);
    const pages = pagesOf(current), list = listOf(current);
    place = { id: current.id, page: current.id === place.id ? Math.min(place.page, pages - 1) : 0 };
    if (list) list.style.transform = `translateX(${-place.page * stepOf(list)}px)`;
    byId("page-count").textContent = pages > 1 ? `${lettersOn(current)}${place.page + 1} / ${pages}` : "";
  }

  function turn(by) {
    const all = sections(), index = all.findIndex((section) => section.id === place.id);
    const page = place.page + by;
    if (page >= 0 && page < pagesOf(all[index])) place.page = page;
    else place = { id: all[(index + by + all.length) % all.length].id, page: by > 0 ? 0 : Infinity };
    draw();
    wind();
  }

  function wind() {
    clearTimeout(timer);
    if (!held) timer = setTimeout(turnByItself, stage.dataset.seconds * 1000);
  }

  // The seating calls each match to its table until it has begun.
  function turnByItself() {
    const current = byId(place.id);
    if (!current.dataset.calls || Date.now() > seatingUntil) return turn(1);
    place.page = (place.page + 1) % pagesOf(current);
    draw();
    wind();
  }

  function hold() {
    held = !held;
    byId("hold").setAttribute("aria-pressed", held);
    wind();
  }

  // A new draw, or a table that has come free, is what the hall is waiting for, so it is shown at once.
  function refresh() {
    const first = sections()[0], calls = (first.dataset.calls || "").match(/\S+/g) || [];
    if ((first.id !== firstId && first.classList.contains("seating")) || calls.some((call) => !called.includes(call))) {
      place = { id: first.id, page: 0 };
      seatingUntil = Date.now() + LONGEST_SEATING;
      wind();
    }
    firstId = first.id;
    called = calls;
    draw();
  }

  function fillScreen() {
    const page = document.documentElement;
    const request = page.requestFullscreen || page.webkitRequestFullscreen;
    if (request) request.call(page);
  }

  function stayAwake() {
    const { wakeLock } = navigator;
    if (wakeLock && !document.hidden) wakeLock.request("screen").catch(() => {});
  }

  // Page Up and Page Down are what a presenter's remote control sends.
  const TURNS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
  document.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (TURNS[event.key]) turn(TURNS[event.key]);
    else if (event.key === " " && !event.target.closest("button")) hold();
    else return;
    event.preventDefault();
  });
  byId("previous").addEventListener("click", () => turn(-1));
  byId("next").addEventListener("click", () => turn(1));
  byId("hold").addEventListener("click", hold);
  byId("fill-screen").addEventListener("click", fillScreen);
  document.addEventListener("live:updated", refresh);
  document.addEventListener("visibilitychange", stayAwake);
  window.addEventListener("resize", draw);
  document.body.classList.add("cycling");
  stayAwake();
  refresh();
  wind();
})();
