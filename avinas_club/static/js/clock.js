// Counts a round's clock down by the server's time, since a hall's computer may be far out.
(function () {
  "use strict";

  const RESYNC_MS = 60000;
  let offset = null;
  let askedAt = -Infinity;

  function askTheTime(address) {
    askedAt = performance.now();
    fetch(address, { cache: "no-store" })
      .then((answer) => {
        // The header drops the fraction of a second.
        offset = Date.parse(answer.headers.get("Date")) + 500 - Date.now() || 0;
        tick();
      })
      .catch(() => {});
  }

  function tick() {
    for (const timer of Array.from(document.querySelectorAll("[data-ends-at]"))) {
      if (performance.now() - askedAt > RESYNC_MS) askTheTime(timer.dataset.timeFrom);
      const { endsAt, left } = timer.dataset;
      if (endsAt && offset === null) continue;
      const seconds = Math.max(0, endsAt ? Math.ceil(endsAt - (Date.now() + offset) / 1000) : left);
      const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
      if (timer.textContent !== text) timer.textContent = text;
      timer.classList.toggle("running-out", seconds < 120);
    }
  }

  setInterval(tick, 250);
})();
