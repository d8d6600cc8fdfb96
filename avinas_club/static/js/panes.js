// Notes which part of an event's page the address names, for a phone to show alone. The body outlives a refresh.
(function () {
  "use strict";

  function choose() {
    const named = document.getElementById(location.hash.slice(1));
    const pane = (named && named.closest(".panes .pane")) || document.querySelector(".panes .pane");
    if (pane) document.body.dataset.pane = pane.id;
    return named;
  }

  function go() {
    const named = choose();
    if (named) named.scrollIntoView();
  }

  window.addEventListener("hashchange", go);
  document.addEventListener("live:updated", choose);
  go();
})();
