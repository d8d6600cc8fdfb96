// On the page of a card that no longer works: shows what this phone had not sent yet.

const box = document.getElementById("stranded");

for (const name of Object.keys(localStorage).filter((each) => each.startsWith("avinas:1:"))) {
  const { path, queue } = JSON.parse(localStorage.getItem(name));
  for (const { label } of path === location.pathname ? queue : []) {
    box.querySelector("ul").appendChild(document.createElement("li")).textContent = label;
    box.hidden = false;
  }
}
