// Copies the embedding code. `execCommand` works over plain HTTP too, where there is no clipboard API.
const copyButton = document.getElementById("copy");
if (copyButton) {
  copyButton.hidden = false;
  copyButton.addEventListener("click", () => {
    document.getElementById("code").select();
    document.getElementById("copied").hidden = !document.execCommand("copy");
  });
}
