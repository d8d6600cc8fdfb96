// Conveniences on the organiser's pages. Every page works without them.
(function () {
  "use strict";

  // A browser would open the list instead, and whoever types in sheets never leaves the keyboard.
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches(".ending select")) {
      event.preventDefault();
      event.target.form.querySelector("button").click();
    }
  });

  const all = (selector) => Array.from(document.querySelectorAll(selector));

  function showFormatsFields() {
    const chosen = document.querySelector("[name=format]:checked");
    for (const input of chosen ? all("[data-formats]") : []) {
      const field = input.closest(".field");
      field.hidden = !input.dataset.formats.split(" ").includes(chosen.value) && !field.querySelector(".errorlist");
    }
  }

  function countTicks() {
    const count = document.getElementById("ticked");
    if (count) count.textContent = all("[name=present]:checked").length;
  }

  // On a loose sheet, the boxes for the totals take the names of those chosen above them.
  function nameSides() {
    all("[data-loose-sheet] .totals-names").forEach((label, index) => {
      const chosen = all(`select[name^=${"ab"[index]}]`).filter((seat) => seat.value);
      if (chosen.length) label.textContent = chosen.map((seat) => seat.selectedOptions[0].text).join(", ");
    });
  }

  // Enter in the search box ticks the one name left, ready for the next person at the door.
  function tickFound(event) {
    if (event.key !== "Enter") return;
    event.preventDefault();
    const found = all(".ticks label:not([hidden]) input");
    if (found.length !== 1) return;
    found[0].checked = true;
    event.target.value = "";
    event.target.dispatchEvent(new Event("input", { bubbles: true }));
    countTicks();
  }

  const search = document.getElementById("find");
  if (search) search.addEventListener("keydown", tickFound);
  for (const part of all("[data-needs-script]")) part.hidden = false;
  for (const update of [showFormatsFields, countTicks, nameSides]) {
    document.addEventListener("change", update);
    window.addEventListener("pageshow", update);
    update();
  }
})();
