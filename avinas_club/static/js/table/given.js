// What the server wrote into the page: see `avinas_club/pages/table/given.py`.

export const given = JSON.parse(document.getElementById("given").textContent);
