// The Print button, which is of no use without a script and so starts hidden. It waits for a table that is behind.
for (const button of document.querySelectorAll("[data-print]")) {
  const follow = () => { button.disabled = Boolean(document.getElementById("unready")); };
  follow();
  document.addEventListener("live:updated", follow);
  button.hidden = false;
  button.addEventListener("click", () => window.print());
}
