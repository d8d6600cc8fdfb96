// "This is me": puts the chosen player's card above a club's page, and marks whatever has their id in data-who.
(function () {
  "use strict";

  const EVERY_MS = 10000;
  const slot = document.getElementById("me");
  const chosen = /(?:^|; )me=([\da-f-]{36})/.exec(document.cookie);
  let own = new Set(), shown = "", asking = false, outdated = false;
  if (!slot || !chosen) return;

  function mark() {
    for (const each of document.querySelectorAll("[data-who]")) {
      each.classList.toggle("mine", each.dataset.who.split(" ").some((id) => own.has(id)));
    }
  }

  function show(request) {
    const card = request.status === 200 && request.response && request.response.querySelector(".me");
    if (request.status === 404) document.body.classList.remove("known");
    if (!card || card.outerHTML === shown) return;
    shown = card.outerHTML;
    own = new Set(card.dataset.ids.split(" "));
    slot.textContent = "";
    slot.appendChild(card);
    if (slot.classList.contains("own-page")) {
      document.querySelector(".page > .now").replaceWith(card.querySelector(".now"));
    }
    slot.classList.toggle("seated", Boolean(card.querySelector(".seat")));
    mark();
  }

  function look() {
    mark();
    outdated = asking;
    if (asking) return;
    asking = true;
    const request = new XMLHttpRequest();
    request.open("GET", slot.dataset.card.replace(/0{8}-[0-]{27}/, chosen[1]));
    request.setRequestHeader("X-Live", "1");
    request.responseType = "document";
    request.timeout = 8000;
    request.onloadend = () => {
      asking = false;
      show(request);
      if (outdated) look();
      else if (!request.status || request.getResponseHeader("X-Live-Behind") === "1") setTimeout(look, 5000);
    };
    request.send();
  }

  document.body.classList.add("known");
  document.addEventListener("live:updated", look);
  // A page that follows one match or event, or nothing, does not hear of all that moves the player.
  if (!document.querySelector('#live:not([data-stream*="about="])')) {
    const lookIfWatched = () => document.hidden || document.querySelector('#live-pause[aria-pressed="true"]') || look();
    document.addEventListener("visibilitychange", lookIfWatched);
    setInterval(lookIfWatched, EVERY_MS);
  }
  look();
})();
