// The box of forms/find.html: hides whatever is marked data-findable and lacks a word typed, accents aside.
(function () {
  "use strict";

  const all = (selector) => Array.from(document.querySelectorAll(selector));
  const plain = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").replace(/ł/gi, "l").toLowerCase();

  function find() {
    const box = document.getElementById("find");
    if (!box) return;
    box.closest(".find").hidden = false;
    const words = plain(box.value).split(/\s+/).filter(Boolean), rows = all(".ticks label, [data-findable]");
    document.body.classList.toggle("finding", words.length > 0);
    for (const row of rows) {
      const text = plain(row.dataset.findable || row.textContent);
      row.hidden = !words.every((word) => text.includes(word));
      if (words.length && !row.hidden && row.closest("details")) row.closest("details").open = true;
    }
    for (const group of all("[data-find-group]")) {
      group.hidden = words.length > 0 && !group.querySelector("[data-findable]:not([hidden])");
    }
    document.getElementById("not-found").hidden = !words.length || rows.some((row) => !row.hidden);
  }

  document.addEventListener("input", (event) => event.target.id === "find" && find());
  document.addEventListener("live:updated", find);
  window.addEventListener("pageshow", find);
  find();
})();
