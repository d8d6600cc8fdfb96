// When the import has ended, its page has no more need to refresh itself.
document.addEventListener("live:updated", () => {
  if (!document.getElementById("progress")) location.reload();
});
