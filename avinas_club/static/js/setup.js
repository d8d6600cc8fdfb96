// The copy and print buttons, hidden until this script can serve them; and buttons that ask first.

document.querySelectorAll("[data-copy]").forEach((button) => {
  button.hidden = false;
  button.addEventListener("click", () => {
    document.getElementById(button.dataset.copy).select();
    // navigator.clipboard is missing over plain HTTP, as on a hall's laptop.
    if (document.execCommand("copy")) button.textContent = button.dataset.done;
  });
});

// So that the server can warn when its address is no longer the one on the printed cards.
function notePrinting() {
  const form = document.getElementById("when-printed");
  if (form) fetch(location.pathname, { method: "POST", body: new FormData(form), credentials: "same-origin" });
}
window.addEventListener("beforeprint", notePrinting);

document.querySelectorAll("[data-print]").forEach((button) => {
  button.hidden = false;
  // Old browsers have no "beforeprint".
  button.addEventListener("click", notePrinting);
  button.addEventListener("click", () => window.print());
});

document.addEventListener("submit", (event) => {
  const question = event.target.getAttribute("data-ask");
  if (question && !window.confirm(question)) event.preventDefault();
});
